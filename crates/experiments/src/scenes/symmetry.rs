//! Different descriptions of one and the same sight.

use std::f64::consts::{FRAC_PI_2, PI};

use akb_geometry::Support;
use akb_objects::{Estimate, Family, JointKind};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};

fn is<F>(truth: &Estimate<F>, families: &[Family]) -> bool {
    families.iter().any(|family| family.name() == truth.category) && truth.joints.len() == 1
}

/// A mirror image of one of these has its halves exchanged.
pub fn is_handed<F>(truth: &Estimate<F>) -> bool {
    is(truth, &[Family::Scissors, Family::Pliers])
}

/// Its joint shows even when it is closed.
pub fn always_shows<F>(truth: &Estimate<F>) -> bool {
    is(truth, &[Family::Bottle, Family::Bucket])
}

/// Gives the base those of its axes that are nearest to `base`, and each other part the axes that follow from that.
pub fn relabel<F>(truth: &mut Estimate<F>, base: &UnitQuaternion<f64>) {
    truth.parts[0].relabel_axes(base);
    for joint in &truth.joints {
        let wanted = joint.motion(joint.opening).rotation * truth.parts[joint.parent].pose.rotation;
        truth.parts[joint.child].relabel_axes(&wanted);
    }
}

/// The truth first, then all that are as true. A foreign object may have its front on any side.
pub fn equals<F: Clone>(truth: &Estimate<F>, is_foreign: bool) -> Vec<Estimate<F>> {
    let variant = |change: fn(&mut Estimate<F>), turn: Vector3<f64>| {
        let mut other = truth.clone();
        change(&mut other);
        let base = other.parts[0].pose.rotation * UnitQuaternion::new(turn);
        relabel(&mut other, &base);
        other
    };
    let exchange: fn(&mut Estimate<F>) = |other| {
        other.parts.swap(0, 1);
        other.joints[0].axis = -other.joints[0].axis;
    };
    let mut all = vec![truth.clone()];
    if is_foreign {
        all.extend((1..4).map(|quarters| variant(|_| (), Vector3::z() * FRAC_PI_2 * f64::from(quarters))));
    } else if is_handed(truth) {
        all.push(variant(exchange, Vector3::zeros()));
    } else if is(truth, &[Family::Book]) {
        all.push(variant(exchange, Vector3::x() * PI));
    } else if is(truth, &[Family::Bucket]) {
        let from_the_other_side: fn(&mut Estimate<F>) = |other| {
            let joint = &mut other.joints[0];
            (joint.axis, joint.opening) = (-joint.axis, PI - joint.opening);
        };
        all.push(variant(from_the_other_side, Vector3::z() * PI));
    }
    all
}

/// The one description that the network is taught, chosen by what can be seen.
pub fn canonical(truth: Estimate<Support>, is_foreign: bool) -> Estimate<Support> {
    let is_past_upright = !is_foreign && is(&truth, &[Family::Bucket]) && truth.joints[0].opening > FRAC_PI_2;
    let mut truth = if is_past_upright { equals(&truth, false).remove(1) } else { truth };
    if has_no_front(&truth) {
        let base = &mut truth.parts[0].pose.rotation;
        *base *= UnitQuaternion::new(Vector3::z() * (-FRAC_PI_2 - base.euler_angles().2));
    }
    for index in 0..truth.joints.len() {
        if truth.is_round(&truth.joints[index]) {
            let joint = &mut truth.joints[index];
            (joint.opening, truth.parts[joint.child].pose.rotation) = (0.0, truth.parts[joint.parent].pose.rotation);
        }
    }
    truth
}

/// It looks the same from all sides, as a bottle does.
pub fn has_no_front<F>(truth: &Estimate<F>) -> bool {
    let base = &truth.parts[0];
    let is_cap = |joint| truth.is_round(joint) && (base.pose.inverse_transform_vector(&joint.axis)).z.abs() > 0.99;
    truth.joints.iter().all(is_cap) && base.size.xy().min() > 0.75 * base.size.xy().max()
}

/// Reverses x.
pub fn mirror<F>(truth: &mut Estimate<F>) {
    for part in &mut truth.parts {
        // The mirror image of the rotation, and a half turn so that the part's y is reversed in place of its x.
        let q = part.pose.rotation;
        let half_turn = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), PI);
        part.pose.rotation = UnitQuaternion::new_unchecked(Quaternion::new(q.w, q.i, -q.j, -q.k)) * half_turn;
        part.pose.translation.x *= -1.0;
    }
    for joint in &mut truth.joints {
        joint.point.x *= -1.0;
        joint.axis.as_mut_unchecked().x *= -1.0;
        // A screw stays right-handed.
        if joint.kind == JointKind::Revolute {
            joint.axis = -joint.axis;
        }
    }
}
