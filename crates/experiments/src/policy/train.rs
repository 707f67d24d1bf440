//! `akb train policy`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use akb_files::Version;
use akb_learn::Device;
use akb_learn::rl::{Actor, Algorithm, Environment, Episode, Resumed, Trainer, TrainerConfig};
use akb_manipulation::policy_checkpoint;
use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::Subjects;
use super::cases::Cases;
use super::curves::{self, Validation};
use super::environment::{HandEpisode, PerceptionError, SHAPE};
use crate::supervised::Run;

/// Validation takes the scenario seeds from here on, and each training seed has a range of its own beyond them.
const FIRST_VALIDATION_SEED: u64 = 1_000_000;
const SEEDS_PER_RUN: u64 = 1 << 32;
const MAX_CASES: usize = 100_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicyTraining {
    pub version: Version<1>,
    pub seed: u64,
    /// Actions taken in the simulator, in all.
    pub steps: u64,
    /// Steps between two validations, each of which is followed by a checkpoint.
    pub validate_every: u64,
    pub validation_episodes: usize,
    /// How many placements, each with its grasp, the episodes are drawn from.
    pub cases: usize,
    pub perception_error: PerceptionError,
    pub trainer: TrainerConfig,
}

impl PolicyTraining {
    /// Trains with each algorithm and `seeds` seeds, and returns the weights that validated best for each algorithm.
    ///
    /// A single training goes into `run.out`, and each of several into a folder there. Each goes on from its checkpoint.
    pub fn run(&self, algorithms: &[Algorithm], seeds: u64, own: Option<Subjects>, run: &Run) -> Result<Vec<PathBuf>> {
        self.check(seeds)?;
        let cases = [Cases::new(0, self.cases, own), Cases::new(FIRST_VALIDATION_SEED, self.validation_episodes, None)];
        let (mut groups, mut weights) = (Vec::new(), Vec::new());
        for &algorithm in algorithms {
            groups.push((algorithm.name(), Vec::new()));
            let mut best = (f64::MIN, PathBuf::new());
            for seed in self.seed..self.seed + seeds {
                let mut config = Self { seed, ..self.clone() };
                config.trainer.learner.algorithm = algorithm;
                let is_alone = seeds == 1 && algorithms.len() == 1;
                let folder =
                    if is_alone { run.out.clone() } else { run.out.join(format!("{}-{seed}", algorithm.name())) };
                let curve = config.train(&cases, &folder, run.device)?;
                let merit = curve.iter().map(Validation::merit).fold(f64::MIN, f64::max);
                if merit > best.0 {
                    best = (merit, folder.join("policy.safetensors"));
                }
                groups.last_mut().into_iter().for_each(|(_, runs)| runs.push(curve.clone()));
                curves::plot(&run.out.join("policy.png"), &groups)?;
            }
            weights.push(best.1);
        }
        Ok(weights)
    }

    fn train(&self, [cases, validation]: &[Cases; 2], folder: &Path, device: Device) -> Result<Vec<Validation>> {
        let mut trainer = Trainer::new(&self.trainer, SHAPE, self.seed, device);
        if trainer.resume(folder)? == Resumed::WithoutReplay {
            eprintln!("Resuming, but the replay buffer is gone: updates wait until it has refilled.");
        }
        let mut curve = curves::read(&folder.join("policy.csv"))?;
        curve.retain(|row| row.steps <= trainer.counts.steps);
        let (start, seconds_before) = (Instant::now(), curve.last().map_or(0.0, |row| row.seconds));
        let first_seed = (self.seed + 1) * SEEDS_PER_RUN;

        let progress = akb_report::progress_bar(self.steps, "policy");
        while trainer.counts.steps < self.steps {
            let until = (trainer.counts.steps / self.validate_every + 1) * self.validate_every;
            while trainer.counts.steps < until.min(self.steps) {
                trainer.train_on(HandEpisode::draw(
                    cases,
                    first_seed + trainer.counts.episodes,
                    &self.perception_error,
                ));
                progress.set_position(trainer.counts.steps);
            }
            let row = Validation {
                steps: trainer.counts.steps,
                updates: trainer.counts.updates,
                temperature: trainer.learner.temperature(),
                seconds: seconds_before + start.elapsed().as_secs_f64(),
                ..self.validate(trainer.learner.actor(), validation)
            };
            let [opening, pulling] = [row.opening_success, row.pulling_success].map(|share| share * 100.0);
            progress.set_message(format!("opening {opening:.0} %, pulling {pulling:.0} %"));
            if curve.iter().all(|earlier| earlier.merit() <= row.merit()) {
                let mut checkpoint = policy_checkpoint(trainer.learner.actor());
                checkpoint.set("steps", &row.steps);
                checkpoint.save(&folder.join("policy.safetensors"))?;
            }
            curve.push(row);
            akb_files::write_table(&folder.join("policy.csv"), &curve)?;
            curves::plot(&folder.join("policy.png"), &[(self.trainer.learner.algorithm.name(), vec![curve.clone()])])?;
            trainer.save(folder)?;
        }
        progress.finish();
        Ok(curve)
    }

    fn check(&self, seeds: u64) -> Result<()> {
        ensure!(self.seed.saturating_add(seeds) < u64::from(u32::MAX), "seed must be below {}", u32::MAX);
        ensure!(self.steps > 0 && self.validate_every > 0, "steps and validate_every must be positive");
        for (name, count) in [("validation_episodes", self.validation_episodes), ("cases", self.cases)] {
            let is_usable = (2..=MAX_CASES).contains(&count) && count.is_multiple_of(2);
            ensure!(is_usable, "{name} must be from 2 to {MAX_CASES}, and even, since the two tasks take turns");
        }
        self.perception_error.check().and_then(|()| self.trainer.check()).map_err(|rule| anyhow!(rule))
    }

    /// On the training objects, in placements that the learner never meets. Test objects are kept for `akb eval policy`.
    fn validate(&self, actor: &Actor, cases: &Cases) -> Validation {
        let play = |index| {
            let episode = HandEpisode::draw(cases, index as u64, &self.perception_error);
            Episode::play(episode, &SHAPE, |episode| actor.best_action(&episode.features(), episode.aim()))
        };
        let episodes: Vec<_> = (0..self.validation_episodes).map(play).collect();
        let [opening_success, pulling_success] = [0, 1].map(|task| {
            let of_task = episodes.iter().skip(task).step_by(2);
            of_task.clone().filter(|episode| episode.is_success(&SHAPE)).count() as f64 / of_task.count() as f64
        });
        let mean = |figure: fn(&Episode) -> f64| episodes.iter().map(figure).sum::<f64>() / episodes.len() as f64;
        let (mean_episode_steps, mean_penalty) =
            (mean(|one| one.steps() as f64), mean(|one| one.penalties.iter().sum::<f32>().into()));
        Validation { opening_success, pulling_success, mean_episode_steps, mean_penalty, ..Validation::default() }
    }
}
