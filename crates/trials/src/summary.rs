//! The table and the plot that end a series.

use std::collections::BTreeMap;

use akb_report::{ConditionPlot, plot_conditions};
use serde::Serialize;

use crate::{Condition, ForceSample, Log, LogError, Outcome, Trial};

#[derive(Debug, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub condition: Condition,
    pub refused: usize,
    pub aborted: usize,
    /// Of all trials, by the system's own account.
    pub perceived: Tally,
    /// Of the trials that the operator judged.
    pub judged: Tally,
    /// These two are means over the perceived successes.
    pub seconds: Option<f64>,
    pub peak_force_n: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tally {
    pub successes: usize,
    pub trials: usize,
    /// Wilson's, at 95 %.
    pub interval: [f64; 2],
}

impl Tally {
    pub fn of(results: impl Iterator<Item = bool>) -> Self {
        const Z: f64 = 1.96;
        let (successes, trials) =
            results.fold((0, 0), |(successes, trials), success| (successes + usize::from(success), trials + 1));
        let (hits, count) = (successes as f64, trials as f64);
        let reach = Z * (hits * (count - hits) / count.max(1.0) + Z * Z / 4.0).sqrt();
        Self { successes, trials, interval: [-reach, reach].map(|side| (hits + Z * Z / 2.0 + side) / (count + Z * Z)) }
    }

    fn text(&self) -> String {
        let [low, high] = self.interval.map(|share| (share * 100.0).abs());
        if self.trials == 0 { "-".into() } else { format!("{}/{} ({low:.0}-{high:.0} %)", self.successes, self.trials) }
    }

    fn share_and_interval(&self) -> Option<[f64; 3]> {
        (self.trials > 0).then(|| [self.successes as f64 / self.trials as f64, self.interval[0], self.interval[1]])
    }
}

/// Sums up the log's series, without single goals and dry runs, and saves `summary.png`.
pub fn summarize(log: &Log) -> Result<Vec<Summary>, LogError> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for trial in log.trials().iter().filter(|trial| trial.round.is_some() && trial.outcome != Outcome::DryRun) {
        groups.entry(&trial.condition).or_default().push(trial);
    }
    let (mut summaries, mut plots) = (Vec::new(), Vec::new());
    for (condition, trials) in groups {
        let summary = Summary::of(condition, &trials);
        let forces = trials.iter().map(|trial| Ok(ForceSample::tared(&log.forces(trial)?).collect()));
        plots.push(ConditionPlot {
            name: condition.to_string(),
            perceived: summary.perceived.share_and_interval(),
            judged: summary.judged.share_and_interval(),
            forces: forces.collect::<Result<_, LogError>>()?,
        });
        summaries.push(summary);
    }
    plot_conditions(&log.folder().join("summary.png"), &plots)?;
    Ok(summaries)
}

impl Summary {
    fn of(condition: &Condition, trials: &[&Trial]) -> Self {
        let with = |outcome| trials.iter().filter(move |trial| trial.outcome == outcome);
        let mean = |figure: fn(&Trial) -> Option<f64>| {
            let values: Vec<_> = with(Outcome::Succeeded).filter_map(|trial| figure(trial)).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        Self {
            condition: condition.clone(),
            refused: with(Outcome::Refused).count(),
            aborted: with(Outcome::Aborted).count(),
            perceived: Tally::of(trials.iter().map(|trial| trial.outcome == Outcome::Succeeded)),
            judged: Tally::of(trials.iter().filter_map(|trial| trial.verdict)),
            seconds: mean(|trial| trial.seconds),
            peak_force_n: mean(|trial| trial.peak_force_n),
        }
    }
}

pub fn table(summaries: &[Summary]) -> String {
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.1}"));
    let mut rows =
        vec![["condition", "operator", "perceived", "refused", "aborted", "seconds", "peak N"].map(String::from)];
    rows.extend(summaries.iter().map(|one| {
        let (name, [refused, aborted]) =
            (one.condition.to_string(), [one.refused, one.aborted].map(|count| count.to_string()));
        [name, one.judged.text(), one.perceived.text(), refused, aborted, figure(one.seconds), figure(one.peak_force_n)]
    }));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 7]| {
        row.iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:<0$}  ", width(column)))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
