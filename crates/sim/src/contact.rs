//! The force and torque that contacts put on the robot.

use nalgebra::{Isometry3, Vector3};
use rapier3d::prelude::*;

use crate::physics::{from_rapier, to_rapier};

/// A real arm's estimate is smoothed too. Without it, each touch of these stiff contacts would be a spike.
const SMOOTHING_S: f64 = 0.03;

#[derive(Default)]
pub(crate) struct WrenchSensor([Vector3<f64>; 2]);

impl WrenchSensor {
    /// The force, and the torque about `tool`, after one more step.
    pub fn read(
        &mut self,
        world: &PhysicsWorld,
        is_robot: impl Fn(RigidBodyHandle) -> bool,
        tool: &Isometry3<f64>,
    ) -> [Vector3<f64>; 2] {
        let parameters = &world.integration_parameters;
        let is_robots = |collider: ColliderHandle| world.colliders[collider].parent().is_some_and(&is_robot);
        let (mut impulse, mut moment) = (Vector::ZERO, Vector::ZERO);
        for pair in world.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let sign = f32::from(is_robots(pair.collider1)) - f32::from(is_robots(pair.collider2));
            for manifold in pair.solver_manifolds() {
                // The points that the solver was not given keep impulses from earlier steps.
                for contact in &manifold.data.solver_contacts {
                    let point = &manifold.points[contact.contact_indices()[0] as usize];
                    // Friction is kept as a vector only for the last substep, so the normal part is taken there too.
                    let data = &point.data;
                    let push = (data.warmstart_tangent_world - manifold.data.normal * data.warmstart_impulse) * sign;
                    let place = world.colliders[pair.collider1].position().transform_point(point.local_p1);
                    impulse += push;
                    moment += (place - to_rapier(&tool.translation.vector)).cross(push);
                }
            }
        }
        let (step_s, substeps) = (f64::from(parameters.dt), parameters.num_solver_iterations as f64);
        for (smoothed, now) in self.0.iter_mut().zip([impulse, moment]) {
            *smoothed += (from_rapier(now) * substeps / step_s - *smoothed) * step_s / (step_s + SMOOTHING_S);
        }
        self.0
    }
}
