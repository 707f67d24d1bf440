//! An articulated object that stands free on the table.

use akb_objects::{JointKind, Model};
use nalgebra::Isometry3;
use rapier3d::prelude::*;

use crate::camera::ColoredSolid;
use crate::physics::{Articulations, Dof, collider, joint, moving_body, pose_of, to_rapier};

pub(crate) struct Object {
    pub model: Model,
    /// One for each part. With the joints at zero they all have the root's frame.
    pub bodies: Vec<RigidBodyHandle>,
    joints: Vec<Dof>,
}

impl Object {
    pub fn insert(world: &mut PhysicsWorld, model: &Model, pose: &Isometry3<f64>, openings: &[f64]) -> Self {
        let mut bodies = Vec::new();
        for part in &model.parts {
            let body = world.insert_body(moving_body().pose(akb_arm::collision_pose(pose)));
            let colliders: Vec<_> = part.solids.iter().map(|solid| collider(solid).build()).collect();
            let density = part.physics.mass as f32 / colliders.iter().map(Collider::volume).sum::<f32>();
            for mut collider in colliders {
                collider.set_density(density);
                collider.set_friction(part.physics.friction as f32);
                world.insert_collider(collider, Some(body));
            }
            bodies.push(body);
        }
        let mut joints = Vec::new();
        for (description, &opening) in model.joints.iter().zip(openings) {
            let (locked, free) = match description.kind {
                JointKind::Prismatic => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX),
                _ => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX),
            };
            let builder =
                joint(locked, Pose::IDENTITY, to_rapier(&description.point.coords), to_rapier(&description.axis))
                    .limits(free, description.limits.map(|limit| limit as f32));
            let dof = world.join(bodies[description.parent], bodies[description.child], builder);
            world.joint_mut(dof).apply_displacement(&[opening as f32]);
            world.finish_tree(dof);
            joints.push(dof);
        }
        for (description, &dof) in model.joints.iter().zip(&joints) {
            let (tree, slot) = world.slot(dof);
            tree.frictions_mut()[slot] = description.friction as f32;
            tree.damping_mut()[slot] = description.damping as f32;
        }
        Self { model: model.clone(), bodies, joints }
    }

    pub fn pose(&self, world: &PhysicsWorld) -> Isometry3<f64> {
        pose_of(&world.bodies[self.bodies[0]])
    }

    pub fn opening(&self, world: &PhysicsWorld, joint: usize) -> f64 {
        world.position_and_velocity(self.joints[joint]).0
    }

    pub fn solids(&self, world: &PhysicsWorld) -> Vec<ColoredSolid> {
        let motions: Vec<_> = self.bodies.iter().map(|&body| pose_of(&world.bodies[body])).collect();
        ColoredSolid::of_model(&self.model, &motions).collect()
    }
}
