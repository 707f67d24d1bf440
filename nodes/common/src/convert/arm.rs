//! The arm's commands and state.

use akb_arm::{ArmCommand, ArmState, ArmStatus, Joints, Order, Request, Workspace};
use anyhow::{Context, Result, ensure};
use r2r::akbnet_msgs::msg;
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::Wrench;

use super::{FromMessage, ToMessage, header};
use crate::tf::BASE_FRAME;

pub fn arm_command(stamp: Time, request: &Request) -> msg::ArmCommand {
    let blank = msg::ArmCommand { header: header(stamp, BASE_FRAME), ..Default::default() };
    let Request::Move { session, answers_s, order } = request else { return msg::ArmCommand { stop: true, ..blank } };
    let blank = msg::ArmCommand { session: *session, controller_time: *answers_s, ..blank };
    match *order {
        Order::Follow(ArmCommand { tool, gripper_width_m: gripper_width, grip_force_n: grip_force }) => {
            msg::ArmCommand { tool: tool.to_message(), gripper_width, grip_force, ..blank }
        }
        Order::Home => msg::ArmCommand { home: true, ..blank },
        Order::Impossible(_) => msg::ArmCommand { stop: true, ..blank },
    }
}

/// A malformed command is a request too, since it must end its session.
pub fn arm_request(message: &msg::ArmCommand) -> Request {
    let follow = || {
        let frame = &message.header.frame_id;
        ensure!(frame == BASE_FRAME, "the command is in the frame '{frame}', not in {BASE_FRAME}");
        let tool = FromMessage::from_message(&message.tool).context("the command's tool pose")?;
        Ok(Order::Follow(ArmCommand { tool, gripper_width_m: message.gripper_width, grip_force_n: message.grip_force }))
    };
    let order = match (message.stop, message.home) {
        (true, _) => return Request::Stop,
        (_, true) => Order::Home,
        _ => follow().unwrap_or_else(|error| Order::Impossible(format!("{error:#}"))),
    };
    Request::Move { session: message.session, answers_s: message.controller_time, order }
}

pub fn arm_state(stamp: Time, state: &ArmState, status: &ArmStatus) -> msg::ArmState {
    let ArmStatus { session, following, stop_cause, robot_fault, hand_fault, dry_run, workspace } = status.clone();
    msg::ArmState {
        header: header(stamp, BASE_FRAME),
        controller_time: state.time_s,
        joints: state.joints.as_slice().into(),
        tool: state.tool.to_message(),
        tool_velocity: state.tool_velocity.to_message(),
        wrench: Wrench { force: state.force_n.to_message(), torque: state.torque_nm.to_message() },
        gripper_width: state.gripper_width_m,
        grasping: state.grasping,
        session,
        following,
        stop_cause,
        robot_fault,
        hand_fault,
        dry_run,
        workspace_min: workspace.min.to_message(),
        workspace_max: workspace.max.to_message(),
        table_height: workspace.table_height,
        keep_out: workspace.keep_out,
    }
}

impl FromMessage<msg::ArmState> for (ArmState, ArmStatus) {
    fn from_message(message: &msg::ArmState) -> Result<Self> {
        let scalars = [&message.controller_time, &message.gripper_width, &message.table_height];
        let mut numbers = message.joints.iter().chain(scalars).chain(&message.keep_out);
        ensure!(numbers.all(|number| number.is_finite()), "a number is not finite");
        let state = ArmState {
            time_s: message.controller_time,
            // The message's type fixes their number.
            joints: Joints::from_column_slice(&message.joints),
            tool: FromMessage::from_message(&message.tool).context("the tool's pose")?,
            tool_velocity: FromMessage::from_message(&message.tool_velocity).context("the tool's velocity")?,
            force_n: FromMessage::from_message(&message.wrench.force).context("the force")?,
            torque_nm: FromMessage::from_message(&message.wrench.torque).context("the torque")?,
            gripper_width_m: message.gripper_width,
            grasping: message.grasping,
        };
        let corner = |corner| FromMessage::from_message(corner).context("the workspace");
        let (min, max) = (corner(&message.workspace_min)?, corner(&message.workspace_max)?);
        let msg::ArmState {
            session,
            following,
            stop_cause,
            robot_fault,
            hand_fault,
            dry_run,
            table_height,
            keep_out,
            ..
        } = message.clone();
        let workspace = Workspace { min, max, table_height, keep_out };
        Ok((state, ArmStatus { session, following, stop_cause, robot_fault, hand_fault, dry_run, workspace }))
    }
}
