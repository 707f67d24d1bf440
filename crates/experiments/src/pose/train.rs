use std::path::PathBuf;

use akb_files::Version;
use akb_geometry::seeded;
use akb_learn::{Checkpoint, Parameters, training_precision};
use akb_perception::pose::{Heads, NetworkConfig, PoseNetwork};
use anyhow::{Result, anyhow};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind};

use super::loss::{losses, targets};
use super::sample::Sample;
use super::supply::OwnData;
use crate::pool::Pool;
use crate::supervised::{self, Lesson, Run, Schedule, Task};

/// A CPU learns from about this many voters at a time, whose features fit into its cache. Each thread takes its own.
const VOTERS_AT_ONCE: usize = 1024;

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
        supervised::use_one_thread_per_operation();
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
    clouds_at_once: usize,
    data: OwnData,
    pool: Pool<Sample>,
}

impl PoseTask {
    pub fn new(config: &PoseTraining, own: OwnData, device: Device) -> Result<Self> {
        config.schedule.check()?;
        config.network.check().map_err(|rule| anyhow!(rule))?;
        Ok(Self {
            config: config.clone(),
            network: PoseNetwork::new(config.network.clone(), config.seed, device),
            precision: training_precision(device),
            clouds_at_once: match device {
                Device::Cpu => (VOTERS_AT_ONCE / config.network.voters).max(1),
                _ => config.schedule.batch,
            },
            data: own,
            pool: Pool::new(config.pool, config.uses_per_scene)?,
        })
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

    fn lesson(&mut self, step: u64) -> Result<Lesson> {
        let PoseTraining { seed, schedule, network, .. } = &self.config;
        self.pool.refresh(step * schedule.batch as u64, |index| self.data.samples(*seed, index, network));
        let mut random = seeded(*seed, u64::MAX - step);
        let batch: Vec<_> = self.pool.draw(schedule.batch, &mut random)?.into_iter().cloned().collect();
        let seed = random.random();
        let Self { config, network, precision, .. } = &*self;
        let learn = |(index, samples): (usize, Vec<Sample>)| {
            let mut random = seeded(seed, index as u64);
            let samples: Vec<_> =
                samples.into_iter().map(|sample| if random.random() { sample.mirrored() } else { sample }).collect();
            let wanted: Vec<_> = samples.iter().flat_map(|sample| targets(sample, &config.network)).collect();
            let inputs: Vec<_> = samples.into_iter().map(|sample| sample.input).collect();
            let votes = network.forward(&inputs, *precision, Some(&mut random)).votes;
            let losses = losses(&votes, &wanted, &Heads::new(&config.network), config.squared_losses);
            Lesson::new(&network.parameters, &losses, inputs.len() as f64 / config.schedule.batch as f64)
        };
        // Summed in order, so that the result does not depend on the threads.
        let lessons: Vec<_> = batch.into_par_iter().chunks(self.clouds_at_once).enumerate().map(learn).collect();
        Ok(lessons.into_iter().reduce(Lesson::and).expect("a batch is not empty"))
    }
}
