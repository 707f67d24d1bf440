//! Whether the arm's body touches anything.

use akb_geometry::{Shape, Solid};
use nalgebra::Isometry3;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;

use crate::{Joints, Panda};

/// A pose as parry and rapier take it.
pub fn collision_pose(pose: &Isometry3<f64>) -> Pose {
    let pose = pose.cast::<f32>();
    Pose::from_parts(Vector::from_array(pose.translation.into()), Rotation::from_array(pose.rotation.coords.into()))
}

/// A solid as parry and rapier take it. An ellipsoid becomes the ball around it.
pub fn collision_shape(solid: &Solid) -> (Pose, SharedShape) {
    let pose = collision_pose(&solid.pose);
    match solid.shape {
        Shape::Cuboid { half_extents } => {
            let [x, y, z] = half_extents.cast::<f32>().into();
            (pose, SharedShape::cuboid(x, y, z))
        }
        Shape::Cylinder { radius, half_length } => {
            let y_to_z = Pose::from_rotation(Rotation::from_rotation_x(std::f32::consts::FRAC_PI_2));
            (pose * y_to_z, SharedShape::cylinder(half_length as f32, radius as f32))
        }
        Shape::Ellipsoid { radii } => (pose, SharedShape::ball(radii.max() as f32)),
    }
}

impl Panda {
    /// The distance from `obstacles` to the body, leaving out its first `skipped_links`; zero if they touch.
    pub fn clearance_m(&self, joints: &Joints, gripper_width_m: f64, skipped_links: usize, obstacles: &[Solid]) -> f64 {
        let obstacles: Vec<_> = obstacles.iter().map(collision_shape).collect();
        let mut nearest = f32::INFINITY;
        for (link, link_pose) in self.links.iter().zip(self.link_poses(joints, gripper_width_m)).skip(skipped_links) {
            for (solid, _) in &link.solids {
                let (pose, shape) = collision_shape(&solid.moved(&link_pose));
                for (other_pose, other) in &obstacles {
                    // Every pair of convex shapes is supported; were one not, it would count as touching.
                    let found = parry3d::query::distance(&pose, &*shape, other_pose, &**other);
                    nearest = nearest.min(found.map_or(0.0, |found| found.distance));
                }
            }
        }
        nearest.into()
    }
}
