//! What a close look changes in an estimate's boxes and joints.

use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, JointKind, PartEstimate};
use nalgebra::{Point3, UnitQuaternion, Vector3};

pub const CORRECTION_WIDTH: usize = 13;
/// The typical error of an angle, in radians.
const TURN_UNIT: f64 = 0.03;
const THINNEST: f64 = 0.002;
/// How much a hinge's own place counts, beside the place to which it must bring the closed part.
const HINGE_WEIGHT: f64 = 0.3;

/// Of one part. Lengths are in metres, along its estimated axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Correction {
    /// The moves of its lower and its upper faces.
    faces: [Vector3<f64>; 2],
    /// Of the base, about its upright, and of a part on a hinge, about that.
    turn: f64,
    hinge: Vector3<f64>,
    /// Of its centre when its joint is closed, from its parent's centre and along its parent's axes.
    closed: Vector3<f64>,
}

impl Correction {
    /// From `estimate` to `wanted`, which has the same parts and joints.
    pub fn between(estimate: &Estimate<Camera>, wanted: &Estimate<Camera>, index: usize) -> Self {
        let (from, to) = (&estimate.parts[index], &wanted.parts[index]);
        let (motion, growth) = (from.pose.inverse() * to.pose, (to.size - from.size) / 2.0);
        let faces = [motion.translation.vector - growth, motion.translation.vector + growth];
        let Some((old, new)) = estimate.joint_of(index).zip(wanted.joint_of(index)) else {
            return Self { faces, turn: motion.rotation.scaled_axis().z, ..Self::default() };
        };
        let closed = closed_center(wanted, new) - closed_center(estimate, old);
        if !swings(estimate, old) {
            return Self { faces, closed, ..Self::default() };
        }
        let shift = new.point - old.point;
        let hinge = from.pose.inverse_transform_vector(&(shift - old.axis.scale(old.axis.dot(&shift))));
        Self { faces, turn: new.opening - old.opening, hinge, closed }
    }

    /// As the network gives it: each value in units of its typical error.
    pub fn encode(&self, part: &PartEstimate) -> [f32; CORRECTION_WIDTH] {
        let lengths = [self.faces[0], self.faces[1], self.hinge, self.closed].map(|length| length / unit(part));
        std::array::from_fn(|n| lengths.get(n / 3).map_or(self.turn / TURN_UNIT, |length| length[n % 3]) as f32)
    }

    pub fn decode(values: &[f32], part: &PartEstimate) -> Self {
        let length = |n: usize| Vector3::from_column_slice(&values[3 * n..3 * n + 3]).cast() * unit(part);
        let turn = f64::from(values[12]) * TURN_UNIT;
        Self { faces: [length(0), length(1)], hinge: length(2), closed: length(3), turn }
    }
}

/// With one correction for each part. Its parts can still move only about their joints.
pub fn corrected(estimate: &Estimate<Camera>, corrections: &[Correction]) -> Estimate<Camera> {
    let mut result = estimate.clone();
    for (part, Correction { faces: [low, high], .. }) in result.parts.iter_mut().zip(corrections) {
        part.pose.translation.vector += part.pose.rotation * (low + high) / 2.0;
        part.size = (part.size + high - low).map(|side| side.max(THINNEST));
    }
    result.parts[0].pose.rotation *= UnitQuaternion::new(Vector3::z() * corrections[0].turn);
    for (index, old) in estimate.joints.iter().enumerate() {
        let (correction, parent) = (&corrections[old.child], result.parts[old.parent].pose);
        let carried = parent.rotation * estimate.parts[old.parent].pose.rotation.inverse();
        let center = Point3::from(result.parts[old.child].pose.translation.vector);
        let closed = parent * Point3::from(closed_center(estimate, old) + correction.closed);
        let mut joint = JointEstimate { axis: carried * old.axis, point: center, ..old.clone() };
        let mut turn = carried;
        if swings(estimate, old) {
            joint.opening = (old.opening + correction.turn).max(0.0);
            joint.point = old.point + estimate.parts[old.child].pose * correction.hinge;
            joint.point += hinge_shift(&joint, &center, &closed);
            turn = joint.motion(joint.opening - old.opening).rotation * carried;
        } else if joint.kind == JointKind::Prismatic {
            joint.opening = joint.axis.dot(&(center - closed)).max(0.0);
            joint.point = joint.motion(-joint.opening) * center;
        }
        result.parts[old.child].pose.rotation = turn * estimate.parts[old.child].pose.rotation;
        result.joints[index] = joint;
    }
    result
}

/// The move of a hinge that brings a part's `center` to where it should be when `closed`. A hinge that is barely
/// open would have to move far for that, so its own place counts too.
fn hinge_shift(joint: &JointEstimate, center: &Point3<f64>, closed: &Point3<f64>) -> Vector3<f64> {
    let closing = joint.motion(-joint.opening);
    let miss = closed - closing * center;
    (miss - closing.inverse_transform_vector(&miss)) / (2.0 - 2.0 * joint.opening.cos() + HINGE_WEIGHT)
}

fn closed_center(estimate: &Estimate<Camera>, joint: &JointEstimate) -> Vector3<f64> {
    let center = joint.motion(-joint.opening) * Point3::from(estimate.parts[joint.child].pose.translation.vector);
    estimate.parts[joint.parent].pose.inverse_transform_point(&center).coords
}

fn swings(estimate: &Estimate<Camera>, joint: &JointEstimate) -> bool {
    joint.kind == JointKind::Revolute && !estimate.is_round(joint)
}

/// The typical error of a length.
fn unit(part: &PartEstimate) -> f64 {
    0.002 + 0.01 * part.size.norm()
}

#[cfg(test)]
mod tests {
    use akb_geometry::{Transform, seeded};
    use akb_objects::{Family, generate};
    use nalgebra::Isometry3;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_right_corrections_turn_a_wrong_estimate_into_the_true_one() {
        let mut random = seeded(0, 0);
        let families = [Family::Box, Family::Drawer, Family::Cabinet, Family::Stand];
        for (family, number) in families.into_iter().flat_map(|family| (0..10).map(move |number| (family, number))) {
            let mut model = generate(family, number, &family.variety());
            model.merge_rigid_parts();
            let mut seen = |share: f64| {
                model.scale(random.random_range(0.95..1.05));
                let place = Vector3::from_fn(|_, _| random.random_range(0.5..0.51));
                let pose = Isometry3::new(place, Vector3::z() * random.random_range(1.0..1.05));
                Estimate::<Camera>::from_model(&model, &Transform::new(pose), &model.opened(share))
            };
            let (estimate, truth) = (seen(0.5), seen(0.53));
            let through_network =
                |(index, part)| Correction::decode(&Correction::between(&estimate, &truth, index).encode(part), part);
            let result =
                corrected(&estimate, &estimate.parts.iter().enumerate().map(through_network).collect::<Vec<_>>());
            let [found, wanted] = [&result, &truth].map(Estimate::closing_motions);
            for (index, (part, true_part)) in result.parts.iter().zip(&truth.parts).enumerate() {
                assert!((part.pose.to_matrix() - true_part.pose.to_matrix()).norm() < 1e-5, "{family:?} {number}");
                assert!((part.size - true_part.size).norm() < 1e-5);
                // A hinge moves across its old axis, so a turn of the base leaves an error of second order.
                assert!((found[index].to_matrix() - wanted[index].to_matrix()).norm() < 2e-4, "{family:?} {number}");
            }
        }
    }
}
