//! Training and evaluating the physics network, on what the pose network makes of generated scenes.

use std::path::PathBuf;

use akb_files::Version;
use akb_geometry::{Moments, seeded};
use akb_learn::{Checkpoint, Parameters};
use akb_objects::{PartEstimate, PartPhysics, Split};
use akb_perception::physics::{BRANCHES, MAX_WIDTH, encode};
use akb_perception::{Perceived, PhysicsEstimator, PoseEstimator};
use anyhow::{Context, Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::pose::{compare, of_object};
use crate::scenes::{Stage, Subject};
use crate::supervised::{self, Lesson, Run, Schedule, Task};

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
        let (mut estimator, mut inputs, mut targets, mut fingerprint) = (None, Vec::new(), Vec::new(), None);
        for (perceived, truths) in observe(pose, Split::Train, self.seed, self.scenes) {
            fingerprint = perceived.features[0].last().copied();
            let estimator = estimator.get_or_insert_with(|| {
                PhysicsEstimator::new(&perceived.features[0], self.width, self.seed, run.device)
            });
            for (index, (part, truth)) in perceived.estimate.parts.iter().zip(&truths).enumerate() {
                let Some(target) = encode(truth, &part.size) else { continue };
                inputs.extend(estimator.input(&perceived.features[index], &part.size, index == 0)?);
                targets.push(target);
            }
        }
        let estimator = estimator.context("the pose model recognised nothing in any scene: train it for longer")?;
        let table = |values: &[f32]| Tensor::from_slice(values).view([targets.len() as i64, -1]).to(run.device);
        let mut task =
            PhysicsTask { config: self, estimator, inputs: table(&inputs), targets: table(targets.as_flattened()) };
        // With the fingerprint among its settings, a training does not resume on another pose model's features.
        supervised::train(&mut task, &(self, fingerprint), &self.schedule, run)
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
        let squares = (self.estimator.forward(&self.inputs.index_select(0, &rows))
            - self.targets.index_select(0, &rows))
        .square();
        let branches = squares.split_with_sizes(BRANCHES, 1).into_iter().map(|branch| branch.mean(None));
        let losses: Vec<_> = ["mass", "inertia", "friction"].into_iter().zip(branches).collect();
        Ok(Lesson::new(self.parameters(), &losses, 1.0))
    }
}

/// Medians over the parts of held-out objects. Errors of mass and inertia are shares of the true value.
#[derive(Debug, Serialize)]
pub struct PhysicsReport {
    pub parts: usize,
    pub mass_error: f64,
    pub inertia_error: f64,
    pub friction_error: f64,
    /// With the one density for all part boxes that suits these parts best.
    pub baseline_mass_error: f64,
    /// With a friction of 0.5 for all.
    pub baseline_friction_error: f64,
}

pub fn evaluate(
    pose: &PoseEstimator,
    physics: &PhysicsEstimator,
    split: Split,
    seed: u64,
    scenes: u64,
) -> Result<PhysicsReport> {
    let mut parts = Vec::new();
    for (Perceived { estimate, features, .. }, truths) in observe(pose, split, seed, scenes) {
        let volumes = estimate.parts.iter().map(|part| part.size.product());
        parts.extend(
            physics.estimate(&estimate, &features)?.into_iter().zip(truths).zip(volumes).map(|((a, b), c)| (a, b, c)),
        );
    }
    let median = |value: &dyn Fn(&PartPhysics, &PartPhysics, f64) -> f64| {
        crate::median(&mut parts.iter().map(|(found, truth, volume)| value(found, truth, *volume)).collect::<Vec<_>>())
    };
    let with_density = |density: f64| median(&|_, truth, volume| (density * volume / truth.mass - 1.0).abs());
    Ok(PhysicsReport {
        parts: parts.len(),
        mass_error: median(&|found, truth, _| (found.mass / truth.mass - 1.0).abs()),
        inertia_error: median(&|found, truth, _| {
            (found.inertia_matrix() - truth.inertia_matrix()).norm() / truth.inertia_matrix().norm()
        }),
        friction_error: median(&|found, truth, _| (found.friction - truth.friction).abs()),
        baseline_mass_error: (1..200).map(|step| with_density(5.0 * f64::from(step))).fold(f64::NAN, f64::min),
        baseline_friction_error: median(&|_, truth, _| (0.5 - truth.friction).abs()),
    })
}

/// Each scene's object as it is perceived, with the true physics of the perceived parts, along their axes.
fn observe(
    pose: &PoseEstimator,
    split: Split,
    seed: u64,
    scenes: u64,
) -> impl Iterator<Item = (Perceived, Vec<PartPhysics>)> {
    akb_report::progress_bar(scenes, "scenes").wrap_iter(0..scenes).filter_map(move |index| {
        let (stage, mut random) = Stage::draw(Subject::Generated, split, seed, index);
        let scene = stage.shoot(false, &mut random)?;
        let perceived = of_object(&pose.estimate(&scene.clouds(None)), &scene, 0)?.clone();
        let (estimate, truth, model) = (&perceived.estimate, &scene.objects[0].estimate, &stage.objects[0].model);
        // For each true part, the perceived one that holds it. A part whose joint does not show counts to its parent.
        let mut holders = vec![0; truth.parts.len()];
        for (joint, found) in truth.joints.iter().zip(compare(estimate, truth, false)) {
            holders[joint.child] = match found.filter(|found| found.is_right_type && estimate.confident) {
                Some(found) => estimate.joints[found.joint].child,
                None if joint.opening == 0.0 => holders[joint.parent],
                None => return None,
            };
        }
        let body = |(index, found): (usize, &PartEstimate)| {
            let held = || (0..holders.len()).filter(|&part| holders[part] == index);
            let weighed = held().map(|part| model.parts[part].mass_moments());
            let (first, whole) = (held().next()?, weighed.sum::<Moments>());
            let physics = PartPhysics::from_spread(whole.volume, &whole.spread(), model.parts[first].physics.friction);
            Some(physics.turned(&(found.pose.rotation.inverse() * truth.parts[first].pose.rotation)))
        };
        let bodies = estimate.parts.iter().enumerate().map(body).collect::<Option<_>>()?;
        Some((perceived, bodies))
    })
}
