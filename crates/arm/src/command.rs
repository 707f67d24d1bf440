//! What an arm is told, and what it reports. The simulator and a real arm share both.

use nalgebra::{Isometry3, Vector3};

use crate::Joints;

pub const MAX_GRIPPER_WIDTH_M: f64 = 0.08;
/// The hand's rated continuous force.
pub const MAX_GRIP_FORCE_N: f64 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmCommand {
    /// Where the compliant controller should bring the tool.
    pub tool: Isometry3<f64>,
    pub gripper_width_m: f64,
    /// What the fingers press with when something stops them.
    pub grip_force_n: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmState {
    /// The controller's own monotonic clock. A simulator that is short of CPU runs it slower than the wall's.
    pub time_s: f64,
    pub joints: Joints,
    pub tool: Isometry3<f64>,
    pub tool_velocity: Vector3<f64>,
    pub gripper_width_m: f64,
    /// The fingers have closed on something.
    pub grasping: bool,
}
