//! The commands of a lift. From the fingers' contact on it goes by the clock, so that all its force curves line up.

use std::collections::VecDeque;
use std::f64::consts::PI;

use akb_arm::{ArmCommand, ArmState, MAX_GRIPPER_WIDTH_M};
use nalgebra::{Isometry3, Translation3};

use crate::Failure;
use crate::route::{Line, is_near};

pub const HEIGHT_M: f64 = 0.06;
/// Enough for the 2 kg that the compliant arm can raise, even if they are slippery.
const GRIP_FORCE_N: f64 = 30.0;
/// How long the way up or down takes, and how long the hand then rests.
const STROKE_S: f64 = 1.5;
const REST_S: f64 = 2.0;
/// From the contact to the lift. A real hand has reported its grasp by then.
const GRIP_S: f64 = 1.0;
/// How long the arm may stand still on a line, or the fingers without doing what they were told.
const STUCK_S: f64 = 4.0;
/// Fingers whose reading trembles never stand still.
const LONGEST_FINGERS_S: f64 = 10.0;
/// Fingers that have moved less have stood still. With less than the next between them, they are empty.
const STILL_M: f64 = 0.0005;
const EMPTY_M: f64 = 0.002;
const OPEN_M: f64 = MAX_GRIPPER_WIDTH_M - 0.003;
/// A weight stretches the arm's springs. A hand that has risen less has not raised it.
const LEAST_RISE_M: f64 = 0.015;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Approaching,
    /// The hand waits where it will hold the object, touching nothing, so that the bias of the arm's forces can be read.
    Taring,
    Descending,
    Gripping,
    Lifting,
    Holding,
    Lowering,
    Releasing,
    Retreating,
    Done,
}

pub struct Lift {
    pinch: Isometry3<f64>,
    /// What is left of the approach, which ends at the pinch.
    lines: VecDeque<Line>,
    phase: Phase,
    /// When this phase or line had its first command, on the arm's clock.
    since_s: Option<f64>,
    last_motion: ArmState,
    /// It is told once the hand is clear of the object again.
    failure: Option<Failure>,
}

impl Lift {
    /// On straight lines through `approach` to the `pinch`. Nothing here checks them.
    pub fn along(approach: &[Isometry3<f64>], pinch: Isometry3<f64>, state: &ArmState) -> Self {
        let (starts, ends) = ([&state.tool].into_iter().chain(approach), approach.iter().chain([&pinch]));
        let lines = starts.zip(ends).map(|(from, to)| Line { from: *from, to: *to }).collect();
        Self { pinch, lines, phase: Phase::Approaching, since_s: None, last_motion: *state, failure: None }
    }

    pub fn phase(&self) -> &'static str {
        let names = ["approaching", "taring", "approaching", "gripping", "lifting", "holding", "lowering", "releasing"];
        names.get(self.phase as usize).unwrap_or(&"retreating")
    }

    /// The tool's poses on what is left of the way.
    pub fn waypoints(&self) -> Vec<Isometry3<f64>> {
        self.lines.iter().map(|line| line.from).chain([self.pinch]).collect()
    }

    /// The answer to the arm's newest state, or `None` when all is done. Call it at 25 Hz or more.
    pub fn next(&mut self, state: &ArmState) -> Result<Option<ArmCommand>, Failure> {
        let has_moved = matches!(self.phase, Phase::Approaching | Phase::Descending)
            && !is_near(&self.last_motion.tool, &state.tool)
            || (self.last_motion.gripper_width_m - state.gripper_width_m).abs() > STILL_M;
        if has_moved || self.since_s.is_none() {
            self.last_motion = *state;
        }
        let elapsed_s = state.time_s - *self.since_s.get_or_insert(state.time_s);
        let still_s = state.time_s - self.last_motion.time_s;
        let (is_open, holds) = (state.gripper_width_m > OPEN_M, state.grasping && state.gripper_width_m > EMPTY_M);
        let stroke = (1.0 - (PI * (elapsed_s / STROKE_S).min(1.0)).cos()) / 2.0;
        let raised = |share: f64| Translation3::new(0.0, 0.0, share * HEIGHT_M) * self.pinch;
        let open =
            |tool| Ok(Some(ArmCommand { tool, gripper_width_m: MAX_GRIPPER_WIDTH_M, grip_force_n: GRIP_FORCE_N }));
        let closed = |tool| Ok(Some(ArmCommand { tool, gripper_width_m: 0.0, grip_force_n: GRIP_FORCE_N }));

        self.phase = match self.phase {
            Phase::Approaching if self.lines.len() == 1 => Phase::Taring,
            Phase::Approaching | Phase::Descending => match self.lines.front() {
                None => Phase::Gripping,
                Some(line) if line.has_arrived(state, still_s) && is_open => {
                    self.lines.pop_front();
                    self.phase
                }
                Some(_) if still_s > STUCK_S => return Err(Failure::ArmStuck),
                // The fingers open before they come near.
                Some(line) if !is_open => {
                    self.since_s = Some(state.time_s);
                    return open(line.from);
                }
                Some(line) => return open(line.pose_after(elapsed_s)),
            },
            Phase::Taring if elapsed_s < REST_S => return open(self.lines[0].from),
            Phase::Taring => Phase::Descending,
            Phase::Gripping if still_s < if holds { GRIP_S } else { STUCK_S } && elapsed_s < LONGEST_FINGERS_S => {
                return closed(self.pinch);
            }
            Phase::Gripping if holds => Phase::Lifting,
            Phase::Gripping => {
                self.failure = Some(Failure::NothingHeld);
                Phase::Releasing
            }
            Phase::Lifting if elapsed_s < STROKE_S => return closed(raised(stroke)),
            Phase::Lifting => Phase::Holding,
            Phase::Holding if elapsed_s < REST_S => return closed(raised(1.0)),
            Phase::Holding => {
                let is_low = state.tool.translation.z < self.pinch.translation.z + LEAST_RISE_M;
                self.failure = if holds { is_low.then_some(Failure::TooHeavy) } else { Some(Failure::NothingHeld) };
                Phase::Lowering
            }
            Phase::Lowering if elapsed_s < REST_S => return closed(raised(1.0 - stroke)),
            Phase::Lowering => Phase::Releasing,
            Phase::Releasing if is_open => Phase::Retreating,
            Phase::Releasing if still_s < STUCK_S && elapsed_s < LONGEST_FINGERS_S => return open(self.pinch),
            Phase::Releasing => return Err(Failure::ArmStopped("the fingers did not open".into())),
            Phase::Retreating if elapsed_s < REST_S => return open(raised(stroke)),
            Phase::Retreating => Phase::Done,
            Phase::Done => return self.failure.clone().map_or(Ok(None), Err),
        };
        self.since_s = None;
        self.next(state)
    }
}
