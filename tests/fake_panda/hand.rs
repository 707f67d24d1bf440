//! The hand's protocol. As on the real one, a command is answered only when the fingers have come to rest.

use std::net::TcpListener;

use akb_arm::{ArmState, MAX_GRIPPER_WIDTH_M};
use franka::wire::HeaderLayout;
use franka::wire::gripper::{
    GRIPPER_VERSION, GraspRequest, GripperCommand, GripperMoveRequest, GripperState, GripperStatus,
};
use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, IntoBytes};

use crate::connection::{Connection, Request};

const STATE_PERIOD_MS: u64 = 50;
/// Fingers that have moved less than this for this long have come to rest.
const REST_M: f64 = 0.0003;
const REST_MS: u64 = 150;
const MOVE_FORCE_N: f64 = 10.0;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// It neither moves nor answers, not even to a stop.
    Blocked,
    /// Every grasp is answered as unsuccessful.
    Unsuccessful,
    /// It reports that it cannot open at all.
    Unhomed,
}

#[derive(Default, Serialize)]
pub struct Record {
    commands: Vec<String>,
}

pub struct Hand {
    pub record: Record,
    connection: Connection,
    fault: Option<Fault>,
    /// The fingers' target width and force.
    drive: [f64; 2],
    /// The command that is running, and the widths at which it would have succeeded.
    running: Option<(Request, [f64; 2])>,
    /// When the fingers last moved, and to what width.
    last_motion: (u64, f64),
    is_grasped: bool,
    next_state_ms: u64,
}

impl Hand {
    pub fn new(listener: TcpListener) -> Self {
        Self {
            record: Record::default(),
            connection: Connection::new(listener, HeaderLayout::Gripper),
            fault: None,
            drive: [MAX_GRIPPER_WIDTH_M, MOVE_FORCE_N],
            running: None,
            last_motion: (0, MAX_GRIPPER_WIDTH_M),
            is_grasped: false,
            next_state_ms: 0,
        }
    }

    pub fn suffer(&mut self, fault: Fault) {
        self.fault = Some(fault);
    }

    pub fn open(&mut self) {
        (self.drive, self.is_grasped) = ([MAX_GRIPPER_WIDTH_M, MOVE_FORCE_N], false);
    }

    /// Returns the width that the fingers make for, and their force.
    pub fn exchange(&mut self, state: &ArmState, time_ms: u64) -> [f64; 2] {
        let width_m = state.gripper_width_m;
        if (width_m - self.last_motion.1).abs() > REST_M {
            self.last_motion = (time_ms, width_m);
        }
        if let Some((request, [least, most])) = self.running.take_if(|_| time_ms > self.last_motion.0 + REST_MS) {
            let is_grasp = request.command == GripperCommand::Grasp as u32;
            let is_good = (least..most).contains(&width_m) && !(is_grasp && self.fault == Some(Fault::Unsuccessful));
            self.is_grasped = is_grasp && is_good;
            if !is_good {
                self.drive = [width_m, 0.0];
            }
            let status = if is_good { GripperStatus::Success } else { GripperStatus::Unsuccessful };
            self.connection.answer(&request, &status.to_u16().to_le_bytes());
        }
        while self.running.is_none()
            && let Some(request) = self.connection.next_request()
        {
            self.begin(request);
            self.last_motion.0 = time_ms;
        }
        if time_ms >= self.next_state_ms {
            self.next_state_ms = time_ms + STATE_PERIOD_MS;
            let widest_m = if self.fault == Some(Fault::Unhomed) { 0.0 } else { MAX_GRIPPER_WIDTH_M };
            let (message_id, width, max_width) = ((time_ms as u32).into(), width_m.into(), widest_m.into());
            let state =
                GripperState { message_id, width, max_width, is_grasped: self.is_grasped.into(), ..Default::default() };
            self.connection.send_state(state.as_bytes());
        }
        self.drive
    }

    fn begin(&mut self, request: Request) {
        let command = GripperCommand::from_u16(request.command as u16);
        if command == Some(GripperCommand::Connect) {
            self.connection.answer(&request, [0, GRIPPER_VERSION].map(u16::to_le_bytes).as_flattened());
            return self.connection.welcome(&request);
        }
        self.record.commands.extend(command.map(|command| format!("{command:?}")));
        if self.fault == Some(Fault::Blocked) {
            return;
        }
        let (drive, window) = if let Ok(grasp) = GraspRequest::read_from_bytes(&request.payload) {
            let width_m = grasp.width.get();
            ([0.0, grasp.force.get()], [width_m - grasp.epsilon_inner.get(), width_m + grasp.epsilon_outer.get()])
        } else if let Ok(GripperMoveRequest { width, .. }) = GripperMoveRequest::read_from_bytes(&request.payload) {
            ([width.get(), MOVE_FORCE_N], [width.get() - 0.002, width.get() + 0.002])
        } else {
            return self.connection.answer(&request, &GripperStatus::Fail.to_u16().to_le_bytes());
        };
        (self.drive, self.running, self.is_grasped) = (drive, Some((request, window)), false);
    }
}
