//! The table, the object and the robot.

use akb_arm::{ArmState, Joints, Target};
use akb_geometry::{Base, Solid, Transform};
use akb_objects::Estimate;
use nalgebra::Point3;
use rapier3d::prelude::*;

use crate::camera::ColoredSolid;
use crate::object::Object;
use crate::physics::{PASSES, PINCHING_PASSES, STEP_S, collider, empty_world, set_step};
use crate::robot::Robot;
use crate::{Embodiment, Scenario};

const TABLE_COLOR: [u8; 3] = [196, 172, 138];
const COARSE_STEP_S: f64 = 0.02;
const COARSE_PASSES: usize = 12;
const OBSTACLE_COLOR: [u8; 3] = [150, 60, 60];

/// What has really happened to the object. It is for judging a trial, never for acting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Truth {
    /// Of the scenario's joint, in radians or metres.
    pub opening: f64,
    /// The fingers pinch the moving part now.
    pub held: bool,
    /// Of the middle of the base, since the start.
    pub base_shift_m: f64,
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
    obstacles: Vec<Solid>,
    joint: usize,
    /// Of the middle of the base.
    start: Point3<f64>,
    is_coarse: bool,
}

impl Scene {
    pub fn new(scenario: &Scenario, embodiment: Embodiment, gripper_width_m: f64) -> Self {
        let Scenario { model, pose, joint, clamped, obstacles, .. } = scenario;
        let mut world = empty_world();
        for solid in [&table()].into_iter().chain(obstacles) {
            world.insert_collider(collider(solid).friction(scenario.load.table_friction as f32), None);
        }
        let object = Object::insert(&mut world, model, &pose.isometry, &scenario.openings(), *clamped);
        object.steady_for_pinching(&mut world);
        let mut robot = Robot::insert(&mut world, embodiment, gripper_width_m);
        let (state, start) = (robot.sense(&world, 0.0), pose.isometry * model.parts[0].bounds.center());
        Self { world, robot, object, state, obstacles: obstacles.clone(), joint: *joint, start, is_coarse: false }
    }

    /// For training: longer steps with fewer substeps, which are several times as fast and let a grasp creep.
    pub fn coarsen(&mut self) {
        self.is_coarse = true;
    }

    pub fn step_s(&self) -> f64 {
        if self.is_coarse { COARSE_STEP_S } else { STEP_S }
    }

    /// Advances by one step, with the model of the compliant controller following `target`.
    pub(crate) fn follow(&mut self, target: &Target) {
        let step_s = self.step_s();
        self.robot.drive(&mut self.world, target, step_s);
        self.advance(step_s, target.command.gripper_width_m);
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
        self.robot.move_fingers(&mut self.world, [width_m, force_n], STEP_S);
        self.advance(step_s, width_m);
    }

    /// The model of the controller is tuned without it.
    pub fn set_joint_friction(&mut self, friction_nm: f64) {
        self.robot.set_joint_friction(&mut self.world, friction_nm);
    }

    pub(crate) fn set_clock(&mut self, time_s: f64) {
        self.state.time_s = time_s;
    }

    /// `width_m` is what the fingers were told.
    fn advance(&mut self, step_s: f64, width_m: f64) {
        set_step(&mut self.world, step_s);
        let (solver, is_pinching) = (&mut self.world.integration_parameters, width_m == 0.0);
        solver.num_internal_pgs_iterations = if is_pinching { PINCHING_PASSES } else { PASSES };
        if self.is_coarse {
            (solver.num_solver_iterations, solver.num_internal_pgs_iterations) = (2, COARSE_PASSES);
        }
        self.world.step();
        self.state = self.robot.sense(&self.world, self.state.time_s + step_s);
    }

    pub fn arm_state(&self) -> &ArmState {
        &self.state
    }

    pub fn joint_speeds(&self) -> Joints {
        self.robot.joint_speeds(&self.world)
    }

    /// Like the truth, it is only for judging.
    pub fn object_pose(&self) -> nalgebra::Isometry3<f64> {
        self.object.pose(&self.world)
    }

    pub fn truth(&self) -> Truth {
        let Self { world, object, joint, .. } = self;
        let moved = object.model.joints.get(*joint);
        let moving_part = object.bodies[moved.map_or(0, |joint| joint.child)];
        Truth {
            opening: moved.map_or(0.0, |_| object.opening(world, *joint)),
            held: self.state.grasping && self.robot.fingers().all(|finger| self.presses(finger, moving_part)),
            base_shift_m: (object.pose(world) * object.model.parts[0].bounds.center() - self.start).norm(),
        }
    }

    /// What perfect perception would report.
    pub fn true_estimate(&self) -> Estimate<Base> {
        let Self { world, object, .. } = self;
        let openings: Vec<_> = (0..object.joints.len()).map(|joint| object.opening(world, joint)).collect();
        Estimate::from_model(&object.model, &Transform::new(object.pose(world)), &openings)
    }

    /// Everything that a camera could see.
    pub fn solids(&self) -> Vec<ColoredSolid> {
        let table = ColoredSolid { solid: table(), color: TABLE_COLOR };
        let obstacles = self.obstacles.iter().map(|solid| ColoredSolid { solid: solid.clone(), color: OBSTACLE_COLOR });
        [table]
            .into_iter()
            .chain(obstacles)
            .chain(self.object.solids(&self.world))
            .chain(self.robot.solids(&self.world))
            .collect()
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
