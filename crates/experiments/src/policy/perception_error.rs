//! Estimates that are wrong in the ways that perception's are, without the cost of running it.

use akb_geometry::{Base, Random, Transform};
use akb_objects::Estimate;
use nalgebra::{Isometry3, Translation3, UnitQuaternion, Vector3};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

/// The root mean square of each error: of the whole object's pose, the joint's place, its opening, and the parts' sizes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerceptionError {
    pub angle_deg: f64,
    pub distance_m: f64,
}

impl PerceptionError {
    pub fn disturb(&self, truth: &Estimate<Base>, random: &mut Random) -> Estimate<Base> {
        let angle_rad = self.angle_deg.to_radians();
        let mut vector = |length: f64| Vector3::from_fn(|_, _| random.sample(StandardNormal)) * length / 3_f64.sqrt();
        let centre = truth.parts[0].pose.translation.vector.into();
        let turn = Isometry3::rotation_wrt_point(UnitQuaternion::from_scaled_axis(vector(angle_rad)), centre);
        let mut estimate = truth.transformed(&Transform::new(Translation3::from(vector(self.distance_m)) * turn));
        for part in &mut estimate.parts {
            part.size = (part.size + vector(self.distance_m)).abs();
        }
        for joint in &mut estimate.joints {
            joint.point += vector(self.distance_m);
            let error = vector(if joint.kind.turns() { angle_rad } else { self.distance_m }).sum();
            joint.opening += error;
            estimate.parts[joint.child].pose = joint.motion(error) * estimate.parts[joint.child].pose;
        }
        estimate
    }
}
