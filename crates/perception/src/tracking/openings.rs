//! Following a joint whose parts are known.

use akb_geometry::Camera;
use akb_objects::{Estimate, JointKind};
use nalgebra::Point3;

use crate::pose::Faces;

/// A miss of more than this many metres costs no more.
const MAX_MISS: f64 = 0.008;
/// The search goes this many steps to each side.
const STEPS: i32 = 8;

/// What noise makes of a joint's opening in one frame, in radians or metres.
pub fn noise(kind: JointKind) -> f64 {
    if kind.turns() { 0.03 } else { 0.0035 }
}

/// The opening near the present one at which a joint's part lies best on the points.
pub fn fit(estimate: &Estimate<Camera>, joint: usize, points: &[Point3<f64>]) -> f64 {
    let (joint, eye) = (&estimate.joints[joint], Point3::origin());
    let others: Vec<_> = estimate
        .parts
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != joint.child)
        .map(|(_, part)| Faces::new(part, &eye))
        .collect();
    let unexplained = |point| others.iter().map(|faces| faces.distance(point).abs()).fold(MAX_MISS, f64::min);
    let misses: Vec<_> = points.iter().map(unexplained).collect();
    let cost = |change: f64| {
        let mut part = estimate.parts[joint.child].clone();
        part.pose = joint.motion(change) * part.pose;
        let faces = Faces::new(&part, &eye);
        points.iter().zip(&misses).map(|(point, &miss)| faces.distance(point).abs().min(miss).powi(2)).sum::<f64>()
    };
    let step = noise(joint.kind);
    // From the middle outwards, so that a part which the points say nothing of stays where it is.
    let changes = (0..=2 * STEPS).map(|n| step * f64::from(if n % 2 == 0 { n / 2 } else { -1 - n / 2 }));
    let best = changes.min_by_key(|&change| cost(change).to_bits()).unwrap_or(0.0);
    let [before, at, after] = [-step, 0.0, step].map(|beside| cost(best + beside));
    let vertex = (before - after) / (2.0 * (before + after - 2.0 * at).max(1e-12));
    joint.opening + best + step * vertex.clamp(-1.0, 1.0)
}
