//! The Panda in rapier, driven by the model of its compliant controller.

use akb_arm::controller::{Gains, JOINT_DAMPING, JOINT_STIFFNESS, Motion, STIFF_JOINT_DAMPING, STIFF_JOINT_STIFFNESS};
use akb_arm::{ArmState, Drive, Joints, Link, MAX_GRIPPER_WIDTH_M, Panda, Target};
use akb_geometry::collision_pose;
use nalgebra::Isometry3;
use rapier3d::prelude::*;

use crate::camera::ColoredSolid;
use crate::contact::WrenchSensor;
use crate::physics::{Articulations, Dof, collider, from_rapier, joint, moving_body, pose_of, to_rapier};

/// Rubber.
const FINGER_FRICTION: f32 = 1.0;
const FINGER_SPEED_M_PER_S: f64 = 0.05;
/// The gripper's drive does not run backwards: even with no grip force asked for, it holds its width with this.
const MIN_FINGER_FORCE_N: f64 = 5.0;
/// Motors and gears, as their joints feel them.
const JOINT_ARMATURE_KG_M2: f32 = 0.1;
const FINGER_ARMATURE_KG: f32 = 0.2;
/// A floating hand carries about the inertia that the arm behind it would add.
const FLOATING_MASS_KG: f32 = 4.0;
const FLOATING_MOMENT_KG_M2: f32 = 0.1;

/// Between a finger and a surface. rapier takes the mean of their two coefficients.
pub fn friction_with_fingers(surface: f64) -> f64 {
    (f64::from(FINGER_FRICTION) + surface) / 2.0
}

/// How much of the Panda is simulated, and where it starts.
#[derive(Clone, Copy, Debug)]
pub enum Embodiment {
    WholeArm(Joints),
    /// The hand alone, with its tool at this pose. It is quicker, for training; its joints read zero.
    FloatingHand(Isometry3<f64>),
}

pub(crate) struct Robot {
    /// Each simulated link, with the body that carries it and its pose there.
    links: Vec<(&'static Link, RigidBodyHandle, Isometry3<f64>)>,
    hand: RigidBodyHandle,
    tool_in_hand: Isometry3<f64>,
    /// Empty for a floating hand.
    joints: Vec<Dof>,
    fingers: Vec<(Dof, RigidBodyHandle)>,
    setpoint: Motion,
    joint_setpoint: Joints,
    commanded_width_m: f64,
    sensor: WrenchSensor,
}

impl Robot {
    pub fn insert(world: &mut PhysicsWorld, embodiment: Embodiment, gripper_width_m: f64) -> Self {
        let panda = Panda::get();
        let tool_in_hand = panda.links[panda.tool].origin;
        let weightless = || moving_body().gravity_scale(0.0); // The real arm compensates gravity itself.
        let (root_index, root, start, tool) = match embodiment {
            Embodiment::WholeArm(joints) => (0, RigidBodyBuilder::fixed(), joints, panda.tool_pose(&joints)),
            Embodiment::FloatingHand(tool) => {
                let inertia = MassProperties::new(Vector::ZERO, FLOATING_MASS_KG, Vector::splat(FLOATING_MOMENT_KG_M2));
                let pose = collision_pose(&(tool * tool_in_hand.inverse()));
                (panda.hand, weightless().pose(pose).additional_mass_properties(inertia), Joints::zeros(), tool)
            }
        };
        let root = world.insert_body(root);
        let (mut links, mut joints, mut fingers) = (Vec::new(), Vec::new(), Vec::new());
        for link in &panda.links[root_index..] {
            let parent = link.parent.and_then(|parent| parent.checked_sub(root_index));
            let (body, offset) = match (parent.map(|parent| links[parent]), link.drive) {
                (None, _) => (root, Isometry3::identity()),
                (Some((_, carrier, offset)), Drive::Fixed) => (carrier, offset * link.origin),
                (Some((_, carrier, offset)), Drive::Joint { index, max_torque_nm }) => {
                    let body = world.insert_body(weightless());
                    let origin = collision_pose(&(offset * link.origin));
                    let limits = [panda.lower_limits[index] as f32, panda.upper_limits[index] as f32];
                    let hinge = joint(JointAxesMask::LOCKED_REVOLUTE_AXES, origin, Vector::ZERO, Vector::Z)
                        .limits(JointAxis::AngX, limits)
                        .motor_model(JointAxis::AngX, MotorModel::ForceBased)
                        .motor_max_force(JointAxis::AngX, max_torque_nm as f32);
                    joints.push(world.join(carrier, body, hinge));
                    (body, Isometry3::identity())
                }
                (Some((_, carrier, offset)), Drive::Finger { axis }) => {
                    let body = world.insert_body(weightless());
                    let origin = collision_pose(&(offset * link.origin));
                    let slide = joint(JointAxesMask::LOCKED_PRISMATIC_AXES, origin, Vector::ZERO, to_rapier(&axis))
                        .limits(JointAxis::LinX, [0.0, MAX_GRIPPER_WIDTH_M as f32 / 2.0])
                        .motor_model(JointAxis::LinX, MotorModel::ForceBased);
                    fingers.push((world.join(carrier, body, slide), body));
                    (body, Isometry3::identity())
                }
            };
            add_colliders(world, link, body, &offset);
            links.push((link, body, offset));
        }
        let (_, hand, hand_offset) = links[panda.hand - root_index];
        let robot = Self {
            links,
            hand,
            tool_in_hand: hand_offset * tool_in_hand,
            joints,
            fingers,
            setpoint: Motion::at_rest(tool),
            joint_setpoint: start,
            commanded_width_m: gripper_width_m,
            sensor: WrenchSensor::default(),
        };
        robot.prepare_joints(world);
        robot
    }

