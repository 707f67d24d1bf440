//! `akb eval policy`: the whole arm from its home pose, without ROS.

use std::collections::BTreeMap;
use std::ops::Range;

use akb_manipulation::Policy;
use akb_sim::{Mount, Task, overview};
use akb_trials::Tally;
use anyhow::Result;
use image::RgbImage;
use serde::Serialize;

use super::trial::Trial;
use super::{Omissions, Record, State, Subjects};

const MAX_PICTURES: usize = 24;

pub struct Experiment<'a> {
    pub policy: &'a Policy,
    pub state: &'a State,
    pub task: Task,
    pub subjects: &'a Subjects,
    pub clamped: bool,
    /// Each episode starts at its goal, and the part is to be closed.
    pub closing: bool,
    pub mount: Mount,
    pub without: Omissions,
}

#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// A refusal is a failure.
    pub success_rate: f64,
    pub episodes: usize,
    /// Wilson's, at 95 %.
    pub interval: [f64; 2],
    /// These two are by the start.
    pub ajar: Tally,
    pub closed: Tally,
    pub failures: BTreeMap<&'static str, usize>,
    /// Successes that took a second or third attempt, and those of them that began with the scripted pry.
    pub retried: usize,
    pub pried: usize,
    /// These three are means over the successes.
    pub seconds: Option<f64>,
    pub peak_force_n: Option<f64>,
    pub base_shift_m: Option<f64>,
    /// Of all episodes.
    pub highest_force_n: f64,
    #[serde(skip)]
    pub records: Vec<Record>,
    /// How the first failures ended, with captions.
    #[serde(skip)]
    pub pictures: Vec<(String, RgbImage)>,
}

impl Experiment<'_> {
    pub fn run(&self, seeds: Range<u64>) -> Result<Evaluation> {
        let episode = |seed| {
            let scenario = self.subjects.scenario(self.task, seed)?;
            let mut scenario = if self.closing { scenario.reversed() } else { scenario };
            (scenario.clamped, scenario.viewpoint.mount) = (self.clamped, self.mount);
            let mut trial = Trial::new(&scenario);
            let record = trial.run(self.policy, self.state, self.without, seed)?;
            let ending = (!record.success).then(|| (trial.station.scene.solids(), scenario.side()));
            anyhow::Ok((record, ending))
        };
        let (mut records, mut pictures) = (Vec::new(), Vec::new());
        for outcome in crate::in_parallel(seeds, "episodes", episode) {
            let (record, ending) = outcome?;
            if let Some((solids, side)) = ending.filter(|_| pictures.len() < MAX_PICTURES) {
                pictures.push((format!("{}: {}", record.seed, record.cause), overview(&solids, side)));
            }
            records.push(record);
        }
        Ok(Evaluation::of(records, pictures))
    }
}

impl Evaluation {
    fn of(records: Vec<Record>, pictures: Vec<(String, RgbImage)>) -> Self {
        let tally = |counts: fn(&&Record) -> bool| Tally::of(records.iter().filter(counts).map(|one| one.success));
        let (all, successes) = (tally(|_| true), || records.iter().filter(|one| one.success));
        let mean = |figure: fn(&Record) -> f64| {
            (all.successes > 0).then(|| successes().map(figure).sum::<f64>() / all.successes as f64)
        };
        let mut failures = BTreeMap::new();
        records.iter().filter(|one| !one.success).for_each(|one| *failures.entry(one.cause).or_default() += 1);
        Self {
            success_rate: all.successes as f64 / all.trials as f64,
            episodes: all.trials,
            interval: all.interval,
            ajar: tally(|one| one.start > 0.0),
            closed: tally(|one| one.start == 0.0),
            failures,
            retried: successes().filter(|one| one.attempts > 1).count(),
            pried: successes().filter(|one| one.pried).count(),
            seconds: mean(|one| one.seconds),
            peak_force_n: mean(|one| one.peak_force_n),
            base_shift_m: mean(|one| one.base_shift_m),
            highest_force_n: records.iter().map(|one| one.peak_force_n).fold(0.0, f64::max),
            records,
            pictures,
        }
    }
}
