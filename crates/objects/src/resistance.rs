//! The friction and damping of joints whose own are not known.

use crate::{Joint, Part};

/// Friction and damping, as shares of a load's weight. A hinge then stays where it is put.
const HINGE_RESISTANCE: [f64; 2] = [1.3, 0.05];
const SLIDE_RESISTANCE: [f64; 2] = [0.25, 0.3];

/// Gives each joint those that suit what it carries.
pub fn assume_resistances(joints: &mut [Joint], parts: &[Part]) {
    let mut loads: Vec<_> = parts.iter().map(Part::mass_moments).collect();
    for joint in joints.iter_mut().rev() {
        let load = loads[joint.child];
        let lever =
            (load.center() - joint.point).cross(&joint.axis).norm().max(0.1 * parts[joint.child].bounds.size().max());
        let shares = if joint.kind.turns() { HINGE_RESISTANCE.map(|share| share * lever) } else { SLIDE_RESISTANCE };
        [joint.friction, joint.damping] = shares.map(|share| share * 9.81 * load.volume);
        loads[joint.parent] = loads[joint.parent] + load;
    }
}
