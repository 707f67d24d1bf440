//! A straight move of the tool, paced so that the controller keeps to the line.

use akb_arm::controller::{ROTATION, TRANSLATION, towards};
use akb_arm::{ArmState, pose_error};
use nalgebra::Isometry3;

/// The share of the controller's top speeds that is used.
const PACE: f64 = 0.9;
const ARRIVED_M: f64 = 0.006;
const ARRIVED_RAD: f64 = 0.04;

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

    pub fn has_arrived(&self, state: &ArmState) -> bool {
        let (translation, rotation) = pose_error(&state.tool, &self.to);
        translation.norm() < ARRIVED_M && rotation.norm() < ARRIVED_RAD
    }
}
