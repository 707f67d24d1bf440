//! The one filter between any commander and any arm, real or simulated.

use nalgebra::Point3;

use crate::controller::{ROTATION, TRANSLATION, towards};
use crate::sessions::Sessions;
use crate::{
    ArmCommand, ArmState, ArmStatus, COMMAND_TIMEOUT_S, Ignored, Joints, MAX_GRIP_FORCE_N, MAX_GRIPPER_WIDTH_M, Order,
    Panda, Request, SafetyLimits, home, pose_error,
};

/// A target leads the arm by no more than it takes to brake from full speed, so that a blocked arm winds nothing up.
const MAX_LEAD_M: f64 = 0.1 + TRANSLATION.leash;
const MAX_LEAD_RAD: f64 = 0.15 + ROTATION.leash;
const HOMING_RAD_PER_S: f64 = 0.4;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StopCause {
    #[error("it was told to stop")]
    Asked,
    #[error("no command came for {COMMAND_TIMEOUT_S} s")]
    Silence,
    #[error("the command holds a number that is not finite")]
    NotFinite,
    #[error("the command's orientation is not a unit quaternion (its norm is {norm})")]
    NotARotation { norm: f64 },
    #[error("the tool's target ({:.3}, {:.3}, {:.3}) m is outside the workspace", position.x, position.y, position.z)]
    OutsideWorkspace { position: Point3<f64> },
    #[error("the target cannot be reached within the joint limits")]
    JointLimits,
    #[error("the arm would come within {:.0} mm of the table", clearance_m * 1e3)]
    Table { clearance_m: f64 },
    #[error("the arm would enter a keep-out box")]
    KeepOut,
    #[error("the force on the tool is {force_n:.0} N, above the limit of {limit_n:.0} N")]
    Force { force_n: f64, limit_n: f64 },
    #[error("the fingers hold something: open them before going home")]
    HomeWhileGrasping,
    #[error("a session either follows or goes home: start a new one for the other")]
    MixedOrders,
    #[error("{0}")]
    Other(String),
}

/// What the controller should follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub command: ArmCommand,
    /// On the way home the joints are led, and the tool's pose follows from them.
    pub joints: Option<Joints>,
}

/// Turns requests, which may be wrong, late or missing, into targets that are safe to follow.
#[derive(Clone, Debug)]
pub struct SafetyFilter {
    limits: SafetyLimits,
    has_joints: bool,
    sessions: Sessions,
    /// Where the open session wants to end up, and when it last said so.
    wanted: Option<(Target, f64)>,
    output: Target,
    output_time_s: f64,
    stop_cause: Option<StopCause>,
}

impl SafetyFilter {
    /// Holds the arm as it is, until a command comes.
    pub fn new(limits: SafetyLimits, state: &ArmState) -> Self {
        Self {
            limits,
            has_joints: true,
            sessions: Sessions::default(),
            wanted: None,
            output: Target { command: state.stay(), joints: None },
            output_time_s: state.time_s,
            stop_cause: None,
        }
    }

    /// For a simulated hand that has no arm behind it.
    pub fn without_joints(self) -> Self {
        Self { has_joints: false, ..self }
    }

    /// An order that breaks a limit ends its session, and so stops the arm: its sender is not to be trusted.
    pub fn accept(&mut self, request: &Request, state: &ArmState) -> Result<(), Ignored> {
        let Request::Move { session, answers_s, order } = request else {
            self.stop(StopCause::Asked, state);
            return Ok(());
        };
        self.sessions.admit(*session, state.time_s - answers_s)?;
        match self.check_order(order, state) {
            Ok(wanted) => {
                if self.wanted.replace((wanted, state.time_s)).is_none() {
                    self.begin(state);
                }
            }
            Err(cause) => self.stop(cause, state),
        }
        Ok(())
    }

    /// Starts the open session from where the arm is now. Call it again if the controller was slow to start.
    pub fn begin(&mut self, state: &ArmState) {
        let Some((wanted, received_s)) = &mut self.wanted else { return };
        (*received_s, self.output_time_s, self.stop_cause) = (state.time_s, state.time_s, None);
        self.output.command.tool = state.tool;
        self.output.joints = wanted.joints.map(|_| state.joints);
    }

    /// Brakes and holds. The fingers keep their grip, so that nothing is dropped.
    pub fn stop(&mut self, cause: StopCause, state: &ArmState) {
        if self.sessions.end() {
            self.stop_cause = Some(cause);
        }
        if self.wanted.take().is_some() {
            self.output.command.tool = state.tool;
            self.output.joints = self.output.joints.map(|_| state.joints);
        }
    }

