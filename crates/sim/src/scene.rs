//! The table, the object and the robot.

use akb_arm::{ArmState, Joints, Target};
use akb_geometry::Solid;
use nalgebra::Vector3;
use rapier3d::prelude::*;

use crate::camera::ColoredSolid;
use crate::object::Object;
use crate::physics::{STEP_S, collider, empty_world, set_step};
use crate::robot::Robot;
use crate::{Embodiment, Scenario, Task};

const TABLE_COLOR: [u8; 3] = [196, 172, 138];

/// What has really happened to the object. It is for judging a trial, never for acting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Truth {
    /// How far its joint has opened since the start, in radians or metres.
    pub change: f64,
    /// The share of that change which came about while the fingers pinched the moving part.
    pub change_in_grasp: f64,
    /// The fingers pinch the moving part now.
    pub held: bool,
    pub base_shift_m: f64,
}

impl Truth {
    /// Pushing or hooking the part does not count.
    pub fn is_success(&self, task: Task) -> bool {
        self.change.min(self.change_in_grasp) >= task.required_change()
    }
}

/// What a real arm's motors are told. Gravity is compensated besides.
pub enum Actuation {
    Torques(Joints),
    Hold(Joints),
}

pub struct Scene {
    world: PhysicsWorld,
    robot: Robot,
    object: Object,
    state: ArmState,
    truth: Truth,
    start_opening: f64,
    start_position: Vector3<f64>,
}

impl Scene {
    pub fn new(scenario: &Scenario, embodiment: Embodiment, gripper_width_m: f64) -> Self {
        let mut world = empty_world();
        world.insert_collider(collider(&table()).friction(scenario.table_friction as f32), None);
        let object = Object::insert(&mut world, &scenario.model, &scenario.pose.isometry, &[scenario.opening], false);
        let mut robot = Robot::insert(&mut world, embodiment, gripper_width_m);
        let state = robot.sense(&world, 0.0);
        Self {
            truth: Truth::default(),
            start_opening: scenario.opening,
            start_position: scenario.pose.isometry.translation.vector,
            world,
            robot,
            object,
            state,
        }
    }

    /// Advances by [`STEP_S`], with the model of the compliant controller following `target`.
    pub(crate) fn follow(&mut self, target: &Target) {
        self.robot.drive(&mut self.world, target);
        self.advance(STEP_S);
    }

    /// Advances by `step_s`, for a controller outside the simulator.
    pub fn actuate(&mut self, arm: &Actuation, [width_m, force_n]: [f64; 2], step_s: f64) {
        match arm {
            Actuation::Torques(torques) => self.robot.turn(&mut self.world, torques),
            Actuation::Hold(joints) => {
                self.robot.turn(&mut self.world, &Joints::zeros());
                self.robot.hold(&mut self.world, joints);
            }
        }
        self.robot.move_fingers(&mut self.world, width_m, force_n);
        self.advance(step_s);
    }

    /// The model of the controller is tuned without it.
    pub fn set_joint_friction(&mut self, friction_nm: f64) {
        self.robot.set_joint_friction(&mut self.world, friction_nm);
    }

    pub(crate) fn set_clock(&mut self, time_s: f64) {
        self.state.time_s = time_s;
    }

    fn advance(&mut self, step_s: f64) {
        set_step(&mut self.world, step_s);
        self.world.step();
        self.state = self.robot.sense(&self.world, self.state.time_s + step_s);

        let change = self.object.opening(&self.world, 0) - self.start_opening;
        let moving_part = self.object.bodies[self.object.model.joints[0].child];
        let held = self.state.grasping && self.robot.fingers().all(|finger| self.presses(finger, moving_part));
        self.truth = Truth {
            change,
            change_in_grasp: self.truth.change_in_grasp + if held { change - self.truth.change } else { 0.0 },
            held,
            base_shift_m: (self.object.pose(&self.world).translation.vector - self.start_position).norm(),
        };
    }

    pub fn arm_state(&self) -> &ArmState {
        &self.state
    }

    pub fn joint_speeds(&self) -> Joints {
        self.robot.joint_speeds(&self.world)
    }

    pub fn truth(&self) -> Truth {
        self.truth
    }

    /// Everything that a camera could see.
    pub fn solids(&self) -> Vec<ColoredSolid> {
        let table = ColoredSolid { solid: table(), color: TABLE_COLOR };
        [table].into_iter().chain(self.object.solids(&self.world)).chain(self.robot.solids(&self.world)).collect()
    }

    fn presses(&self, body: RigidBodyHandle, other: RigidBodyHandle) -> bool {
        let is_other = |collider: ColliderHandle| self.world.colliders[collider].parent() == Some(other);
        let colliders = self.world.bodies[body].colliders().iter();
        let mut pairs = colliders.flat_map(|&collider| self.world.contact_pairs_with(collider));
        pairs.any(|pair| (is_other(pair.collider1) || is_other(pair.collider2)) && pair.total_impulse_magnitude() > 0.0)
    }
}

fn table() -> Solid {
    Solid::between([-0.5, -0.9, -0.05], [1.2, 0.9, 0.0])
}
