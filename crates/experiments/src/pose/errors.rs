//! The paper's metrics, for one joint and the two parts that it joins.

use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, JointKind, PartEstimate};
use nalgebra::{Point3, Vector3};
use serde::Serialize;

use crate::scenes::symmetry;

/// Along each side of a box, for its overlap with another.
const OVERLAP_SAMPLES: u32 = 12;

/// Those of parts are means over the two.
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

/// A true joint, and the estimated one that stands for it.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// Its index in the estimate.
    pub joint: usize,
    pub is_right_type: bool,
    pub errors: Errors,
}

/// For each true joint, under the description of the truth that suits the estimate best. `None` for one that was missed.
pub fn compare(estimate: &Estimate<Camera>, truth: &Estimate<Camera>, is_foreign: bool) -> Vec<Option<Comparison>> {
    closest_truth(estimate, truth, is_foreign).1
}

/// The same, with that description.
pub fn closest_truth(
    estimate: &Estimate<Camera>,
    truth: &Estimate<Camera>,
    is_foreign: bool,
) -> (Estimate<Camera>, Vec<Option<Comparison>>) {
    let cost = |all: &[Option<Comparison>]| {
        all.iter()
            .map(|one| one.map_or(400.0, |one| one.errors.rotation_deg + one.errors.axis_deg))
            .sum::<f64>()
            .to_bits()
    };
    let paired = symmetry::equals(truth, is_foreign).into_iter().map(|truth| (pair_joints(estimate, &truth), truth));
    let (comparisons, truth) = paired.min_by_key(|(all, _)| cost(all)).expect("the truth equals itself");
    (truth, comparisons)
}

/// The nearest moving parts are paired first. One that is further off than its own size is another part.
fn pair_joints(estimate: &Estimate<Camera>, truth: &Estimate<Camera>) -> Vec<Option<Comparison>> {
    let pairs = (0..truth.joints.len()).flat_map(|own| (0..estimate.joints.len()).map(move |found| (own, found)));
    let gap = |(own, found): (usize, usize)| {
        let (own, found) = (&truth.parts[truth.joints[own].child], &estimate.parts[estimate.joints[found].child]);
        (own.pose.translation.vector - found.pose.translation.vector).norm() / own.size.norm()
    };
    let mut pairs: Vec<_> = pairs.filter(|&pair| gap(pair) < 0.5).collect();
    pairs.sort_by_key(|&pair| gap(pair).to_bits());
    let mut paired: Vec<Option<Comparison>> = vec![None; truth.joints.len()];
    for (own, found) in pairs {
        if paired[own].is_none() && paired.iter().flatten().all(|other| other.joint != found) {
            paired[own] = Some(Comparison::new(estimate, found, truth, &truth.joints[own]));
        }
    }
    paired
}

impl Comparison {
    fn new(estimate: &Estimate<Camera>, index: usize, truth: &Estimate<Camera>, own: &JointEstimate) -> Self {
        let (found, is_round) = (&estimate.joints[index], truth.is_round(own));
        // A round part has no rotation about its axis, so it is given the estimated one.
        let about_axis = |part: usize, found: &PartEstimate| {
            let mut part = truth.parts[part].clone();
            let turn = (found.pose.rotation * part.pose.rotation.inverse()).into_inner();
            let twist = nalgebra::Quaternion::from_parts(turn.w, own.axis.scale(turn.imag().dot(&own.axis)));
            part.pose.rotation =
                nalgebra::UnitQuaternion::try_new(twist, 1e-9).unwrap_or_default() * part.pose.rotation;
            part
        };
        let parts = [(own.parent, found.parent, symmetry::has_no_front(truth)), (own.child, found.child, is_round)]
            .map(|(own, found, is_round)| {
                let found = &estimate.parts[found];
                (found, if is_round { about_axis(own, found) } else { truth.parts[own].clone() })
            });
        let over_parts =
            |error: fn(&PartEstimate, &PartEstimate) -> f64| parts.iter().map(|(a, b)| error(a, b)).sum::<f64>() / 2.0;
        let is_right_type = found.kind == own.kind || is_round && found.kind.turns();
        let (angle, opening) = (found.axis.angle(&own.axis).to_degrees(), (found.opening - own.opening).abs());
        let errors = Errors {
            rotation_deg: over_parts(|a, b| a.pose.rotation.angle_to(&b.pose.rotation).to_degrees()),
            translation_m: over_parts(|a, b| (a.pose.translation.vector - b.pose.translation.vector).norm()),
            iou: over_parts(intersection_over_union),
            axis_deg: if is_round { angle.min(180.0 - angle) } else { angle },
            location_m: (is_right_type && own.kind.turns())
                .then(|| (own.point - found.point).cross(&found.axis).norm()),
            opening_deg: (is_right_type && own.kind.turns() && !is_round).then(|| opening.to_degrees()),
            opening_m: (is_right_type && own.kind == JointKind::Prismatic).then_some(opening),
        };
        Self { joint: index, is_right_type, errors }
    }
}

impl Errors {
    pub fn summarize(all: &[Self], statistic: impl Fn(&mut [f64]) -> f64) -> Self {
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