    fn prepare_joints(&self, world: &mut PhysicsWorld) {
        let [left, right] = [self.fingers[0].0, self.fingers[1].0];
        let arm = self.joints.iter().zip(&self.joint_setpoint).map(|(dof, angle)| (*dof, *angle, JOINT_ARMATURE_KG_M2));
        let fingers = [left, right].map(|dof| (dof, self.commanded_width_m / 2.0, FINGER_ARMATURE_KG));
        for (dof, position, armature) in arm.chain(fingers) {
            world.joint_mut(dof).apply_displacement(&[position as f32]);
            let (tree, slot) = world.slot(dof);
            tree.armature_mut()[slot] = armature;
        }
        let link1 = world.tree(left).1;
        let (tree, link2) = world.tree(right);
        let (dof1, axis1, dof2, axis2) = (0, 0, 0, 0);
        tree.add_dof_coupling(MultibodyDofCoupling { link1, dof1, axis1, link2, dof2, axis2, coeff: 1.0, offset: 0.0 });
        world.finish_tree(left);
    }

    /// Sets the forces of one step towards `target`, as the compliant controller would.
    pub fn drive(&mut self, world: &mut PhysicsWorld, target: &Target, step_s: f64) {
        let tool = self.tool(world);
        let hand = &mut world.bodies[self.hand];
        hand.reset_forces(false);
        hand.reset_torques(false);
        if let Some(joints) = target.joints {
            (self.setpoint, self.joint_setpoint) = (Motion::at_rest(target.command.tool), joints);
            self.hold(world, &joints);
        } else {
            self.setpoint.follow(&target.command.tool, &tool.pose, step_s);
            let (force, torque) = self.setpoint.pull_on(&tool);
            hand.add_force_at_point(to_rapier(&force), to_rapier(&tool.pose.translation.vector), false);
            hand.add_torque(to_rapier(&torque), false);
            if !self.joints.is_empty() {
                self.joint_setpoint = Panda::get().approach(&self.setpoint.pose, &self.joint_setpoint);
                self.set_springs(world, &self.joint_setpoint, JOINT_STIFFNESS, JOINT_DAMPING);
            }
        }
        self.move_fingers(world, [target.command.gripper_width_m, target.command.grip_force_n], step_s);
    }

    /// Leads the joints stiffly.
    pub fn hold(&self, world: &mut PhysicsWorld, joints: &Joints) {
        self.set_springs(world, joints, STIFF_JOINT_STIFFNESS, STIFF_JOINT_DAMPING);
    }

    /// Turns the springs off, and leaves the joints to these torques.
    pub fn turn(&self, world: &mut PhysicsWorld, torques: &Joints) {
        for &dof in &self.joints {
            // A motor without gains would lock its joint.
            world.joint_mut(dof).data.motor_axes = JointAxesMask::empty();
        }
        let mut reaction = Vector::ZERO;
        for (link, body, _) in self.links.iter().rev() {
            let Drive::Joint { index, .. } = link.drive else { continue };
            let body = &mut world.bodies[*body];
            let torque = *body.rotation() * Vector::Z * torques[index] as f32;
            body.reset_torques(false);
            body.add_torque(torque - std::mem::replace(&mut reaction, torque), false);
        }
    }

