//! The Panda: kinematics, controller limits and the safety filter.
//!
//! Poses are in the robot's base frame. The *tool* frame lies between the fingertips: z points out of the hand, and
//! the fingers move along y.

mod clearance;
mod command;
pub mod controller;
mod description;
mod kinematics;
mod limits;
mod safety;
mod sessions;

pub use command::{ArmCommand, ArmState, ArmStatus, MAX_GRIP_FORCE_N, MAX_GRIPPER_WIDTH_M, Order, RETREAT_M, Request};
pub use description::{BASE_LINK, Drive, HAND_LINK, Inertial, Link, Panda, TOOL_LINK, URDF};
pub use kinematics::{JOINT_COUNT, Joints, home, pose_error};
pub use limits::{SafetyLimits, Workspace};
pub use safety::{SafetyFilter, StopCause, Target};
pub use sessions::{COMMAND_TIMEOUT_S, Ignored};

#[cfg(test)]
mod safety_tests;
#[cfg(test)]
mod tests;
