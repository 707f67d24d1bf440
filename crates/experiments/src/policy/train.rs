//! `akb train policy`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use akb_files::{Version, read_text};
use akb_learn::rl::{Actor, Environment, Episode, Resumed, Trainer, TrainerConfig};
use akb_manipulation::policy_checkpoint;
use akb_report::{Curve, plot_curves};
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::environment::{HandEpisode, SHAPE};
use super::perception_error::PerceptionError;
use crate::supervised::Run;

/// Validation takes the scenario seeds from here on, and each training seed has a range of its own beyond them.
const FIRST_VALIDATION_SEED: u64 = 1_000_000;
const SEEDS_PER_RUN: u64 = 1 << 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicyTraining {
    pub version: Version<1>,
    pub seed: u64,
    /// Actions taken in the simulator, in all.
    pub steps: u64,
    /// Steps between two validations, each of which is followed by a checkpoint.
    pub validate_every: u64,
    pub validation_episodes: u64,
    pub perception_error: PerceptionError,
    pub trainer: TrainerConfig,
}

/// A row of `policy.csv`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Validation {
    steps: u64,
    updates: u64,
    seconds: f64,
    opening_success: f64,
    pulling_success: f64,
    mean_episode_steps: f64,
    temperature: f64,
}

impl PolicyTraining {
    /// Goes on from a checkpoint in `run.out`, and returns the path of the actor that validated best.
    pub fn run(&self, run: &Run) -> Result<PathBuf> {
        self.check()?;
        let mut trainer = Trainer::new(&self.trainer, SHAPE, self.seed, run.device);
        if trainer.resume(&run.out)? == Resumed::WithoutReplay {
            eprintln!("Resuming, but the replay buffer is gone: updates wait until it has refilled.");
        }
        let (weights, curve_path) = (run.out.join("policy.safetensors"), run.out.join("policy.csv"));
        let mut curve = read_curve(&curve_path)?;
        curve.retain(|row| row.steps <= trainer.counts.steps);
        let (start, seconds_before) = (Instant::now(), curve.last().map_or(0.0, |row| row.seconds));
        let first_seed = (self.seed + 1) * SEEDS_PER_RUN;

        let progress = akb_report::progress_bar(self.steps, "policy");
        while trainer.counts.steps < self.steps {
            let until = (trainer.counts.steps / self.validate_every + 1) * self.validate_every;
            while trainer.counts.steps < until.min(self.steps) {
                trainer.train_on(HandEpisode::draw(first_seed + trainer.counts.episodes, &self.perception_error));
                progress.set_position(trainer.counts.steps);
            }
            let row = Validation {
                steps: trainer.counts.steps,
                updates: trainer.counts.updates,
                temperature: trainer.learner.temperature(),
                seconds: seconds_before + start.elapsed().as_secs_f64(),
                ..validate(trainer.learner.actor(), self)
            };
            let [opening, pulling] = [row.opening_success, row.pulling_success].map(|share| share * 100.0);
            progress.set_message(format!("opening {opening:.0} %, pulling {pulling:.0} %"));
            if curve.iter().all(|earlier| earlier.success() <= row.success()) {
                let mut checkpoint = policy_checkpoint(trainer.learner.actor());
                checkpoint.set("steps", &row.steps);
                checkpoint.save(&weights)?;
            }
            curve.push(row);
            write_curve(&curve_path, &curve)?;
            trainer.save(&run.out)?;
        }
        progress.finish();
        Ok(weights)
    }

    fn check(&self) -> Result<()> {
        ensure!(self.seed < u64::from(u32::MAX), "seed must be below {}", u32::MAX);
        ensure!(self.steps > 0 && self.validate_every > 0, "steps and validate_every must be positive");
        ensure!(self.validation_episodes >= 2, "validation_episodes must be at least 2, one for each task");
        self.trainer.check().map_err(|rule| anyhow!(rule))
    }
}

impl Validation {
    fn success(&self) -> f64 {
        self.opening_success + self.pulling_success
    }
}

/// On training objects that the learner never meets. Test objects are kept for `akb eval policy`.
fn validate(actor: &Actor, config: &PolicyTraining) -> Validation {
    let play = |index| {
        let episode = HandEpisode::draw(FIRST_VALIDATION_SEED + index, &config.perception_error);
        Episode::play(episode, &SHAPE, |episode| actor.best_action(&episode.features(), episode.goal()))
    };
    let episodes: Vec<_> = (0..config.validation_episodes).map(play).collect();
    let [opening_success, pulling_success] = [0, 1].map(|task| {
        let of_task = episodes.iter().skip(task).step_by(2);
        of_task.clone().filter(|episode| episode.is_success(&SHAPE)).count() as f64 / of_task.count() as f64
    });
    let mean_episode_steps = episodes.iter().map(Episode::steps).sum::<usize>() as f64 / episodes.len() as f64;
    Validation { opening_success, pulling_success, mean_episode_steps, ..Validation::default() }
}

fn read_curve(path: &Path) -> Result<Vec<Validation>> {
    let text = if path.exists() { read_text(path)? } else { String::new() };
    let rows = csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>();
    rows.with_context(|| format!("{} is damaged", path.display()))
}

fn write_curve(path: &Path, curve: &[Validation]) -> Result<()> {
    akb_files::write_table(path, curve)?;
    let panel = |name: &str, value: fn(&Validation) -> f64| Curve {
        name: name.into(),
        points: curve.iter().map(|row| (row.steps as f64, value(row))).collect(),
    };
    let panels = [
        panel("opening success", |row| row.opening_success),
        panel("pulling success", |row| row.pulling_success),
        panel("steps an episode", |row| row.mean_episode_steps),
    ];
    Ok(plot_curves(&path.with_extension("png"), "step", &panels)?)
}
