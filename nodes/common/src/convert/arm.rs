//! The arm's commands and state.

use akb_arm::{ArmCommand, ArmState, Joints};
use anyhow::{Context, Result, ensure};
use r2r::akbnet_msgs::msg;
use r2r::builtin_interfaces::msg::Time;

use super::{FromMessage, ToMessage, header};
use crate::tf::BASE_FRAME;

/// `None` tells the arm to brake and hold.
pub fn arm_command(stamp: Time, command: Option<&ArmCommand>) -> msg::ArmCommand {
    let header = header(stamp, BASE_FRAME);
    let Some(&ArmCommand { tool, gripper_width_m: gripper_width, grip_force_n: grip_force }) = command else {
        return msg::ArmCommand { header, stop: true, ..Default::default() };
    };
    msg::ArmCommand { header, stop: false, tool: tool.to_message(), gripper_width, grip_force }
}

impl FromMessage<msg::ArmCommand> for Option<ArmCommand> {
    fn from_message(message: &msg::ArmCommand) -> Result<Self> {
        if message.stop {
            return Ok(None);
        }
        let frame = &message.header.frame_id;
        ensure!(frame == BASE_FRAME, "the command is in the frame '{frame}', not in {BASE_FRAME}");
        Ok(Some(ArmCommand {
            tool: FromMessage::from_message(&message.tool).context("the command's tool pose")?,
            gripper_width_m: message.gripper_width,
            grip_force_n: message.grip_force,
        }))
    }
}

pub fn arm_state(stamp: Time, state: &ArmState, following: bool, fault: &str) -> msg::ArmState {
    msg::ArmState {
        header: header(stamp, BASE_FRAME),
        controller_time: state.time_s,
        joints: state.joints.as_slice().into(),
        tool: state.tool.to_message(),
        tool_velocity: state.tool_velocity.to_message(),
        gripper_width: state.gripper_width_m,
        grasping: state.grasping,
        following,
        fault: fault.into(),
    }
}

impl FromMessage<msg::ArmState> for ArmState {
    fn from_message(message: &msg::ArmState) -> Result<Self> {
        let mut numbers = message.joints.iter().chain([&message.controller_time, &message.gripper_width]);
        ensure!(numbers.all(|number| number.is_finite()), "the arm's state holds a number that is not finite");
        Ok(Self {
            time_s: message.controller_time,
            // The message's type fixes their number.
            joints: Joints::from_column_slice(&message.joints),
            tool: FromMessage::from_message(&message.tool).context("the arm's tool pose")?,
            tool_velocity: FromMessage::from_message(&message.tool_velocity).context("the arm's velocity")?,
            gripper_width_m: message.gripper_width,
            grasping: message.grasping,
        })
    }
}
