//! The arm's side of protocol 5, as far as torque control uses it, with the real robot's reflexes.

use std::f64::consts::FRAC_PI_4;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use akb_arm::Joints;
use akb_sim::{Actuation, Scene};
use anyhow::{Context, Result};
use franka::rate_limiting::fer::MAX_JOINT_VELOCITY;
use franka::wire::robot::v5::{
    Command, ControllerMode, MotionGeneratorMode, MoveStatus, RobotCommand, RobotMode, RobotState,
    SetCollisionBehaviorRequest,
};
use franka::wire::{HeaderLayout, f64s_to_f64, f64s_to_wire};
use franka::{Errors, Frame, Model};
use nalgebra::{Isometry3, Vector3};
use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, IntoBytes};

use crate::connection::{Connection, Request};

/// While nothing moves, longer steps save CPU.
const IDLE_STEP_MS: u64 = 5;
/// A real robot waits 1 ms for each command, and gives up after 20 are lost. This one waits for a busy machine.
const COMMAND_PATIENCE: Duration = Duration::from_millis(700);
/// 1000 Nm/s.
const MAX_TORQUE_STEP_NM: f64 = 1.0;
const SUCCESS: u8 = 0;
/// For all commands but `Move`.
const NOT_POSSIBLE: u8 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// With this error's name, now.
    Reflex(String),
    /// The same, a moment after each start.
    ReflexAtEachStart(String),
    StopButton(bool),
    StateStream(bool),
    /// Newtons that the estimate of the force on the tool is wrong by.
    ForceBias(Vector3<f64>),
    /// The amplitude of a ripple on it, in newtons.
    ForceRipple(f64),
}

#[derive(Default, Serialize)]
pub struct Record {
    mode: String,
    /// Of any kind but connecting.
    requests: u32,
    starts: u32,
    recoveries: u32,
    reflexes: Vec<String>,
    collision_force: Option<f64>,
}

pub struct Arm {
    pub record: Record,
    connection: Connection,
    protocol: u16,
    model: Model,
    mode: RobotMode,
    motion: Option<Motion>,
    held_at: Joints,
    last_error: Option<usize>,
    reflex_at_each_start: Option<String>,
    is_streaming: bool,
    force_bias: Vector3<f64>,
    force_ripple_n: f64,
}

struct Motion {
    /// It gets its second answer at the end.
    request: Request,
    /// `None` until the first command.
    torques: Option<Joints>,
    commands: u32,
}

impl Arm {
    pub fn new(listener: TcpListener, protocol: u16, joints: Joints) -> Self {
        Self {
            record: Record::default(),
            connection: Connection::new(listener, HeaderLayout::Robot),
            protocol,
            model: Model::native_fer(),
            mode: RobotMode::Idle,
            motion: None,
            held_at: joints,
            last_error: None,
            reflex_at_each_start: None,
            is_streaming: true,
            force_bias: Vector3::zeros(),
            force_ripple_n: 0.0,
        }
    }

    pub fn suffer(&mut self, fault: Fault) {
        match fault {
            Fault::Reflex(error) => self.reflex(&error),
            Fault::ReflexAtEachStart(error) => self.reflex_at_each_start = Some(error),
            Fault::StopButton(true) => self.end_motion(MoveStatus::EmergencyAborted, RobotMode::UserStopped),
            Fault::StopButton(false) => self.mode = RobotMode::Idle,
            Fault::StateStream(is_on) => self.is_streaming = is_on,
            Fault::ForceBias(force_n) => self.force_bias = force_n,
            Fault::ForceRipple(force_n) => self.force_ripple_n = force_n,
        }
    }

    pub fn hold_at(&mut self, joints: Joints) {
        self.held_at = joints;
    }

    /// One cycle. Returns what the motors do, and for how many milliseconds.
    pub fn exchange(&mut self, scene: &Scene, time_ms: u64) -> Result<(Actuation, u64)> {
        while let Some(request) = self.connection.next_request() {
            self.answer(request)?;
        }
        if self.is_streaming {
            self.connection.send_state(self.state(scene, time_ms).as_bytes());
        }
        if self.motion.is_some() {
            self.held_at = scene.arm_state().joints;
            if let Some(error) = self.take_command(time_ms).err().or_else(|| self.violation(scene)) {
                self.reflex(&error);
            }
        }
        self.record.mode = format!("{:?}", self.mode);
        Ok(match &self.motion {
            Some(Motion { torques: Some(torques), .. }) => (Actuation::Torques(*torques), 1),
            Some(_) => (Actuation::Hold(self.held_at), 1),
            None => (Actuation::Hold(self.held_at), IDLE_STEP_MS),
        })
    }

    fn answer(&mut self, request: Request) -> Result<()> {
        let command = Command::from_u32(request.command).context("an unknown command")?;
        self.record.requests += u32::from(command != Command::Connect);
        let status = match (command, self.mode) {
            (Command::Connect, _) => {
                let is_compatible = request.payload[..2] == self.protocol.to_le_bytes();
                self.connection
                    .answer(&request, &[&[u8::from(!is_compatible)][..], &self.protocol.to_le_bytes()].concat());
                if is_compatible {
                    self.connection.welcome(&request);
                }
                return Ok(());
            }
            (Command::Move, RobotMode::Idle) => {
                self.connection.answer(&request, &[MoveStatus::MotionStarted as u8]);
                (self.mode, self.motion) = (RobotMode::Move, Some(Motion { request, torques: None, commands: 0 }));
                self.record.starts += 1;
                return Ok(());
            }
            (Command::Move, _) => MoveStatus::CommandNotPossibleRejected as u8,
            (Command::StopMove, RobotMode::Move | RobotMode::Idle) => {
                self.end_motion(MoveStatus::Preempted, RobotMode::Idle);
                SUCCESS
            }
            (Command::SetCollisionBehavior, RobotMode::Idle) => {
                let thresholds =
                    SetCollisionBehaviorRequest::read_from_bytes(&request.payload).ok().context("bad thresholds")?;
                self.record.collision_force = Some(thresholds.upper_force_thresholds_nominal[0].get());
                SUCCESS
            }
            (Command::AutomaticErrorRecovery, RobotMode::Reflex | RobotMode::Idle) => {
                (self.mode, self.record.recoveries) = (RobotMode::Idle, self.record.recoveries + 1);
                SUCCESS
            }
            _ => NOT_POSSIBLE,
        };
        self.connection.answer(&request, &[status]);
        Ok(())
    }

