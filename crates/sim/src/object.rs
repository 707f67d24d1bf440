//! An articulated object in the physics world.

use akb_geometry::collision_pose;
use akb_objects::{Joint, JointKind, Model, Part};
use nalgebra::{Isometry3, Matrix3};
use rapier3d::prelude::*;

use crate::camera::ColoredSolid;
use crate::physics::{Articulations, Dof, collider, joint, moving_body, pose_of, to_rapier};

/// A link with less than this, in kg and kg m², makes the equations of motion singular in single precision.
const LEAST_MASS: f64 = 1e-4;
const LEAST_MOMENT: f64 = 1e-9;
/// Per second, for a joint whose file gives none. No real joint swings for ever, and a light one that does gains energy.
const UNSTATED_DAMPING: f64 = 10.0;

/// As felt at a part's free edge.
const ROTOR_KG: f64 = 0.3;

pub(crate) struct Object {
    pub model: Model,
    /// One for each part. With the joints at zero they all have the root's frame.
    pub bodies: Vec<RigidBodyHandle>,
    pub joints: Vec<Dof>,
}

impl Object {
    /// The parts must be convex. A root that is `clamped` cannot move.
    pub fn insert(
        world: &mut PhysicsWorld,
        model: &Model,
        pose: &Isometry3<f64>,
        positions: &[f64],
        clamped: bool,
    ) -> Self {
        let mut bodies = Vec::new();
        for part in &model.parts {
            let body = if clamped && bodies.is_empty() { RigidBodyBuilder::fixed() } else { moving_body() };
            let body =
                world.insert_body(body.pose(collision_pose(pose)).additional_mass_properties(mass_properties(part)));
            for piece in part.colliding_pieces() {
                world.insert_collider(
                    collider(&piece.solid).density(0.0).friction(part.physics.friction as f32),
                    Some(body),
                );
            }
            bodies.push(body);
        }
        let mut joints = Vec::new();
        for (description, position) in model.joints.iter().zip(model.with_mimics(positions)) {
            let dof = world.join(bodies[description.parent], bodies[description.child], builder(description));
            let advance = description.thread.iter().map(|thread| thread.lead * position);
            let displacement: Vec<_> = advance.chain([position]).map(|value| value as f32).collect();
            world.joint_mut(dof).apply_displacement(&displacement);
            world.finish_tree(dof);
            joints.push(dof);
        }
        let object = Self { model: model.clone(), bodies, joints };
        (0..model.joints.len()).for_each(|joint| object.constrain(world, joint));
        object
    }

    /// Adds friction, a screw's thread and a mimic's tie to its leader.
    fn constrain(&self, world: &mut PhysicsWorld, index: usize) {
        let description = &self.model.joints[index];
        if description.kind == JointKind::Fixed {
            return;
        }
        // The link, the place among its degrees of freedom, and the axis. A screw's advance comes before its turn.
        let mut coordinate = |index: usize| {
            let dof = self.joints[index];
            (world.tree(dof).1, usize::from(self.model.joints[index].thread.is_some()), dof.axis as usize)
        };
        let own = coordinate(index);
        let thread = description.thread.as_ref().map(|thread| (own, (own.0, 0, 0), thread.lead, 0.0));
        let mimic = description.mimic.map(|mimic| (coordinate(mimic.leader), own, mimic.multiplier, mimic.offset));
        let child = &self.model.parts[description.child];
        let lever = (child.center_of_mass - description.point).cross(&description.axis);
        let moment = child.physics.mass * lever.norm_squared()
            + description.axis.dot(&(child.physics.inertia_matrix() * *description.axis));
        let inertia = if description.kind.turns() { moment } else { child.physics.mass };
        let (tree, slot) = world.slot(self.joints[index]);
        tree.frictions_mut()[slot + own.1] = description.friction as f32;
        tree.damping_mut()[slot + own.1] =
            if description.damping > 0.0 { description.damping } else { UNSTATED_DAMPING * inertia } as f32;
        for ((link1, dof1, axis1), (link2, dof2, axis2), ratio, offset) in thread.into_iter().chain(mimic) {
            let (coeff, offset) = (ratio as f32, offset as f32);
            tree.add_dof_coupling(MultibodyDofCoupling { link1, dof1, axis1, link2, dof2, axis2, coeff, offset });
        }
    }

    /// The solver does not converge on a sheet of a few grams between two heavy fingers: it creeps, or sinks in. So
    /// each joint gets the inertia of a rotor, which weighs nothing and takes under 0.1 N at the arm's accelerations.
    pub fn steady_for_pinching(&self, world: &mut PhysicsWorld) {
        for (description, &dof) in self.model.joints.iter().zip(&self.joints).filter(|(joint, _)| joint.is_free()) {
            let reach_m = 2.0
                * (self.model.parts[description.child].bounds.center() - description.point)
                    .cross(&description.axis)
                    .norm();
            let (tree, slot) = world.slot(dof);
            tree.armature_mut()[slot] =
                (ROTOR_KG * if description.kind == JointKind::Revolute { reach_m.powi(2) } else { 1.0 }) as f32;
        }
    }

    pub fn pose(&self, world: &PhysicsWorld) -> Isometry3<f64> {
        pose_of(&world.bodies[self.bodies[0]])
    }

    pub fn opening(&self, world: &PhysicsWorld, joint: usize) -> f64 {
        world.position_and_velocity(self.joints[joint]).0
    }

    pub fn part_poses(&self, world: &PhysicsWorld) -> Vec<Isometry3<f64>> {
        self.bodies.iter().map(|&body| pose_of(&world.bodies[body])).collect()
    }

    pub fn solids(&self, world: &PhysicsWorld) -> Vec<ColoredSolid> {
        ColoredSolid::of_model(&self.model, &self.part_poses(world)).collect()
    }
}

fn mass_properties(part: &Part) -> MassProperties {
    let inertia = part.physics.inertia_matrix() + Matrix3::identity() * LEAST_MOMENT;
    let (center, mass) = (to_rapier(&part.center_of_mass.coords), part.physics.mass.max(LEAST_MASS));
    let principal = inertia.symmetric_eigen();
    let axes = principal.eigenvectors * principal.eigenvectors.determinant().signum();
    let axes = Isometry3::from_parts(Default::default(), nalgebra::Rotation3::from_matrix_unchecked(axes).into());
    MassProperties::with_principal_inertia_frame(
        center,
        mass as f32,
        to_rapier(&principal.eigenvalues),
        collision_pose(&axes).rotation,
    )
}

fn builder(description: &Joint) -> GenericJointBuilder {
    let (free, axis) = match description.kind {
        JointKind::Fixed => (JointAxesMask::empty(), JointAxis::LinX),
        JointKind::Prismatic => (JointAxesMask::LIN_X, JointAxis::LinX),
        JointKind::Revolute => (JointAxesMask::ANG_X, JointAxis::AngX),
        JointKind::Screw => (JointAxesMask::LIN_X | JointAxesMask::ANG_X, JointAxis::AngX),
    };
    let builder = joint(!free, Pose::IDENTITY, to_rapier(&description.point.coords), to_rapier(&description.axis));
    // A mimic's limits would fight its leader.
    let is_limited = description.is_free() && !description.is_continuous();
    if is_limited { builder.limits(axis, description.limits.map(|limit| limit as f32)) } else { builder }
}
