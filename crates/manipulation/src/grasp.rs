//! A pinch on a part.

use akb_objects::{JointEstimate, Material};
use nalgebra::Isometry3;

use crate::Target;
use crate::track::Track;

/// The pads' friction carries this many times the whole object's weight. It takes that to turn a stiff hinge by the
/// wrist, where a pull alone would tip the object over.
const GRIP_MARGIN: f64 = 4.0;
const GRIP_FORCE_N: [f64; 2] = [24.0, 45.0];
const UNKNOWN_MASS_KG: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Grasp {
    /// With the opening that the part has once it is held.
    pub joint: JointEstimate,
    pub tool: Isometry3<f64>,
    /// Of what is between the fingers.
    pub thickness_m: f64,
    pub open_width_m: f64,
    /// On an edge, a finger is behind the part, and needs this opening to get out again. `None` on a handle.
    pub least_opening: Option<f64>,
    /// These two are as predicted: the whole object's mass, and the part's friction.
    pub mass_kg: f64,
    pub friction: f64,
}

impl Grasp {
    /// On a handle, with the tool yet to be placed.
    pub(crate) fn new(target: &Target, thickness_m: f64, open_width_m: f64) -> Self {
        let (joint, physics) = (target.joint().clone(), &target.object.physics);
        let usable = |value: f64, otherwise| if value.is_finite() && value > 0.0 { value } else { otherwise };
        Self {
            mass_kg: usable(physics.iter().map(|part| part.mass).sum(), UNKNOWN_MASS_KG),
            friction: usable(physics.get(joint.child).map_or(0.0, |part| part.friction), Material::UNKNOWN.friction),
            joint,
            tool: Isometry3::identity(),
            thickness_m,
            open_width_m,
            least_opening: None,
        }
    }

    pub fn force_n(&self) -> f64 {
        (GRIP_MARGIN * self.mass_kg * 9.81 / (2.0 * self.friction)).clamp(GRIP_FORCE_N[0], GRIP_FORCE_N[1])
    }

    /// The way that the hand goes to bring the joint to `opening`, and how far along it the hand holds on.
    pub(crate) fn track_to(&self, opening: f64) -> (Track, f64) {
        let track = Track::new(self.joint.clone(), self.tool, opening > self.joint.opening);
        let held_until = opening.max(self.least_opening.unwrap_or(0.0).min(self.joint.opening));
        let travel_m = track.travel_at(held_until);
        (track, travel_m)
    }
}