    pub fn set_joint_friction(&self, world: &mut PhysicsWorld, friction_nm: f64) {
        for &dof in &self.joints {
            let (tree, slot) = world.slot(dof);
            tree.frictions_mut()[slot] = friction_nm as f32;
        }
    }

    pub fn move_fingers(&mut self, world: &mut PhysicsWorld, [width_m, force_n]: [f64; 2], within_s: f64) {
        self.commanded_width_m = width_m;
        let gap_m = (width_m - self.gripper(world).0) / 2.0;
        let speed = (gap_m / within_s).clamp(-FINGER_SPEED_M_PER_S, FINGER_SPEED_M_PER_S);
        for &(dof, _) in &self.fingers {
            // So much damping that a blocked finger presses with the full force.
            let motor = world.joint_mut(dof).data.set_motor_velocity(dof.axis, speed as f32, 1e5);
            motor.set_motor_max_force(dof.axis, force_n.max(MIN_FINGER_FORCE_N) as f32);
        }
    }

    /// Call it once after each step.
    pub fn sense(&mut self, world: &PhysicsWorld, time_s: f64) -> ArmState {
        let tool = self.tool(world);
        let (gripper_width_m, width_rate) = self.gripper(world);
        let angle = |index| self.joints.get(index).map_or(0.0, |&dof| world.position_and_velocity(dof).0);
        let is_ours = |body| self.links.iter().any(|(_, ours, _)| *ours == body);
        let [force_n, torque_nm] = self.sensor.read(world, is_ours, &tool.pose);
        ArmState {
            time_s,
            joints: Joints::from_fn(|index, _| angle(index)),
            tool: tool.pose,
            tool_velocity: tool.velocity,
            force_n,
            torque_nm,
            gripper_width_m,
            // As the real hand judges it: the fingers have stalled short of where they were sent.
            grasping: gripper_width_m > self.commanded_width_m + 5e-4 && width_rate.abs() < FINGER_SPEED_M_PER_S / 2.0,
        }
    }

    pub fn joint_speeds(&self, world: &PhysicsWorld) -> Joints {
        Joints::from_fn(|index, _| self.joints.get(index).map_or(0.0, |&dof| world.position_and_velocity(dof).1))
    }

    pub fn fingers(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.fingers.iter().map(|(_, body)| *body)
    }

    pub fn solids(&self, world: &PhysicsWorld) -> impl Iterator<Item = ColoredSolid> {
        self.links.iter().flat_map(|(link, body, offset)| {
            let pose = pose_of(&world.bodies[*body]) * offset;
            link.solids.iter().map(move |(solid, color)| ColoredSolid { solid: solid.moved(&pose), color: *color })
        })
    }

    fn set_springs(&self, world: &mut PhysicsWorld, rest: &Joints, stiffness: Gains, damping: Gains) {
        for (index, &dof) in self.joints.iter().enumerate() {
            let [angle, stiffness, damping] = [rest[index], stiffness[index], damping[index]].map(|value| value as f32);
            world.joint_mut(dof).data.set_motor(dof.axis, angle, 0.0, stiffness, damping);
        }
    }

    fn tool(&self, world: &PhysicsWorld) -> Motion {
        let hand = &world.bodies[self.hand];
        let pose = pose_of(hand) * self.tool_in_hand;
        let velocity = from_rapier(hand.velocity_at_point(to_rapier(&pose.translation.vector)));
        Motion { pose, velocity, angular_velocity: from_rapier(hand.angvel()) }
    }

    /// The width, and how fast it changes.
    fn gripper(&self, world: &PhysicsWorld) -> (f64, f64) {
        let fingers = self.fingers.iter().map(|&(dof, _)| world.position_and_velocity(dof));
        fingers.fold((0.0, 0.0), |(width, rate), (position, speed)| (width + position, rate + speed))
    }
}

fn add_colliders(world: &mut PhysicsWorld, link: &Link, body: RigidBodyHandle, offset: &Isometry3<f64>) {
    let inertial = &link.inertial;
    for (index, (solid, _)) in link.solids.iter().enumerate() {
        let builder = collider(&solid.moved(offset)).friction(FINGER_FRICTION);
        // The first solid carries the whole link's mass, expressed in its own frame.
        let mass = MassProperties::new(
            to_rapier(&inertial.centre.coords),
            inertial.mass_kg as f32,
            to_rapier(&inertial.moments),
        )
        .transform_by(&builder.position.inv_mul(&collision_pose(offset)));
        world
            .insert_collider(if index == 0 { builder.mass_properties(mass) } else { builder.density(0.0) }, Some(body));
    }
}
