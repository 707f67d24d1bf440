//! How heavy an object is, and how its joint resists.

use akb_geometry::{Bounds, Random};
use akb_objects::{Joint, MassSource, Model, Part};
use rand::RngExt;

const GRAVITY: f64 = 9.81;
/// The moving parts have at most this share of the mass. The rest lies in the base, as its contents would.
const MOVING_SHARE: f64 = 0.3;
/// A hinge holds this many times its lid's weight: a lid that falls cannot be left ajar.
const HOLD_MARGIN: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    pub mass_kg: f64,
    pub table_friction: f64,
    /// The force that moves the part by its free edge, as a share of the force there that slides the base.
    pub resistance: f64,
}

impl Load {
    pub fn draw(random: &mut Random) -> Self {
        Self {
            mass_kg: 0.1 * 20_f64.powf(random.random()),
            table_friction: random.random_range(0.3..0.8),
            resistance: random.random_range(0.1..0.6),
        }
    }

    /// An object whose file states all its masses keeps them, and the friction of its joints.
    pub(super) fn apply(&self, model: &mut Model, target: usize) {
        let is_weighed = model.parts.iter().all(|part| part.mass_source == MassSource::Stated);
        let mass_kg = if is_weighed { model.mass() } else { self.mass_kg };
        let moving_kg = model.mass() - model.parts[0].physics.mass;
        let scale = (mass_kg / model.mass()).min(MOVING_SHARE * mass_kg / moving_kg);
        let base = model.parts[0].bounds;
        for (index, joint) in model.joints.iter_mut().enumerate() {
            let part = &mut model.parts[joint.child];
            let resistance =
                self.resistance * self.table_friction * mass_kg * GRAVITY * sliding_lever(joint, part, &base);
            let holding_a_kg = HOLD_MARGIN * GRAVITY * weight_lever(joint, part);
            if !is_weighed {
                part.physics = part.physics.with_mass((part.physics.mass * scale).min(resistance / holding_a_kg));
            }
            if !is_weighed || joint.friction == 0.0 {
                let is_driven = joint.mimic.is_some() && index != target;
                joint.friction = if is_driven { 0.0 } else { resistance.max(holding_a_kg * part.physics.mass) };
                joint.damping = 0.1 * resistance;
            }
        }
        let base_kg = mass_kg - (model.mass() - model.parts[0].physics.mass);
        let base = &mut model.parts[0].physics;
        // rapier takes the mean of two surfaces' friction.
        (*base, base.friction) = (base.with_mass(base_kg), self.table_friction);
    }
}

/// The joint's load at which the base starts to slide, for each newton of the table's friction.
///
/// A door is pushed far from the middle of the base, which then spins round at less than the force that would shift it.
fn sliding_lever(joint: &Joint, part: &Part, base: &Bounds) -> f64 {
    let radii = part.bounds.corners().map(|corner| (corner - joint.point).cross(&joint.axis).norm());
    let to_edge = radii.into_iter().fold(0.0, f64::max);
    let off_centre = (to_edge + base.size().x / 2.0) * joint.axis.z;
    if joint.kind.turns() { to_edge / (off_centre / (base.size().xy().norm() / 2.0)).hypot(1.0) } else { 1.0 }
}

/// The most that each newton of the part's weight can push or turn it with.
fn weight_lever(joint: &Joint, part: &Part) -> f64 {
    let radius = (part.center_of_mass - joint.point).cross(&joint.axis).norm();
    if joint.kind.turns() { radius * joint.axis.xy().norm() } else { joint.axis.z.abs() }
}