    /// Waits for the answer to the state that was just sent. The error is the name of a reflex.
    fn take_command(&mut self, time_ms: u64) -> Result<(), String> {
        let lost = || "communication_constraints_violation".to_owned();
        let (Some(udp), Some(motion)) = (&self.connection.udp, &mut self.motion) else { return Err(lost()) };
        // A client reads a state or two before its first command.
        let deadline = Instant::now() + if motion.torques.is_some() { COMMAND_PATIENCE } else { Duration::ZERO };
        udp.set_read_timeout(Some(Duration::from_millis(3))).map_err(|_| lost())?;
        let mut command = RobotCommand::default();
        while command.message_id.get() != time_ms {
            if udp.recv(command.as_mut_bytes()).is_err() && (Instant::now() > deadline || self.connection.is_closed()) {
                return if motion.torques.is_some() { Err(lost()) } else { Ok(()) };
            }
        }
        let torques = Joints::from(f64s_to_f64(&command.control.tau_J_d));
        if (torques - motion.torques.replace(torques).unwrap_or_default()).amax() > MAX_TORQUE_STEP_NM {
            return Err("controller_torque_discontinuity".into());
        }
        motion.commands += 1;
        if command.motion.motion_generation_finished != 0 {
            self.end_motion(MoveStatus::Success, RobotMode::Idle);
        }
        Ok(())
    }

    fn violation(&self, scene: &Scene) -> Option<String> {
        let is_too_fast = scene.joint_speeds().iter().zip(MAX_JOINT_VELOCITY).any(|(speed, limit)| speed.abs() > limit);
        let is_collision = scene.arm_state().force_n.amax() > self.record.collision_force.unwrap_or(20.0);
        let scripted = self
            .reflex_at_each_start
            .clone()
            .filter(|_| self.motion.as_ref().is_some_and(|motion| motion.commands > 30));
        (is_too_fast.then(|| "joint_velocity_violation".into()))
            .or(is_collision.then(|| "cartesian_reflex".into()))
            .or(scripted)
    }

    fn reflex(&mut self, error: &str) {
        self.last_error = Errors::index_of(error);
        self.record.reflexes.push(error.into());
        self.end_motion(MoveStatus::ReflexAborted, RobotMode::Reflex);
    }

    fn end_motion(&mut self, status: MoveStatus, mode: RobotMode) {
        self.mode = mode;
        self.motion.take().inspect(|motion| self.connection.answer(&motion.request, &[status as u8]));
    }

    fn state(&self, scene: &Scene, time_ms: u64) -> RobotState {
        let matrix = |pose: Isometry3<f64>| -> [f64; 16] { std::array::from_fn(|index| pose.to_homogeneous()[index]) };
        // As Desk sets the stock hand. The pose is by franka-rs's model, so that it does not rest on our own.
        let hand = matrix(Isometry3::new(Vector3::z() * 0.1034, Vector3::z() * -FRAC_PI_4));
        let (arm, identity) = (scene.arm_state(), matrix(Isometry3::identity()));
        let error = self.force_bias.add_scalar(self.force_ripple_n * (0.37 * time_ms as f64).sin());
        let [force, torque] =
            [arm.force_n + error, arm.torque_nm].map(|felt| arm.tool.inverse_transform_vector(&-felt));
        let errors = std::array::from_fn(|index| u8::from(Some(index) == self.last_error));
        let (generator, controller) = match self.motion {
            Some(_) => (MotionGeneratorMode::JointVelocity, ControllerMode::ExternalController),
            None => (MotionGeneratorMode::Idle, ControllerMode::JointImpedance),
        };
        RobotState {
            message_id: time_ms.into(),
            O_T_EE: f64s_to_wire(&self.model.pose_q(Frame::EndEffector, &arm.joints.into(), &hand, &identity)),
            F_T_EE: f64s_to_wire(&hand),
            EE_T_K: f64s_to_wire(&identity),
            q: f64s_to_wire(&arm.joints.into()),
            q_d: f64s_to_wire(&self.held_at.into()),
            dq: f64s_to_wire(&scene.joint_speeds().into()),
            tau_J_d: f64s_to_wire(&self.motion.as_ref().and_then(|motion| motion.torques).unwrap_or_default().into()),
            K_F_ext_hat_K: f64s_to_wire(&[force.x, force.y, force.z, torque.x, torque.y, torque.z]),
            motion_generator_mode: generator as u8,
            controller_mode: controller as u8,
            robot_mode: self.mode as u8,
            reflex_reason: errors,
            control_command_success_rate: (if self.reflex_at_each_start.is_some() { 0.62 } else { 1.0 }).into(),
            ..RobotState::default()
        }
    }
}
