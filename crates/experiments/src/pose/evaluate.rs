//! The paper's metrics, on generated scenes.

use akb_geometry::Camera;
use akb_objects::{Estimate, PartEstimate, Split};
use akb_perception::{Perceived, PoseEstimator};
use akb_vision::{PreprocessConfig, find_objects};
use nalgebra::{Point3, Vector3};
use serde::Serialize;

use super::Scene;

/// A joint is visibly open from this angle or distance on, when each of its parts covers this solid angle: 200 pixels
/// at a focal length of 600.
const MIN_ANGLE: f64 = 15.0 * std::f64::consts::PI / 180.0;
const MIN_TRAVEL: f64 = 0.015;
const MIN_SOLID_ANGLE: f64 = 200.0 / (600.0 * 600.0);
/// Along each side of a box, for its overlap with another.
const OVERLAP_SAMPLES: u32 = 12;

/// How far one estimate is from the truth. Those of parts are means over the parts.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Errors {
    pub rotation_deg: f64,
    pub translation_m: f64,
    pub iou: f64,
    pub axis_deg: f64,
    /// From the middle of the true hinge to the estimated axis. Like the next, only for joints that turn.
    pub location_m: Option<f64>,
    pub opening_deg: Option<f64>,
    pub opening_m: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct PoseReport {
    pub scenes: u64,
    /// Scenes whose joint is visibly open. The rest of the figures are about these.
    pub visibly_open: usize,
    /// The share that was found with the right type of joint. The errors are about these.
    pub type_accuracy: f64,
    #[serde(flatten)]
    pub mean: Errors,
    pub median: Errors,
    pub confident_share: f64,
    pub confident_mean: Errors,
    /// The share of closed objects and of clutter for which a joint was confidently claimed.
    pub false_joint_share: f64,
}

pub fn evaluate(estimator: &PoseEstimator, split: Split, seed: u64, scenes: u64) -> PoseReport {
    let (mut visibly_open, mut found, mut jointless, mut false_joints) = (0, Vec::new(), 0, 0);
    for index in akb_report::progress_bar(scenes, "scenes").wrap_iter(0..scenes) {
        let scene = Scene::draw(split, seed, index);
        let (object, mut others) = perceive(estimator, &scene);
        if scene.truth.joints[0].opening == 0.0 {
            others.extend(object);
        } else if is_visibly_open(&scene) {
            visibly_open += 1;
            found.extend(
                object.and_then(|one| Some((Errors::between(&one.estimate, &scene.truth)?, one.estimate.confident))),
            );
        }
        jointless += others.len();
        false_joints += others.iter().filter(|other| other.estimate.confident).count();
    }
    let all: Vec<_> = found.iter().map(|(errors, _)| *errors).collect();
    let confident: Vec<_> = found.iter().filter(|(_, confident)| *confident).map(|(errors, _)| *errors).collect();
    let share = |some: usize, of: usize| some as f64 / of.max(1) as f64;
    let mean = |values: &mut [f64]| values.iter().sum::<f64>() / values.len() as f64;
    PoseReport {
        scenes,
        visibly_open,
        type_accuracy: share(all.len(), visibly_open),
        mean: Errors::summarize(&all, mean),
        median: Errors::summarize(&all, crate::median),
        confident_share: share(confident.len(), visibly_open),
        confident_mean: Errors::summarize(&confident, mean),
        false_joint_share: share(false_joints, jointless),
    }
}

/// What is made of the cloud that holds most of the scene's object, and of the clouds that hold none of it.
pub fn perceive(estimator: &PoseEstimator, scene: &Scene) -> (Option<Perceived>, Vec<Perceived>) {
    let clouds = scene
        .frame
        .as_ref()
        .and_then(|frame| find_objects(frame, &PreprocessConfig::default()).ok())
        .unwrap_or_default();
    let on_object = |one: &Perceived| {
        clouds[one.cloud].points.iter().step_by(16).filter(|point| scene.part_at(&point.cast()).is_some()).count()
    };
    let (clutter, pieces): (Vec<_>, Vec<_>) =
        estimator.estimate(&clouds).into_iter().partition(|one| on_object(one) == 0);
    (pieces.into_iter().max_by_key(on_object), clutter)
}

