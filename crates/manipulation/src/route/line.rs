//! A straight move of the tool, paced so that the controller keeps to the line.

use akb_arm::controller::{ROTATION, TRANSLATION, towards};
use akb_arm::{ArmState, pose_error};
use nalgebra::Isometry3;

/// The share of the controller's top speeds that is used.
const PACE: f64 = 0.9;
const ARRIVED_M: f64 = 0.006;
const ARRIVED_RAD: f64 = 0.04;
/// Friction and a wrong payload keep a compliant arm short of its target. Once it has stood for this long, it may be
/// this many times further off.
const SETTLED_S: f64 = 0.7;
const SETTLED_TOLERANCE: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub from: Isometry3<f64>,
    pub to: Isometry3<f64>,
}

impl Line {
    pub fn duration_s(&self) -> f64 {
        let (translation, rotation) = pose_error(&self.from, &self.to);
        (translation.amax() / TRANSLATION.speed).max(rotation.amax() / ROTATION.speed) / PACE
    }

    /// `share` runs from 0 to 1.
    pub fn pose_at(&self, share: f64) -> Isometry3<f64> {
        let (translation, rotation) = pose_error(&self.from, &self.to);
        towards(&self.from, &self.to, translation.norm() * share, rotation.norm() * share)
    }

    pub fn pose_after(&self, elapsed_s: f64) -> Isometry3<f64> {
        self.pose_at((elapsed_s / self.duration_s()).min(1.0))
    }

    pub fn has_arrived(&self, state: &ArmState, still_s: f64) -> bool {
        misfit(&state.tool, &self.to) < if still_s > SETTLED_S { SETTLED_TOLERANCE } else { 1.0 }
    }
}

/// So near that getting from one to the other is no headway.
pub(crate) fn is_near(from: &Isometry3<f64>, to: &Isometry3<f64>) -> bool {
    misfit(from, to) < 0.3
}

/// As a multiple of what counts as having arrived.
fn misfit(from: &Isometry3<f64>, to: &Isometry3<f64>) -> f64 {
    let (translation, rotation) = pose_error(from, to);
    (translation.norm() / ARRIVED_M).max(rotation.norm() / ARRIVED_RAD)
}