    /// Call it at every control step.
    pub fn target(&mut self, state: &ArmState) -> Target {
        let elapsed_s = (state.time_s - self.output_time_s).max(0.0);
        self.output_time_s = state.time_s;
        if let Some((wanted, received_s)) = self.wanted {
            let next = self.advanced(&wanted, elapsed_s, state);
            match self.check_step(&next, received_s, state) {
                Ok(()) => self.output = next,
                Err(cause) => self.stop(cause, state),
            }
        }
        self.output
    }

    /// Whether a session is being followed, rather than a pose held.
    pub fn is_following(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn status(&self) -> ArmStatus {
        ArmStatus {
            session: self.sessions.latest(),
            following: self.is_following(),
            stop_cause: self.stop_cause.as_ref().map(StopCause::to_string).unwrap_or_default(),
            workspace: self.limits.workspace.clone(),
            ..ArmStatus::default()
        }
    }

    fn check_order(&self, order: &Order, state: &ArmState) -> Result<Target, StopCause> {
        let target = match order {
            Order::Impossible(cause) => return Err(StopCause::Other(cause.clone())),
            Order::Home if state.grasping => return Err(StopCause::HomeWhileGrasping),
            Order::Home => Target { command: ArmState::at_rest(home()).stay(), joints: Some(home()) },
            Order::Follow(command) => Target { command: checked_numbers(command)?, joints: None },
        };
        if self.wanted.is_some_and(|(before, _)| before.joints != target.joints) {
            return Err(StopCause::MixedOrders);
        }
        if !self.limits.workspace.contains(&target.command.tool) {
            return Err(StopCause::OutsideWorkspace { position: target.command.tool.translation.vector.into() });
        }
        Ok(target)
    }

    /// The output, moved towards `wanted` within the speed limits.
    fn advanced(&self, wanted: &Target, elapsed_s: f64, state: &ArmState) -> Target {
        let (distance_m, angle_rad) = (self.limits.speed * elapsed_s, self.limits.angular_speed * elapsed_s);
        let (Some(from), Some(to)) = (self.output.joints, wanted.joints) else {
            let tool = towards(&self.output.command.tool, &wanted.command.tool, distance_m, angle_rad);
            let tool = towards(&state.tool, &tool, MAX_LEAD_M, MAX_LEAD_RAD);
            return Target { command: ArmCommand { tool, ..wanted.command }, joints: None };
        };
        let step = (to - from) * (HOMING_RAD_PER_S * elapsed_s / (to - from).amax()).min(1.0);
        let (translation, rotation) =
            pose_error(&Panda::get().tool_pose(&from), &Panda::get().tool_pose(&(from + step)));
        let joints = from + step * (distance_m / translation.norm()).min(angle_rad / rotation.norm()).min(1.0);
        Target { command: ArmCommand { tool: Panda::get().tool_pose(&joints), ..wanted.command }, joints: Some(joints) }
    }

    fn check_step(&self, next: &Target, received_s: f64, state: &ArmState) -> Result<(), StopCause> {
        if state.time_s - received_s > COMMAND_TIMEOUT_S {
            return Err(StopCause::Silence);
        }
        let force_n = state.force_n.norm();
        if force_n > self.limits.force || force_n.is_nan() {
            return Err(StopCause::Force { force_n, limit_n: self.limits.force });
        }
        if !self.has_joints {
            return Ok(());
        }
        let joints = next.joints.or_else(|| Panda::get().reach(&next.command.tool, &state.joints));
        let (joints, workspace) = (joints.ok_or(StopCause::JointLimits)?, &self.limits.workspace);
        if workspace.table_clearance_m(&joints) < self.limits.table_clearance {
            return Err(StopCause::Table { clearance_m: self.limits.table_clearance });
        }
        if workspace.keep_out_clearance_m(&joints) < self.limits.table_clearance {
            return Err(StopCause::KeepOut);
        }
        Ok(())
    }
}

fn checked_numbers(command: &ArmCommand) -> Result<ArmCommand, StopCause> {
    let ArmCommand { mut tool, gripper_width_m, grip_force_n } = *command;
    let gripper = [gripper_width_m, grip_force_n];
    if !tool.translation.vector.iter().chain(&tool.rotation.coords).chain(&gripper).all(|value| value.is_finite()) {
        return Err(StopCause::NotFinite);
    }
    let norm = tool.rotation.renormalize();
    if (norm - 1.0).abs() > 0.01 {
        return Err(StopCause::NotARotation { norm });
    }
    Ok(ArmCommand {
        tool,
        gripper_width_m: gripper_width_m.clamp(0.0, MAX_GRIPPER_WIDTH_M),
        grip_force_n: grip_force_n.clamp(0.0, MAX_GRIP_FORCE_N),
    })
}
