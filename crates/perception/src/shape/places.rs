//! Where the decoder is asked, and the distances that it answers with.

use std::f32::consts::PI;

use akb_geometry::{Camera, Solid};
use akb_objects::{Estimate, PartEstimate};
use nalgebra::{Point3, Vector3};

use super::squash;
use super::view::closed_boxes;

pub const PLACE_WIDTH: usize = 32;
/// The distance that the decoder gives as a half, in metres.
const HALF_WAY: f64 = 0.006;

/// Describes points in the frame of one part's corrected box.
pub struct Places {
    half: Vector3<f64>,
    /// Where the other parts are when all joints are closed: a case is hollow where its drawers go.
    others: Vec<Solid>,
}

impl Places {
    pub fn new(estimate: &Estimate<Camera>, index: usize, corrected: &PartEstimate) -> Self {
        let to_corrected = corrected.pose.inverse() * estimate.parts[index].pose;
        let others = closed_boxes(estimate, index).iter().map(|solid| solid.moved(&to_corrected)).collect();
        Self { half: corrected.size / 2.0, others }
    }

    pub fn describe(&self, at: &Point3<f64>, values: &mut Vec<f32>) {
        let shares = at.coords.component_div(&self.half).map(|share| share.clamp(-1.5, 1.5));
        let beyond = beyond_faces(at, &self.half);
        values.extend(beyond.iter().flat_map(|&beyond| [2.0 * squash(beyond, 0.003), 2.0 * squash(beyond, 0.02)]));
        for share in shares.iter().map(|&share| share as f32) {
            let (sin, cos) = (PI * share).sin_cos();
            values.extend([share, sin, cos, 2.0 * sin * cos, cos * cos - sin * sin]);
        }
        // Much is round about the upright.
        let radius = at.xy().coords.component_div(&self.half.xy()).norm();
        let outside_box = beyond.into_iter().fold(f64::MIN, f64::max);
        let other = self.others.iter().map(|solid| solid.distance(at)).fold(1.0, f64::min);
        values.extend([
            2.0 * radius.min(2.0) as f32 - 1.5,
            2.0 * squash((radius - 1.0) * self.half.xy().min(), 0.005),
            2.0 * squash(outside_box, 0.003),
            2.0 * squash(other, 0.005),
            2.0 * squash(other, 0.03),
        ]);
    }
}

/// How far a point lies outside each face of a box about the origin, in metres.
pub(super) fn beyond_faces(at: &Point3<f64>, half: &Vector3<f64>) -> [f64; 6] {
    std::array::from_fn(|face| [-1.0, 1.0][face % 2] * at[face / 2] - half[face / 2])
}

/// What the decoder should answer for a signed distance in metres.
pub fn squashed_distance(distance: f64) -> f32 {
    squash(distance, HALF_WAY)
}

pub(super) fn distance_of(answer: f32) -> f32 {
    HALF_WAY as f32 * answer / (1.0 - answer.abs()).max(0.05)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_comes_back_from_its_answer() {
        for distance in [-0.02, -0.001, 0.0, 0.0004, 0.05] {
            assert!((f64::from(distance_of(squashed_distance(distance))) - distance).abs() < 1e-6);
        }
    }
}
