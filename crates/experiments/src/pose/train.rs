use std::collections::VecDeque;
use std::path::PathBuf;

use akb_files::Version;
use akb_geometry::seeded;
use akb_learn::{Checkpoint, Parameters, training_precision};
use akb_objects::Family;
use akb_perception::pose::{Heads, NetworkConfig, PoseNetwork};
use anyhow::{Result, anyhow, ensure};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, Tensor};

use super::loss::{losses, targets};
use super::sample::Sample;
use crate::supervised::{self, Run, Schedule, Task};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoseTraining {
    pub version: Version<1>,
    pub seed: u64,
    pub schedule: Schedule,
    /// Rendering a scene costs more than learning from it, so each is used about this often.
    pub uses_per_scene: u64,
    /// Batches are drawn from this many of the newest scenes. Each takes about 30 kB.
    pub pool: u64,
    pub network: NetworkConfig,
}

impl PoseTraining {
    pub fn run(&self, run: &Run) -> Result<PathBuf> {
        supervised::train(&mut PoseTask::new(self, run.device)?, self, &self.schedule, run)
    }
}

pub struct PoseTask {
    config: PoseTraining,
    network: PoseNetwork,
    precision: Kind,
    /// The samples of the scenes up to `rendered`.
    pool: VecDeque<Vec<Sample>>,
    rendered: u64,
}

impl PoseTask {
    pub fn new(config: &PoseTraining, device: Device) -> Result<Self> {
        config.schedule.check()?;
        config.network.check().map_err(|rule| anyhow!(rule))?;
        ensure!(config.uses_per_scene > 0, "uses_per_scene must be at least 1");
        ensure!((32..=1_000_000).contains(&config.pool), "pool must be from 32 to 1000000");
        for family in [Family::Box, Family::Drawer].map(Family::name) {
            ensure!(config.network.categories.iter().any(|one| one.name == family), "categories must include {family}");
        }
        let network = PoseNetwork::new(config.network.clone(), config.seed, device);
        Ok(Self {
            config: config.clone(),
            network,
            precision: training_precision(device),
            pool: VecDeque::new(),
            rendered: 0,
        })
    }

    /// Renders the scenes that are due by `step`, and forgets the oldest.
    fn refresh_pool(&mut self, step: u64) {
        let PoseTraining { seed, schedule, uses_per_scene, pool, network, .. } = &self.config;
        // A head start, so that the first scenes are not learnt by heart.
        let due = (pool / 16).max(32) + step * schedule.batch as u64 / uses_per_scene;
        let scenes = self.rendered.max(due.saturating_sub(*pool))..due;
        self.pool.par_extend(scenes.into_par_iter().map(|index| Sample::of_scene(*seed, index, network)));
        self.pool.drain(..self.pool.len().saturating_sub(*pool as usize));
        self.rendered = due;
    }
}

impl Task for PoseTask {
    const NAME: &str = "pose";

    fn parameters(&self) -> &Parameters {
        &self.network.parameters
    }

    fn checkpoint(&self) -> Checkpoint {
        self.network.checkpoint()
    }

    fn losses(&mut self, step: u64) -> Result<Vec<(&'static str, Tensor)>> {
        self.refresh_pool(step);
        let mut random = seeded(self.config.seed, u64::MAX - step);
        let (mut inputs, mut wanted) = (Vec::new(), Vec::new());
        while inputs.len() < self.config.schedule.batch {
            // The newer of two draws: older scenes have had their turns while the pool was small.
            let scene = random.random_range(0..self.pool.len()).max(random.random_range(0..self.pool.len()));
            for sample in self.pool[scene].iter().take(self.config.schedule.batch - inputs.len()).cloned() {
                let sample = if random.random() { sample.mirrored() } else { sample };
                wanted.extend(targets(&sample, &self.config.network));
                inputs.push(sample.input);
            }
        }
        let votes = self.network.forward(&inputs, self.precision).votes;
        Ok(losses(&votes, &wanted, &Heads::new(&self.config.network)))
    }
}
