use crate::*;

fn condition(policy: &str) -> Condition {
    Condition { policy: policy.into(), object: "box".into() }
}

fn series(rounds: u32) -> Series {
    Series { conditions: ["a", "b", "c"].map(condition).into(), rounds, seed: 0 }
}

#[test]
fn each_round_has_every_condition_and_the_orders_differ() {
    let slots = series(6).remaining(&[]);
    let orders: Vec<String> = slots.chunks(3).map(|round| round.iter().map(|slot| &*slot.1.policy).collect()).collect();
    assert!(orders.len() == 6 && orders.iter().all(|order| "abc".chars().all(|policy| order.contains(policy))));
    assert!(orders.iter().any(|order| *order != orders[0]));
}

#[test]
fn an_interrupted_series_goes_on_where_it_was_and_keeps_the_abort() {
    let folder = tempfile::tempdir().unwrap();
    let all = series(2).remaining(&[]);
    let mut log = Log::open(folder.path()).unwrap();
    log.begin(None, condition("a")).unwrap();
    let first = log.begin(Some(1), all[0].1.clone()).unwrap();
    log.save(&Trial { outcome: Outcome::Succeeded, verdict: Some(false), note: "=1+1, \"slipped\"".into(), ..first })
        .unwrap();
    log.begin(Some(1), all[1].1.clone()).unwrap();
    assert!(matches!(Log::open(folder.path()), Err(LogError::InUse(_))));
    drop(log);

    let log = Log::open(folder.path()).unwrap();
    assert_eq!(series(2).remaining(log.trials()), all[2..]);
    let rows: Vec<_> =
        csv::Reader::from_path(folder.path().join("trials.csv")).unwrap().into_records().flatten().collect();
    assert_eq!((&rows[1][4], &rows[1][6], &rows[1][13]), ("succeeded", "failure", "'=1+1, \"slipped\""));
    assert_eq!((&rows[2][4], &rows[2][5]), ("aborted", "INTERRUPTED"));

    let summaries = summarize(&log).unwrap();
    let judged = summaries.iter().find(|summary| summary.condition == all[0].1).unwrap();
    assert_eq!((summaries.len(), judged.perceived.successes, judged.judged.successes), (2, 1, 0));
    assert!(table(&summaries).contains("0/1 (0-79 %)"));
}

#[test]
fn a_damaged_trial_is_named_and_not_written_over() {
    let folder = tempfile::tempdir().unwrap();
    akb_files::write_atomically(&folder.path().join("trial-007/trial.json"), "{").unwrap();
    assert!(Log::open(folder.path()).err().unwrap().to_string().contains("trial-007"));
}

#[test]
fn a_force_that_is_not_finite_is_named_and_a_huge_one_is_left_out_of_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let mut log = Log::open(folder.path()).unwrap();
    let trial = log.begin(Some(1), condition("tqc")).unwrap();
    let save = |fz_n| {
        log.save_forces(&trial, &[ForceSample::default(), ForceSample { fz_n, ..ForceSample::default() }]).unwrap()
    };
    save(f64::INFINITY);
    assert!(log.forces(&trial).unwrap_err().to_string().contains("line 3"));
    save(f64::MAX);
    assert_eq!(summarize(&log).unwrap().len(), 1);
}

#[test]
fn the_interval_is_wilsons() {
    let [low, high] = Tally::of((0..10).map(|trial| trial < 8)).interval;
    assert!((low - 0.4902).abs() < 1e-4 && (high - 0.9433).abs() < 1e-4);
}
