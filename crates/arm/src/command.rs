//! What an arm is told, and what it reports. The simulator and a real arm share both.

use nalgebra::{Isometry3, Vector3};

use crate::{Joints, Panda, Workspace};

pub const MAX_GRIPPER_WIDTH_M: f64 = 0.08;
/// After letting go, the hand backs away this far.
pub const RETREAT_M: f64 = 0.07;
/// The hand's rated continuous force.
pub const MAX_GRIP_FORCE_N: f64 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmCommand {
    /// Where the compliant controller should bring the tool.
    pub tool: Isometry3<f64>,
    /// Zero grasps.
    pub gripper_width_m: f64,
    /// What a grasp presses with.
    pub grip_force_n: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Follow(ArmCommand),
    /// Open the fingers, and take the joints straight to the home pose.
    Home,
    /// One that cannot be carried out, for this reason.
    Impossible(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Brake and hold. Anyone may ask for it, at any time.
    Stop,
    Move {
        /// The commander's own number for one whole motion.
        session: u64,
        /// The time of the state that this answers.
        answers_s: f64,
        order: Order,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmState {
    /// The controller's own monotonic clock. A simulator that is short of CPU runs it slower than the wall's.
    pub time_s: f64,
    pub joints: Joints,
    pub tool: Isometry3<f64>,
    pub tool_velocity: Vector3<f64>,
    /// These two are what the surroundings exert on the tool, in the base's axes.
    pub force_n: Vector3<f64>,
    pub torque_nm: Vector3<f64>,
    pub gripper_width_m: f64,
    /// The fingers have closed on something.
    pub grasping: bool,
}

impl ArmState {
    /// With open fingers, and touching nothing.
    pub fn at_rest(joints: Joints) -> Self {
        Self {
            time_s: 0.0,
            joints,
            tool: Panda::get().tool_pose(&joints),
            tool_velocity: Vector3::zeros(),
            force_n: Vector3::zeros(),
            torque_nm: Vector3::zeros(),
            gripper_width_m: MAX_GRIPPER_WIDTH_M,
            grasping: false,
        }
    }

    /// The command that changes nothing.
    pub fn stay(&self) -> ArmCommand {
        ArmCommand { tool: self.tool, gripper_width_m: self.gripper_width_m, grip_force_n: 0.0 }
    }
}

/// Whom the arm obeys, and why it does not. `ArmState.msg` explains each field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArmStatus {
    pub session: u64,
    pub following: bool,
    pub stop_cause: String,
    pub robot_fault: String,
    pub hand_fault: String,
    pub dry_run: bool,
    pub workspace: Workspace,
}
