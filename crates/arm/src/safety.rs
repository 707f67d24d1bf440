//! The one filter between any commander and any arm, real or simulated.

use nalgebra::{Isometry3, Point3};

use crate::controller::towards;
use crate::{ArmCommand, ArmState, MAX_GRIP_FORCE_N, MAX_GRIPPER_WIDTH_M};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SafetyLimits {
    /// The corners of the box that the tool stays in. Its floor is the clearance above the table.
    pub workspace: [Point3<f64>; 2],
    pub speed_m_per_s: f64,
    pub angular_speed_rad_per_s: f64,
    /// After this long without a command the arm brakes and holds.
    pub command_timeout_s: f64,
}

impl Default for SafetyLimits {
    fn default() -> Self {
        Self {
            workspace: [Point3::new(0.2, -0.6, 0.02), Point3::new(0.8, 0.6, 0.8)],
            speed_m_per_s: 0.25,
            angular_speed_rad_per_s: 1.0,
            command_timeout_s: 0.15,
        }
    }
}

impl SafetyLimits {
    pub fn allows(&self, tool: &Isometry3<f64>) -> bool {
        let position = Point3::from(tool.translation.vector);
        self.workspace[0] <= position && position <= self.workspace[1]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Rejection {
    #[error("the command holds a number that is not finite")]
    NotFinite,
    #[error("the command's orientation is not a unit quaternion (its norm is {norm})")]
    NotARotation { norm: f64 },
    #[error("the tool's target ({:.3}, {:.3}, {:.3}) m is outside the workspace", position.x, position.y, position.z)]
    OutsideWorkspace { position: Point3<f64> },
}

/// Turns commands, which may be wrong, late or missing, into targets that are safe to follow.
#[derive(Clone, Debug)]
pub struct SafetyFilter {
    limits: SafetyLimits,
    /// The command being followed, and when it came.
    active: Option<(ArmCommand, f64)>,
    output: ArmCommand,
    output_time_s: f64,
}

impl SafetyFilter {
    /// Holds the arm as it is, until a command comes.
    pub fn new(limits: SafetyLimits, state: &ArmState) -> Self {
        let output = ArmCommand { tool: state.tool, gripper_width_m: state.gripper_width_m, grip_force_n: 0.0 };
        Self { limits, active: None, output, output_time_s: state.time_s }
    }

    /// Follows `command` from now on. A rejected one stops the arm: its sender is not to be trusted.
    pub fn accept(&mut self, command: &ArmCommand, state: &ArmState) -> Result<(), Rejection> {
        let checked = self.check(command).inspect_err(|_| self.stop(state))?;
        self.active = Some((checked, state.time_s));
        Ok(())
    }

    /// Brakes and holds. The fingers keep their grip, so that nothing is dropped.
    pub fn stop(&mut self, state: &ArmState) {
        if self.active.take().is_some() {
            self.output.tool = state.tool;
        }
    }

    /// What the controller should follow now. Call it at every control step.
    pub fn target(&mut self, state: &ArmState) -> ArmCommand {
        let elapsed_s = (state.time_s - self.output_time_s).max(0.0);
        self.output_time_s = state.time_s;
        match self.active {
            Some((_, received_s)) if state.time_s - received_s > self.limits.command_timeout_s => self.stop(state),
            Some((command, _)) => {
                let distance_m = self.limits.speed_m_per_s * elapsed_s;
                let angle_rad = self.limits.angular_speed_rad_per_s * elapsed_s;
                let tool = towards(&self.output.tool, &command.tool, distance_m, angle_rad);
                self.output = ArmCommand { tool, ..command };
            }
            None => {}
        }
        self.output
    }

    /// Whether a command is being followed, rather than a pose held.
    pub fn is_following(&self) -> bool {
        self.active.is_some()
    }

    fn check(&self, command: &ArmCommand) -> Result<ArmCommand, Rejection> {
        let ArmCommand { mut tool, gripper_width_m, grip_force_n } = *command;
        let gripper = [gripper_width_m, grip_force_n];
        if !tool.translation.vector.iter().chain(&tool.rotation.coords).chain(&gripper).all(|value| value.is_finite()) {
            return Err(Rejection::NotFinite);
        }
        let norm = tool.rotation.renormalize();
        if (norm - 1.0).abs() > 0.01 {
            return Err(Rejection::NotARotation { norm });
        }
        if !self.limits.allows(&tool) {
            return Err(Rejection::OutsideWorkspace { position: tool.translation.vector.into() });
        }
        Ok(ArmCommand {
            tool,
            gripper_width_m: gripper_width_m.clamp(0.0, MAX_GRIPPER_WIDTH_M),
            grip_force_n: grip_force_n.clamp(0.0, MAX_GRIP_FORCE_N),
        })
    }
}
