//! One goal, from the first command to the last.

use std::collections::VecDeque;

use akb_arm::{ArmCommand, ArmState, RETREAT_M, Workspace};
use akb_objects::JointKind;
use nalgebra::{Isometry3, Translation3};

use crate::path::{Line, is_near};
use crate::plan::Plan;
use crate::{Failure, GOAL_TOLERANCE_M, Grasp, PERIOD_S, Policy, SeenObject, Servo};

const POLICY_TIMEOUT_S: f64 = 12.0;
/// How long the arm may stand still on a line, or the fingers take to open.
const STUCK_S: f64 = 3.0;
/// The hand comes to rest for this long before it lets go.
const SETTLE_S: f64 = 0.6;
/// Fingers this near the width that was asked for have got there.
const WIDTH_TOLERANCE_M: f64 = 0.003;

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
    /// When the arm last made headway, and where that was.
    headway: (f64, Isometry3<f64>),
    next_action_s: f64,
    waypoints: Vec<Isometry3<f64>>,
}

impl Manipulation {
    /// Plans to open the joint by a further `change`. An error is a refusal: nothing has moved.
    pub fn plan(
        target: &SeenObject,
        change: Option<f64>,
        state: &ArmState,
        workspace: &Workspace,
    ) -> Result<Self, Failure> {
        let grasp = Grasp::plan(&target.estimate, &target.physics)?;
        let change = change.unwrap_or_else(|| default_change(grasp.joint().kind));
        let goal_m = change * grasp.travel_per_opening();
        if !(goal_m > GOAL_TOLERANCE_M && goal_m.is_finite()) {
            let least = GOAL_TOLERANCE_M / grasp.travel_per_opening();
            return Err(Failure::InvalidGoal(format!("the change must be a number above {least:.3}, not {change}")));
        }
        let obstacles: Vec<_> = target.estimate.parts.iter().map(|part| part.solid()).collect();
        let plan = Plan::find(&grasp, goal_m, &obstacles, state, workspace)?;
        let (waypoints, Plan { grasp, approach }) = (plan.waypoints(goal_m), plan);
        Ok(Self {
            servo: Servo::new(grasp, state),
            goal_m,
            phase: Phase::Approaching,
            lines: approach.into(),
            since_s: None,
            headway: (state.time_s, state.tool),
            next_action_s: 0.0,
            waypoints,
        })
    }

    /// The answer to the arm's newest state, or `None` when the goal is reached. Call it at 25 Hz or more.
    pub fn command(&mut self, policy: &Policy, state: &ArmState) -> Result<Option<ArmCommand>, Failure> {
        if self.since_s.is_none() || !is_near(&self.headway.1, &state.tool) {
            self.headway = (state.time_s, state.tool);
        }
        let (elapsed_s, still_s) =
            (state.time_s - *self.since_s.get_or_insert(state.time_s), state.time_s - self.headway.0);
        let Grasp { open_width_m, force_n, .. } = *self.servo.grasp();
        let open_at = |tool| ArmCommand { tool, gripper_width_m: open_width_m, grip_force_n: force_n };
        let is_open = (state.gripper_width_m - open_width_m).abs() < WIDTH_TOLERANCE_M;
        match (self.phase, self.lines.front()) {
            (Phase::Approaching | Phase::Retreating, Some(line)) if line.has_arrived(state, still_s) => {
                self.lines.pop_front();
                self.enter(self.phase, policy, state)
            }
            (Phase::Approaching | Phase::Retreating, Some(line)) => {
                if still_s > STUCK_S {
                    return Err(Failure::ArmStuck);
                }
                Ok(Some(open_at(line.pose_after(elapsed_s))))
            }
            (Phase::Approaching | Phase::Releasing, None) if !is_open && elapsed_s > STUCK_S => {
                Err(Failure::ArmStopped(format!("the fingers did not open to {:.0} mm", open_width_m * 1e3)))
            }
            (Phase::Approaching, None) if !is_open => Ok(Some(open_at(self.headway.1))),
            (Phase::Approaching, None) => {
                self.servo = Servo::new(self.servo.grasp().clone(), state);
                self.enter(Phase::Moving, policy, state)
            }
            (Phase::Moving, _) if state.time_s < self.next_action_s => Ok(Some(self.servo.command())),
            (Phase::Moving, _) => {
                let observation = self.servo.observe(state);
                if observation.grasping && observation.travel_m > self.goal_m - GOAL_TOLERANCE_M {
                    self.servo.finish_at(self.goal_m);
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
            (Phase::Releasing, _) if !is_open => Ok(Some(open_at(self.servo.command().tool))),
            (Phase::Releasing, _) => {
                self.lines =
                    [Line { from: state.tool, to: state.tool * Translation3::new(0.0, 0.0, -RETREAT_M) }].into();
                self.enter(Phase::Retreating, policy, state)
            }
            (Phase::Retreating, None) => Ok(None),
        }
    }

    /// The tool's poses along the whole planned motion.
    pub fn waypoints(&self) -> &[Isometry3<f64>] {
        &self.waypoints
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
