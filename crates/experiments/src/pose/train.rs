use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use akb_files::Version;
use akb_geometry::seeded;
use akb_learn::{Checkpoint, Parameters, training_precision};
use akb_perception::pose::{Heads, NetworkConfig, PoseNetwork};
use anyhow::{Context, Result, anyhow, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, Tensor};

use super::loss::{losses, targets};
use super::sample::Sample;
use super::supply::OwnData;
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
    pub squared_losses: bool,
    pub network: NetworkConfig,
}

impl PoseTraining {
    /// With `start`, that network is trained on in place of a new one.
    pub fn run(&self, own: OwnData, start: Option<PoseNetwork>, run: &Run) -> Result<PathBuf> {
        let names: Vec<_> = own
            .frames
            .iter()
            .flat_map(|frame| &frame.objects)
            .map(|truth| &truth.name)
            .chain(own.objects.iter().map(|model| &model.name))
            .cloned()
            .collect();
        let origin = start.as_ref().map(PoseNetwork::fingerprint);
        let config =
            Self { network: start.as_ref().map_or(&self.network, |start| &start.config).clone(), ..self.clone() };
        let mut task = PoseTask::new(&config, own, run.device)?;
        task.network = start.unwrap_or(task.network);
        task.network.trained_on.extend(names.iter().cloned());
        // Among the settings, so that a training does not resume from another start or on other data.
        supervised::train(&mut task, &(&config, origin, akb_files::digest(names.join("\n"))), &self.schedule, run)
    }
}

pub struct PoseTask {
    config: PoseTraining,
    network: PoseNetwork,
    precision: Kind,
    data: Arc<OwnData>,
    /// The samples of the scenes up to `rendered`, and the source of the next.
    pool: VecDeque<Vec<Sample>>,
    rendered: u64,
    supply: Option<Box<dyn Iterator<Item = Vec<Sample>>>>,
}

impl PoseTask {
    pub fn new(config: &PoseTraining, own: OwnData, device: Device) -> Result<Self> {
        config.schedule.check()?;
        config.network.check().map_err(|rule| anyhow!(rule))?;
        ensure!(config.uses_per_scene > 0, "uses_per_scene must be at least 1");
        ensure!((32..=1_000_000).contains(&config.pool), "pool must be from 32 to 1000000");
        Ok(Self {
            config: config.clone(),
            network: PoseNetwork::new(config.network.clone(), config.seed, device),
            precision: training_precision(device),
            data: own.into(),
            pool: VecDeque::new(),
            rendered: 0,
            supply: None,
        })
    }

    /// Takes the scenes that are due by `step`, and forgets the oldest.
    fn refresh_pool(&mut self, step: u64) -> Result<()> {
        let PoseTraining { seed, schedule, uses_per_scene, pool, network, .. } = &self.config;
        // A head start, so that the first scenes are not learnt by heart.
        let due = (pool / 32).max(32) + step * schedule.batch as u64 / uses_per_scene;
        let first = self.rendered.max(due.saturating_sub(*pool));
        let supply = self.supply.get_or_insert_with(|| Box::new(self.data.supply(*seed, first, network)));
        for _ in first..due {
            self.pool.push_back(supply.next().context("the rendering of scenes has failed")?);
        }
        self.pool.drain(..self.pool.len().saturating_sub(*pool as usize));
        self.rendered = due;
        Ok(())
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
        self.refresh_pool(step)?;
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
        if self.config.network.dropout > 0.0 {
            tch::manual_seed(random.random::<u32>().into());
        }
        let votes = self.network.forward(&inputs, self.precision, true).votes;
        Ok(losses(&votes, &wanted, &Heads::new(&self.config.network), self.config.squared_losses))
    }
}
