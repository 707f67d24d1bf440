//! rapier, set up for a hand that pinches light, thin parts.

use akb_geometry::{Solid, collision_shape};
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use rapier3d::prelude::*;

use crate::hull::Hull;

/// One step of the physics, and of the arm's controller.
pub const STEP_S: f64 = 0.01;

/// Of the solver, in each substep. With fewer than the second, a lid that is pinched across its rim turns in the fingers.
pub(crate) const PASSES: usize = 4;
pub(crate) const PINCHING_PASSES: usize = 20;

pub(crate) fn empty_world() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, 0.0, -9.81);
    let parameters = &mut world.integration_parameters;
    // A contact's stiffness grows with the lighter body's mass: by default a finger would sink through a cardboard lid.
    parameters.contact_softness = SpringCoefficients { natural_frequency: 300.0, damping_ratio: 10.0 };
    parameters.static_contact_softness = parameters.contact_softness;
    parameters.normalized_prediction_distance = 0.004;
    parameters.normalized_max_corrective_velocity = 0.1;
    // With fewer passes, or with friction left out of one, a pinched sheet chatters and creeps through the fingers.
    parameters.num_internal_pgs_iterations = PASSES;
    parameters.num_internal_stabilization_iterations = 2;
    parameters.friction_in_bias_pass = true;
    // A recycled contact keeps its points for further than a finger travels.
    parameters.contact_recycling = false;
    world
}

pub(crate) fn set_step(world: &mut PhysicsWorld, step_s: f64) {
    const LONGEST_SUBSTEP_S: f64 = 0.0025;
    world.integration_parameters.dt = step_s as f32;
    world.integration_parameters.num_solver_iterations = (step_s / LONGEST_SUBSTEP_S).ceil() as usize;
}

/// A body that never sleeps: everything here moves slowly enough to doze off.
pub(crate) fn moving_body() -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().can_sleep(false)
}

pub(crate) fn collider(solid: &Solid) -> ColliderBuilder {
    let (pose, shape) = collision_shape(solid);
    let shape = shape.as_convex_polyhedron().map(|hull| SharedShape::new(Hull(hull.clone()))).unwrap_or(shape);
    ColliderBuilder::new(shape).position(pose)
}

/// A joint that is free along or about `axis` of the child's frame, which is at `origin` in the parent.
pub(crate) fn joint(locked: JointAxesMask, origin: Pose, anchor: Vector, axis: Vector) -> GenericJointBuilder {
    // rapier's free axis is the joint frame's x.
    let frame = Pose::from_parts(anchor, GenericJoint::complete_ang_frame(axis));
    GenericJointBuilder::new(locked).local_frame1(origin * frame).local_frame2(frame)
}

/// Joints of bodies that this crate has just made, and never removes, so that look-ups cannot fail.
pub(crate) trait Articulations {
    fn join(&mut self, parent: RigidBodyHandle, child: RigidBodyHandle, joint: GenericJointBuilder) -> Dof;
    /// The tree that holds the joint, and the joint's link in it.
    fn tree(&mut self, dof: Dof) -> (&mut Multibody, usize);
    fn position_and_velocity(&self, dof: Dof) -> (f64, f64);
    /// Brings the bodies to where their joints say, and takes away rapier's default damping and self-contacts.
    fn finish_tree(&mut self, dof: Dof);

    fn joint_mut(&mut self, dof: Dof) -> &mut MultibodyJoint {
        let (tree, link) = self.tree(dof);
        &mut tree.link_mut(link).expect("the link is in its tree").joint
    }

    /// Where the joint's figures are in its tree's vectors.
    fn slot(&mut self, dof: Dof) -> (&mut Multibody, usize) {
        let (tree, link) = self.tree(dof);
        let slot = tree.link(link).expect("the link is in its tree").assembly_id();
        (tree, slot)
    }
}

/// A joint, and the axis along which its position counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dof {
    handle: MultibodyJointHandle,
    pub axis: JointAxis,
}

impl Articulations for PhysicsWorld {
    fn join(&mut self, parent: RigidBodyHandle, child: RigidBodyHandle, joint: GenericJointBuilder) -> Dof {
        let slides = joint.0.locked_axes.contains(JointAxesMask::ANG_X);
        let handle = self.insert_multibody_joint(parent, child, joint).expect("the joints form a tree");
        Dof { handle, axis: if slides { JointAxis::LinX } else { JointAxis::AngX } }
    }

    fn tree(&mut self, dof: Dof) -> (&mut Multibody, usize) {
        self.multibody_joints.get_mut_internal(dof.handle).expect("joints are never removed")
    }

    fn position_and_velocity(&self, dof: Dof) -> (f64, f64) {
        let (tree, link) = self.multibody_joints.get(dof.handle).expect("joints are never removed");
        let link = tree.link(link).expect("the link is in its tree");
        (
            link.joint.coords()[dof.axis as usize].into(),
            tree.joint_velocity(link).iter().next_back().map_or(0.0, |&speed| speed.into()),
        )
    }

    fn finish_tree(&mut self, dof: Dof) {
        let (tree, _) = self.multibody_joints.get_mut(dof.handle).expect("joints are never removed");
        tree.set_self_contacts_enabled(false);
        tree.damping_mut().fill(0.0);
        tree.forward_kinematics(&self.bodies, true);
        tree.update_rigid_bodies(&mut self.bodies, true);
    }
}

pub(crate) fn to_rapier(vector: &Vector3<f64>) -> Vector {
    Vector::from_array(vector.cast().into())
}

pub(crate) fn from_rapier(vector: Vector) -> Vector3<f64> {
    Vector3::from(vector.to_array()).cast()
}

pub(crate) fn pose_of(body: &RigidBody) -> Isometry3<f64> {
    let rotation = UnitQuaternion::from_quaternion(Quaternion::from(body.rotation().to_array()).cast());
    Isometry3::from_parts(from_rapier(body.translation()).into(), rotation)
}
