//! The Panda: kinematics, controller limits and the safety filter.
//!
//! Poses are in the robot's base frame. The *tool* frame lies between the fingertips: z points out of the hand, and
//! the fingers move along y.

mod clearance;
mod command;
pub mod controller;
mod description;
mod kinematics;
mod safety;

pub use clearance::{collision_pose, collision_shape};
pub use command::{ArmCommand, ArmState, MAX_GRIP_FORCE_N, MAX_GRIPPER_WIDTH_M};
pub use description::{BASE_LINK, Drive, HAND_LINK, Inertial, Link, Panda, TOOL_LINK, URDF};
pub use kinematics::{JOINT_COUNT, Joints, home, pose_error};
pub use safety::{Rejection, SafetyFilter, SafetyLimits};

#[cfg(test)]
mod tests;
