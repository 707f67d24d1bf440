//! Following a joint whose parts are known.

use akb_geometry::Camera;
use akb_objects::{Estimate, JointKind};
use nalgebra::Point3;

use super::smoother::Smoother;
use crate::pose::Faces;

/// A miss of more than this many metres costs no more.
const MAX_MISS: f64 = 0.008;
/// The search goes this many steps to each side.
const STEPS: i32 = 8;
/// Its first step costs this share of a point that is missed, so that a far and barely better fit does not win.
const RELUCTANCE: f64 = 0.1;

/// The network's opening is this many times noisier than that from the points.
const NETWORK_NOISE: f64 = 2.0;
/// The share of the network's correction that is taken while the part moves.
const TRUST_IN_MOTION: f64 = 0.5;
const SPEED_GAIN: f64 = 0.4;

/// A joint's opening over time. The points move it, which is steadier than the network, and that corrects their drift.
#[derive(Default)]
pub struct Opening {
    pub value: f64,
    /// In each frame.
    speed: f64,
    /// By how much the network's opening exceeds that from the boxes alone.
    bias: f64,
    smoother: Smoother<1>,
    bias_smoother: Smoother<1>,
}

impl Opening {
    pub fn new(value: f64) -> Self {
        Self { value, ..Default::default() }
    }

    /// Where `fit` should start.
    pub fn expected(&self) -> f64 {
        self.value + self.speed - self.bias
    }

    pub fn update(&mut self, kind: JointKind, mut fitted: f64, by_network: Option<f64>) {
        let noise = noise(kind);
        if let Some(seen) = by_network {
            let surprise = seen - fitted - self.bias;
            let gain = self.bias_smoother.gain([surprise / (NETWORK_NOISE * noise)].into());
            self.bias += surprise * gain.max(TRUST_IN_MOTION * self.smoother.motion);
            // The search has lost the part, which has moved fast or while it was hidden.
            if self.bias.abs() > 6.0 * noise {
                (fitted, self.bias) = (fitted + self.bias, 0.0);
            }
        }
        let change = fitted + self.bias - self.value;
        let step = (change * self.smoother.gain([change / noise].into())).max(-self.value);
        self.value += step;
        self.speed += (step.clamp(-3.0 * noise, 3.0 * noise) * self.smoother.motion - self.speed) * SPEED_GAIN;
    }
}

/// What noise makes of a joint's opening in one frame, in radians or metres.
fn noise(kind: JointKind) -> f64 {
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
    let changes = (-STEPS..=STEPS).map(|n| step * f64::from(n));
    let reluctance = |change: f64| RELUCTANCE * (MAX_MISS * change / step).powi(2);
    let best = changes.min_by_key(|&change| (cost(change) + reluctance(change)).to_bits()).unwrap_or(0.0);
    let [before, at, after] = [-step, 0.0, step].map(|beside| cost(best + beside));
    let vertex = (before - after) / (2.0 * (before + after - 2.0 * at).max(1e-12));
    joint.opening + best + step * vertex.clamp(-1.0, 1.0)
}
