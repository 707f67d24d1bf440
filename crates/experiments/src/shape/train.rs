use std::path::PathBuf;

use akb_files::Version;
use akb_geometry::{Random, seeded};
use akb_learn::{Checkpoint, Parameters, training_precision};
use akb_objects::{Model, Split};
use akb_perception::PoseEstimator;
use akb_perception::shape::{
    CORRECTION_WIDTH, Correction, PartView, Places, ShapeConfig, ShapeNetwork, squashed_distance,
};
use anyhow::{Result, anyhow, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, Tensor};

use super::sample::Sample;
use crate::observation::{Observation, training_subject};
use crate::pool::Pool;
use crate::scenes::{Stage, Subject};
use crate::supervised::{self, Lesson, Run, Schedule, Task};

/// A CPU learns from the objects that have about this many points at a time. Each thread takes its own.
const POINTS_AT_ONCE: usize = 4096;
/// Of the distances' loss, beside that of the corrections.
const DISTANCE_WEIGHT: f64 = 6.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShapeTraining {
    pub version: Version<1>,
    pub seed: u64,
    /// Its batch counts objects.
    pub schedule: Schedule,
    pub uses_per_scene: u64,
    /// Batches are drawn from this many of the newest scenes. Each takes about 40 kB.
    pub pool: u64,
    /// How many of a part's labelled places are learnt from in one step.
    pub places: usize,
    pub network: ShapeConfig,
}

impl ShapeTraining {
    /// `own` are users' objects, which are shown beside the generated ones.
    pub fn run(&self, pose: &PoseEstimator, own: &[Model], run: &Run) -> Result<PathBuf> {
        self.schedule.check()?;
        self.network.check().map_err(|rule| anyhow!(rule))?;
        ensure!((1..=16_384).contains(&self.places), "places must be from 1 to 16384");
        supervised::use_one_thread_per_operation();
        let mut network = ShapeNetwork::new(self.network.clone(), self.seed, run.device);
        network.trained_on = own.iter().map(|model| model.name.clone()).collect();
        let settings = (self, pose.fingerprint(), akb_files::digest(network.trained_on.join("\n")));
        let pool = Pool::new(self.pool, self.uses_per_scene)?;
        let mut task = ShapeTask { config: self, pose, own, network, device: run.device, pool };
        supervised::train(&mut task, &settings, &self.schedule, run)
    }
}

struct ShapeTask<'a> {
    config: &'a ShapeTraining,
    pose: &'a PoseEstimator,
    own: &'a [Model],
    network: ShapeNetwork,
    device: Device,
    pool: Pool<Sample>,
}

impl Task for ShapeTask<'_> {
    const NAME: &'static str = "shape";

    fn parameters(&self) -> &Parameters {
        &self.network.parameters
    }

    fn checkpoint(&self) -> Checkpoint {
        self.network.checkpoint()
    }

    fn lesson(&mut self, step: u64) -> Result<Lesson> {
        let (ShapeTraining { seed, schedule, network, .. }, pose, own) = (self.config, self.pose, self.own);
        self.pool.refresh(step * schedule.batch as u64, |index| {
            let choice = &mut seeded(!seed, index);
            let subject = Subject::own_or(own, training_subject(*seed, index), choice);
            let observation = Observation::for_training(Stage::draw(subject, Split::Train, *seed, index), pose);
            observation.and_then(|observation| Sample::new(&observation, choice)).into_iter().collect()
        });
        let mut random = seeded(*seed, u64::MAX - step);
        let (batch, seed) = (self.pool.draw(schedule.batch, &mut random)?, random.random());
        let at_once =
            if self.device == Device::Cpu { (POINTS_AT_ONCE / network.points).max(1) } else { schedule.batch };
        let learn = |(index, samples)| self.learn(samples, &mut seeded(seed, index as u64));
        // Summed in order, so that the result does not depend on the threads.
        let lessons: Vec<_> = batch.par_chunks(at_once).enumerate().map(learn).collect();
        Ok(lessons.into_iter().reduce(Lesson::and).expect("a batch is not empty"))
    }
}

impl ShapeTask<'_> {
    fn learn(&self, samples: &[&Sample], random: &mut Random) -> Lesson {
        let (mut views, mut corrections, mut places, mut distances) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for mut sample in samples.iter().copied().cloned() {
            if random.random() {
                sample.mirror();
            }
            sample.shake(random);
            let Sample { estimate, points, wanted, labels } = &sample;
            for (index, part) in estimate.parts.iter().enumerate() {
                views.push(PartView::new(estimate, index, points, &self.config.network, random));
                corrections.extend(Correction::between(estimate, wanted, index).encode(part));
                // The decoder is taught in the true box, where walls lie exactly at the faces.
                let in_true_box = Places::new(estimate, index, &wanted.parts[index]);
                for (place, distance) in
                    labels[index].choose_iter(random).into_iter().flatten().take(self.config.places)
                {
                    in_true_box.describe(&place.cast(), &mut places);
                    distances.push(squashed_distance(f64::from(*distance)));
                }
            }
        }
        let table = |values: &[f32]| Tensor::from_slice(values).view([views.len() as i64, -1]).to(self.device);
        let codes = self.network.encode(&views, training_precision(self.device), Some(random));
        let misses = self.network.corrections(&codes) - table(&corrections);
        let [low, high, joint] =
            [(0, 3), (3, 3), (6, CORRECTION_WIDTH as i64 - 6)].map(|(from, n)| misses.narrow(1, from, n));
        let mean = |misses: Tensor| misses.abs().mean(Kind::Float);
        let losses = [
            ("distances", mean(self.network.decode(&codes, &places) - table(&distances)) * DISTANCE_WEIGHT),
            ("sizes", mean(&high - &low) / 4.0),
            ("faces", mean(low) + mean(high)),
            ("joints", mean(joint)),
        ];
        Lesson::new(&self.network.parameters, &losses, samples.len() as f64 / self.config.schedule.batch as f64)
    }
}
