use std::path::PathBuf;

use akb_files::Version;
use akb_geometry::seeded;
use akb_learn::{Checkpoint, Parameters};
use akb_objects::Split;
use akb_perception::physics::{MAX_WIDTH, QUANTILES, branches, encode};
use akb_perception::{PhysicsEstimator, PoseEstimator};
use anyhow::{Context, Result, ensure};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::observation::{Observation, training_subject};
use crate::scenes::Stage;
use crate::supervised::{self, Lesson, Run, Schedule, Task};

/// A mass that is off by this share counts as half wrong.
const NEAR_MASS: f64 = 0.4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhysicsTraining {
    pub version: Version<1>,
    pub seed: u64,
    pub schedule: Schedule,
    pub scenes: u64,
    /// Of each of the three hidden layers.
    pub width: usize,
}

impl PhysicsTraining {
    pub fn run(&self, pose: &PoseEstimator, run: &Run) -> Result<PathBuf> {
        self.schedule.check()?;
        ensure!((1..=MAX_WIDTH).contains(&self.width), "width must be from 1 to {MAX_WIDTH}");
        ensure!((1..=1_000_000).contains(&self.scenes), "scenes must be from 1 to 1000000");
        let bar = akb_report::progress_bar(self.scenes, "scenes");
        let parts_of = |index: u64| {
            bar.inc(1);
            let stage = Stage::draw(training_subject(self.seed, index), Split::Train, self.seed, index);
            let observation = Observation::for_training(stage, pose)?;
            let (pairing, perceived) = (observation.pairing()?, &observation.perceived);
            let part = |index: usize| {
                let size = perceived.estimate.parts[index].size;
                let target = encode(&observation.physics(&pairing, index), &size)?;
                Some((perceived.features[index].clone(), size, index == 0, target))
            };
            Some((0..perceived.features.len()).filter_map(part).collect::<Vec<_>>())
        };
        let parts: Vec<_> = (0..self.scenes).into_par_iter().filter_map(parts_of).flatten_iter().collect();
        bar.finish();
        let example = parts.first().context("the pose model recognised nothing in any scene: train it for longer")?;
        let estimator = PhysicsEstimator::new(&example.0, self.width, self.seed, run.device);
        let (mut inputs, mut targets) = (Vec::new(), Vec::new());
        for (features, size, is_base, target) in &parts {
            inputs.extend(estimator.input(features, size, *is_base)?);
            targets.extend(target);
        }
        let table = |values: &[f32]| Tensor::from_slice(values).view([parts.len() as i64, -1]).to(run.device);
        let mut task = PhysicsTask { config: self, estimator, inputs: table(&inputs), targets: table(&targets) };
        // With the fingerprint among its settings, a training does not resume on another pose model's features.
        supervised::train(&mut task, &(self, pose.fingerprint()), &self.schedule, run)
    }
}

struct PhysicsTask<'a> {
    config: &'a PhysicsTraining,
    estimator: PhysicsEstimator,
    inputs: Tensor,
    targets: Tensor,
}

impl Task for PhysicsTask<'_> {
    const NAME: &'static str = "physics";

    fn parameters(&self) -> &Parameters {
        &self.estimator.parameters
    }

    fn checkpoint(&self) -> Checkpoint {
        self.estimator.checkpoint()
    }

    fn lesson(&mut self, step: u64) -> Result<Lesson> {
        let (mut random, parts) = (seeded(self.config.seed, u64::MAX - step), self.inputs.size()[0]);
        let rows: Vec<_> = (0..self.config.schedule.batch).map(|_| random.random_range(0..parts)).collect();
        let rows = Tensor::from_slice(&rows).to(self.inputs.device());
        let [mass, moment, friction, spread] = branches(&self.estimator.forward(&self.inputs.index_select(0, &rows)));
        let wanted = self.targets.index_select(0, &rows).split_with_sizes([1, 1, 1, 6], 1);
        // The pinball loss, whose minimum lies at each quantile.
        let quantiles = Tensor::from_slice(&QUANTILES).to(rows.device());
        let pinball = |miss: Tensor| (&miss * &quantiles).maximum(&(&miss * (&quantiles - 1.0))).mean(None) * 3.0;
        // A family comes in a few materials. This draws the middle value to where several of them lie close together.
        let far_off = |miss: &Tensor| {
            let error = ((-miss.narrow(1, 1, 1)).clamp_max(3.0).expm1() / NEAR_MASS).square();
            (&error / (&error + 1.0)).mean(None) * 2.0
        };
        let mass_miss = &wanted[0] - mass;
        let losses = [
            ("mass", far_off(&mass_miss) + pinball(mass_miss)),
            ("inertia", pinball(&wanted[1] - moment) + (&wanted[3] - spread).abs().mean(None)),
            ("friction", pinball(&wanted[2] - friction)),
        ];
        Ok(Lesson::new(self.parameters(), &losses, 1.0))
    }
}