fn is_visibly_open(scene: &Scene) -> bool {
    let (joint, intrinsics) = (&scene.truth.joints[0], &scene.view.intrinsics);
    let solid_angle =
        |part| scene.part_image().filter(|&seen| seen == Some(part)).count() as f64 / (intrinsics.fx * intrinsics.fy);
    joint.opening >= if joint.kind.turns() { MIN_ANGLE } else { MIN_TRAVEL }
        && [joint.parent, joint.child].into_iter().all(|part| solid_angle(part) >= MIN_SOLID_ANGLE)
}

impl Errors {
    /// Of the first joint. `None` unless the estimate has the truth's parts and type of joint.
    pub fn between(estimate: &Estimate<Camera>, truth: &Estimate<Camera>) -> Option<Self> {
        let (joint, true_joint) = (estimate.joints.first()?, truth.joints.first()?);
        if joint.kind != true_joint.kind || estimate.parts.len() != truth.parts.len() {
            return None;
        }
        let over_parts = |error: fn(&PartEstimate, &PartEstimate) -> f64| {
            estimate.parts.iter().zip(&truth.parts).map(|(a, b)| error(a, b)).sum::<f64>() / truth.parts.len() as f64
        };
        let (turns, opening) = (joint.kind.turns(), (joint.opening - true_joint.opening).abs());
        Some(Self {
            rotation_deg: over_parts(|a, b| a.pose.rotation.angle_to(&b.pose.rotation).to_degrees()),
            translation_m: over_parts(|a, b| (a.pose.translation.vector - b.pose.translation.vector).norm()),
            iou: over_parts(intersection_over_union),
            axis_deg: joint.axis.angle(&true_joint.axis).to_degrees(),
            location_m: turns.then(|| (true_joint.point - joint.point).cross(&joint.axis).norm()),
            opening_deg: turns.then(|| opening.to_degrees()),
            opening_m: (!turns).then_some(opening),
        })
    }

    fn summarize(all: &[Self], statistic: impl Fn(&mut [f64]) -> f64) -> Self {
        let of = |error: fn(&Self) -> Option<f64>| {
            let mut values: Vec<_> = all.iter().filter_map(error).collect();
            (!values.is_empty()).then(|| statistic(&mut values))
        };
        Self {
            rotation_deg: of(|one| Some(one.rotation_deg)).unwrap_or(f64::NAN),
            translation_m: of(|one| Some(one.translation_m)).unwrap_or(f64::NAN),
            iou: of(|one| Some(one.iou)).unwrap_or(f64::NAN),
            axis_deg: of(|one| Some(one.axis_deg)).unwrap_or(f64::NAN),
            location_m: of(|one| one.location_m),
            opening_deg: of(|one| one.opening_deg),
            opening_m: of(|one| one.opening_m),
        }
    }
}

/// Samples the smaller box on a grid.
fn intersection_over_union(a: &PartEstimate, b: &PartEstimate) -> f64 {
    let (small, large) = if a.size.product() < b.size.product() { (a, b) } else { (b, a) };
    let n = OVERLAP_SAMPLES;
    let sample = |index: u32| {
        let place = Vector3::new(index % n, index / n % n, index / n / n)
            .map(|step| (f64::from(step) + 0.5) / f64::from(n) - 0.5);
        small.pose * Point3::from(place.component_mul(&small.size))
    };
    let inside = (0..n.pow(3)).filter(|&index| large.solid().distance(&sample(index)) <= 0.0).count();
    let shared = small.size.product() * inside as f64 / f64::from(n.pow(3));
    shared / (a.size.product() + b.size.product() - shared)
}
