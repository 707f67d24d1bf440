//! Whether the arm's body touches anything.

use akb_geometry::{Solid, collision_shape};

use crate::{Joints, Panda};

impl Panda {
    /// The distance from `obstacles` to the body, leaving out its first `skipped_links`; zero if they touch.
    pub fn clearance_m(&self, joints: &Joints, gripper_width_m: f64, skipped_links: usize, obstacles: &[Solid]) -> f64 {
        distance_m(self.solids(joints, gripper_width_m, skipped_links), obstacles)
    }
}

/// The least between any of the `solids` and any of the `obstacles`.
pub(crate) fn distance_m(solids: impl IntoIterator<Item = Solid>, obstacles: &[Solid]) -> f64 {
    let obstacles: Vec<_> = obstacles.iter().map(collision_shape).collect();
    let mut nearest = f32::INFINITY;
    for (pose, shape) in solids.into_iter().map(|solid| collision_shape(&solid)) {
        for (other_pose, other) in &obstacles {
            // Every pair of convex shapes is supported; were one not, it would count as touching.
            let found = parry3d::query::distance(&pose, &*shape, other_pose, &**other);
            nearest = nearest.min(found.map_or(0.0, |found| found.distance));
        }
    }
    nearest.into()
}
