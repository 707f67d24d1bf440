//! One goal, from the first command to the last.

use std::collections::VecDeque;

use akb_arm::{ArmCommand, ArmState};
use akb_objects::JointKind;
use nalgebra::Translation3;

use crate::path::Line;
use crate::plan::{Plan, RETREAT_M};
use crate::{Failure, GOAL_TOLERANCE_M, Grasp, PERIOD_S, Policy, SeenObject, Servo};

const POLICY_TIMEOUT_S: f64 = 12.0;
/// How late the arm may be at the end of a line.
const LINE_TIMEOUT_S: f64 = 3.0;
/// The hand comes to rest for this long before it lets go, and the fingers get as long to open.
const SETTLE_S: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Approaching,
    /// The policy is in control.
    Moving,
    Releasing,
    Retreating,
}

impl Phase {
    pub fn name(self) -> &'static str {
        ["approaching", "moving", "releasing", "retreating"][self as usize]
    }
}

/// How much further a joint is opened when the goal does not say, in radians or metres.
pub fn default_change(kind: JointKind) -> f64 {
    if kind.turns() { 45_f64.to_radians() } else { 0.1 }
}

pub struct Manipulation {
    servo: Servo,
    goal_m: f64,
    phase: Phase,
    /// What remains of the approach or the retreat.
    lines: VecDeque<Line>,
    /// When this phase or line had its first command, on the arm's clock.
    since_s: Option<f64>,
    next_action_s: f64,
}

impl Manipulation {
    /// Plans to open the joint by a further `change`. An error is a refusal: nothing has moved.
    pub fn plan(target: &SeenObject, change: Option<f64>, state: &ArmState) -> Result<Self, Failure> {
        let grasp = Grasp::plan(&target.estimate, &target.physics)?;
        let change = change.unwrap_or_else(|| default_change(grasp.joint().kind));
        let goal_m = change * grasp.travel_per_opening();
        if !(goal_m > GOAL_TOLERANCE_M && goal_m.is_finite()) {
            let least = GOAL_TOLERANCE_M / grasp.travel_per_opening();
            return Err(Failure::InvalidGoal(format!("the change must be a number above {least:.3}, not {change}")));
        }
        let obstacles: Vec<_> = target.estimate.parts.iter().map(|part| part.solid()).collect();
        let Plan { grasp, approach } = Plan::find(&grasp, goal_m, &obstacles, state)?;
        Ok(Self {
            servo: Servo::new(grasp, state),
            goal_m,
            phase: Phase::Approaching,
            lines: approach.into(),
            since_s: None,
            next_action_s: 0.0,
        })
    }

    /// The answer to the arm's newest state, or `None` when the goal is reached. Call it at 25 Hz or more.
    pub fn command(&mut self, policy: &Policy, state: &ArmState) -> Result<Option<ArmCommand>, Failure> {
        let elapsed_s = state.time_s - *self.since_s.get_or_insert(state.time_s);
        let Grasp { open_width_m, force_n, .. } = *self.servo.grasp();
        let open_at = |tool| ArmCommand { tool, gripper_width_m: open_width_m, grip_force_n: force_n };
        match (self.phase, self.lines.front()) {
            (Phase::Approaching | Phase::Retreating, Some(line)) if line.has_arrived(state) => {
                self.lines.pop_front();
                self.enter(self.phase, policy, state)
            }
            (Phase::Approaching | Phase::Retreating, Some(line)) => {
                if elapsed_s > line.duration_s() + LINE_TIMEOUT_S {
                    return Err(Failure::ArmStuck);
                }
                Ok(Some(open_at(line.pose_after(elapsed_s))))
            }
            (Phase::Approaching, None) => {
                self.servo = Servo::new(self.servo.grasp().clone(), state);
                self.enter(Phase::Moving, policy, state)
            }
            (Phase::Moving, _) if state.time_s < self.next_action_s => Ok(Some(self.servo.command())),
            (Phase::Moving, _) => {
                let observation = self.servo.observe(state);
                if observation.grasping && observation.travel_m > self.goal_m - GOAL_TOLERANCE_M {
                    return self.enter(Phase::Releasing, policy, state);
                }
                if elapsed_s > POLICY_TIMEOUT_S {
                    return Err(if observation.grasping { Failure::PartStuck } else { Failure::GraspFailed });
                }
                self.servo.act(&policy.action(&observation, self.goal_m));
                // A little early, so that rounding cannot make it skip a state.
                self.next_action_s = state.time_s + PERIOD_S * 0.95;
                Ok(Some(self.servo.command()))
            }
            (Phase::Releasing, _) if elapsed_s < SETTLE_S => {
                self.servo.observe(state);
                Ok(Some(self.servo.command()))
            }
            (Phase::Releasing, _) if elapsed_s < 2.0 * SETTLE_S => Ok(Some(open_at(self.servo.command().tool))),
            (Phase::Releasing, _) => {
                self.lines =
                    [Line { from: state.tool, to: state.tool * Translation3::new(0.0, 0.0, -RETREAT_M) }].into();
                self.enter(Phase::Retreating, policy, state)
            }
            (Phase::Retreating, None) => Ok(None),
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// How far the joint has opened, by the hand's own motion.
    pub fn change(&self) -> f64 {
        self.servo.travel_m() / self.servo.grasp().travel_per_opening()
    }

    fn enter(&mut self, phase: Phase, policy: &Policy, state: &ArmState) -> Result<Option<ArmCommand>, Failure> {
        (self.phase, self.since_s) = (phase, None);
        self.command(policy, state)
    }
}
