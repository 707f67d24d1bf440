//! Plays episodes and learns from them, in a way that can be stopped and resumed.

use std::path::Path;

use akb_geometry::seeded;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use tch::Device;

use super::{Environment, Episode, Learner, Replay, TaskShape, TrainerConfig};
use crate::{Checkpoint, CheckpointError};

const VERSION: u32 = 1;
const LEARNER_KIND: &str = "off-policy learner";
const LEARNER_FILE: &str = "learner.safetensors";
const REPLAY_KIND: &str = "replay buffer";
pub(super) const REPLAY_FILE: &str = "replay.safetensors";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub episodes: u64,
    pub steps: u64,
    pub updates: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resumed {
    /// There was no checkpoint.
    No,
    Fully,
    /// The replay buffer's file is gone, so updates wait until the buffer has warmed up again.
    WithoutReplay,
}

pub struct Trainer {
    pub learner: Learner,
    pub counts: Counts,
    config: TrainerConfig,
    shape: TaskShape,
    seed: u64,
    replay: Replay,
}

impl Trainer {
    pub fn new(config: &TrainerConfig, shape: TaskShape, seed: u64, device: Device) -> Self {
        Self {
            learner: Learner::new(&config.learner, shape, seed, device),
            counts: Counts::default(),
            config: config.clone(),
            replay: Replay::new(shape, config.replay_steps),
            shape,
            seed,
        }
    }

    /// Plays one episode, and then makes its share of updates.
    pub fn train_on(&mut self, environment: impl Environment) {
        // Chance depends on the episode's number alone, so a resumed run goes on as an unbroken one would.
        let mut random = seeded(self.seed, self.counts.episodes + 1);
        let is_warm = self.replay.episode_count() >= self.config.warm_up_episodes || self.replay.is_full();
        let is_scripted = !is_warm || random.random_bool(self.config.scripted_share);
        let episode = Episode::play(environment, &self.shape, |environment| {
            if is_scripted {
                let mut noise = || random.sample::<f32, _>(StandardNormal) * self.config.scripted_noise;
                environment.scripted_action().iter().map(|action| (action + noise()).clamp(-1.0, 1.0)).collect()
            } else {
                self.learner.actor().exploring_action(&environment.features(), environment.aim(), &mut random)
            }
        });
        let updates_by = |steps: u64| (steps as f64 * self.config.updates_per_step) as u64;
        let steps = self.counts.steps + episode.steps() as u64;
        let updates = if is_warm { updates_by(steps) - updates_by(self.counts.steps) } else { 0 };
        self.replay.push(episode);
        for _ in 0..updates {
            if let Some(batch) = self.replay.sample(self.config.learner.batch, self.config.hindsight_share, &mut random)
            {
                self.learner.update(&batch, &mut random);
            }
        }
        self.counts = Counts { episodes: self.counts.episodes + 1, steps, updates: self.counts.updates + updates };
    }

    pub fn save(&self, folder: &Path) -> Result<(), CheckpointError> {
        let mut replay = Checkpoint::new(REPLAY_KIND, VERSION);
        self.replay.store(&mut replay);
        replay.save(&folder.join(REPLAY_FILE))?;
        let mut learner = Checkpoint::new(LEARNER_KIND, VERSION);
        self.learner.store(&mut learner);
        learner.set("counts", &self.counts);
        learner.set("seed", &self.seed);
        learner.set("config", &self.config);
        learner.save(&folder.join(LEARNER_FILE))
    }

    /// Takes up what `save` left in `folder`, which must be from the same config and seed.
    pub fn resume(&mut self, folder: &Path) -> Result<Resumed, CheckpointError> {
        if !folder.join(LEARNER_FILE).exists() {
            return Ok(Resumed::No);
        }
        let learner = Checkpoint::load(&folder.join(LEARNER_FILE), LEARNER_KIND, VERSION)?;
        if learner.get::<u64>("seed")? != self.seed || learner.get::<TrainerConfig>("config")? != self.config {
            return Err(learner.unusable("is from a run with another config or seed: train into another folder".into()));
        }
        self.learner.restore(&learner)?;
        self.counts = learner.get("counts")?;
        if !folder.join(REPLAY_FILE).exists() {
            return Ok(Resumed::WithoutReplay);
        }
        self.replay.restore(&Checkpoint::load(&folder.join(REPLAY_FILE), REPLAY_KIND, VERSION)?)?;
        Ok(Resumed::Fully)
    }
}
