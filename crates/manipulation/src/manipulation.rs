//! One goal, from the first command to the last.

use std::collections::VecDeque;

use akb_arm::{ArmCommand, ArmState, RETREAT_M, Workspace};
use akb_files::Quantity;
use nalgebra::Isometry3;

use crate::route::{Line, backed_off, is_near};
use crate::{Failure, GOAL_TOLERANCE_M, Goal, PERIOD_S, Plan, Policy, Servo, View};

const MAX_ATTEMPTS: u32 = 3;
/// How long the policy may be without a hold, and how long it may hold the part without headway.
const GRASP_TIMEOUT_S: f64 = 5.0;
const PART_TIMEOUT_S: f64 = 4.0;
/// Fingers that have been shut on nothing for this long have lost the part, or missed it.
const EMPTY_S: f64 = 0.5;
/// How long the arm may stand still on a line, or the fingers take to open.
const STUCK_S: f64 = 3.0;
/// The hand comes to rest for this long before it lets go.
const SETTLE_S: f64 = 0.6;
/// A hinge that the camera finds further from its goal is moved again.
const SEEN_TOLERANCE_RAD: f64 = 0.17;
/// Fingers this near the width that was asked for have got there.
const WIDTH_TOLERANCE_M: f64 = 0.003;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Approaching,
    /// A lid or door that cannot be pinched yet.
    Prying,
    /// The policy is in control.
    Moving,
    Releasing,
    Retreating,
    /// After a slip, or to check a hinge: to where the camera saw the object from.
    Returning,
}

impl Phase {
    pub fn name(self) -> &'static str {
        ["approaching", "prying", "moving", "releasing", "retreating", "returning"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    Command(ArmCommand),
    /// The grasp has failed or is in doubt, and the arm is out of the way: call [`Manipulation::try_again`] with new views.
    LookAgain,
    Done,
}

pub struct Manipulation {
    goal: Goal,
    attempts: u32,
    attempt: Attempt,
}

struct Attempt {
    plan: Plan,
    start: Isometry3<f64>,
    servo: Servo,
    phase: Phase,
    /// The line that the hand is on, and the ends of those that follow it in this phase.
    line: Line,
    ends: VecDeque<Isometry3<f64>>,
    /// When this phase or line had its first command, on the arm's clock.
    since_s: Option<f64>,
    /// When the arm last made headway, and where that was.
    headway: (f64, Isometry3<f64>),
    watch: Watch,
    /// What the goal ends with unless another attempt follows.
    failure: Option<Failure>,
}

/// The times at which things last went well for the policy.
#[derive(Default)]
struct Watch {
    next_action_s: f64,
    held_s: f64,
    not_empty_s: f64,
    furthest: (f64, f64),
}

impl Manipulation {
    /// An error is a refusal: nothing has moved.
    pub fn plan(goal: Goal, views: &[View], state: &ArmState, workspace: &Workspace) -> Result<Self, Failure> {
        let attempt = Attempt::new(&goal, views, state, workspace)?;
        if attempt.is_needless() {
            let opening = attempt.plan.target.joint().opening_text();
            return Err(Failure::InvalidGoal(format!("the part is open by {opening} already")));
        }
        Ok(Self { goal, attempts: 1, attempt })
    }

    /// The answer to the arm's newest state. Call it at 25 Hz or more.
    pub fn next(&mut self, policy: &Policy, state: &ArmState) -> Result<Next, Failure> {
        self.attempt.next(policy, state, self.attempts < MAX_ATTEMPTS)
    }

    /// Plans anew for the same part and opening. Returns whether anything is left to do.
    pub fn try_again(&mut self, views: &[View], state: &ArmState, workspace: &Workspace) -> Result<bool, Failure> {
        let Attempt { plan, servo, failure, .. } = &self.attempt;
        let unit = if plan.grasp.joint.kind.turns() { Quantity::Radians } else { Quantity::Meters };
        (self.goal.opening, self.goal.joint) =
            (Some(unit(plan.opening)), self.goal.joint.filter(|_| self.goal.model.is_some()));
        self.goal.let_go = Some(((servo.motion() * plan.grasp.tool).translation.vector.into(), servo.opening()));
        let next = Attempt::new(&self.goal, views, state, workspace);
        let is_off = |next: &Attempt| (next.plan.target.joint().opening - plan.opening).abs() > SEEN_TOLERANCE_RAD;
        self.attempt = match (failure, next) {
            // The arm has moved, so this is no refusal.
            (Some(failure), next) => next.map_err(|_| failure.clone())?,
            (None, Ok(next)) if is_off(&next) => next,
            (None, _) => return Ok(false),
        };
        self.attempts += 1;
        Ok(!self.attempt.is_needless())
    }

    /// Of the latest attempt.
    pub fn current_plan(&self) -> &Plan {
        &self.attempt.plan
    }

    /// The tool's poses along the whole of it.
    pub fn waypoints(&self) -> Vec<Isometry3<f64>> {
        self.attempt.plan.waypoints(&self.attempt.start)
    }

    pub fn attempts(&self) -> u32 {
        self.attempts
    }

    pub fn phase(&self) -> Phase {
        self.attempt.phase
    }

    /// Of the joint, by the hand's own motion.
    pub fn opening(&self) -> f64 {
        let Attempt { plan, servo, phase, ends, failure, .. } = &self.attempt;
        let is_pushed = *phase == Phase::Retreating && failure.is_none() && ends.len() < plan.push.len().min(2);
        if is_pushed { plan.opening } else { servo.opening() }
    }
}

impl Attempt {
    fn new(goal: &Goal, views: &[View], state: &ArmState, workspace: &Workspace) -> Result<Self, Failure> {
        let plan = Plan::new(goal, views, state, workspace)?;
        Ok(Self {
            start: state.tool,
            servo: Servo::new(plan.grasp.clone(), plan.reached, !goal.without_refit, state),
            phase: Phase::Approaching,
            line: Line { from: state.tool, to: plan.approach[0] },
            ends: plan.approach[1..].iter().copied().collect(),
            since_s: None,
            headway: (state.time_s, state.tool),
            watch: Watch::default(),
            failure: (plan.reached != plan.opening).then_some(Failure::GraspFailed),
            plan,
        })
    }

    fn is_needless(&self) -> bool {
        let [from, to] =
            [self.plan.target.joint().opening, self.plan.opening].map(|opening| self.servo.travel_at(opening));
        (to - from).abs() < GOAL_TOLERANCE_M
    }

    fn next(&mut self, policy: &Policy, state: &ArmState, may_retry: bool) -> Result<Next, Failure> {
        loop {
            if self.since_s.is_none() || !is_near(&self.headway.1, &state.tool) {
                self.headway = (state.time_s, state.tool);
            }
            let elapsed_s = state.time_s - *self.since_s.get_or_insert(state.time_s);
            let still_s = state.time_s - self.headway.0;
            let (open_width_m, grip_force_n) = (self.plan.grasp.open_width_m, self.plan.grasp.force_n());
            let open_at = |tool| Ok(Next::Command(ArmCommand { tool, gripper_width_m: open_width_m, grip_force_n }));
            let is_open = (state.gripper_width_m - open_width_m).abs() < WIDTH_TOLERANCE_M;
            let is_on_a_line =
                matches!(self.phase, Phase::Approaching | Phase::Prying | Phase::Retreating | Phase::Returning);
            if is_on_a_line && !self.line.has_arrived(state, still_s) {
                return if still_s > STUCK_S {
                    Err(Failure::ArmStuck)
                } else {
                    open_at(self.line.pose_after(elapsed_s))
                };
            }
            match (self.phase, self.ends.pop_front()) {
                (_, Some(to)) => self.line = Line { from: self.line.to, to },
                (Phase::Approaching | Phase::Releasing, _) if !is_open && still_s > STUCK_S => {
                    return Err(Failure::ArmStopped(format!(
                        "the fingers did not open to {:.0} mm",
                        open_width_m * 1e3
                    )));
                }
                (Phase::Approaching, _) if !is_open => return open_at(self.line.to),
                (Phase::Approaching, _) if !self.plan.pry.is_empty() => {
                    (self.ends, self.phase) = (self.plan.pry.clone().into(), Phase::Prying);
                }
                (Phase::Approaching, _) => {
                    self.servo.begin(state);
                    let now_s = state.time_s;
                    self.watch =
                        Watch { next_action_s: now_s, held_s: now_s, not_empty_s: now_s, furthest: (now_s, f64::MIN) };
                    self.phase = Phase::Moving;
                }
                (Phase::Moving, _) if self.act(policy, state) => return Ok(Next::Command(self.servo.command())),
                (Phase::Moving, _) => self.phase = Phase::Releasing,
                (Phase::Releasing, _) if elapsed_s < SETTLE_S => return Ok(Next::Command(self.servo.command())),
                (Phase::Releasing, _) if !is_open => return open_at(self.headway.1),
                (Phase::Releasing, _) => {
                    self.line = Line { from: state.tool, to: backed_off(&state.tool, RETREAT_M) };
                    self.ends.extend(self.plan.push.iter().filter(|_| self.failure.is_none()));
                    self.phase = Phase::Retreating;
                }
                (Phase::Retreating | Phase::Prying, _) => {
                    // The hand cannot feel that a lid has turned in its fingers, or that the box has tipped with it.
                    let is_worth_it = match &self.failure {
                        Some(failure) => *failure == Failure::GraspFailed,
                        None => self.plan.grasp.joint.kind.turns(),
                    };
                    let way_back =
                        (may_retry && is_worth_it).then(|| self.plan.way_back(state, &self.start, self.servo.motion()));
                    let Some(ends) = way_back.flatten() else {
                        return self.failure.clone().map_or(Ok(Next::Done), Err);
                    };
                    (self.ends, self.phase) = (ends.into(), Phase::Returning);
                }
                (Phase::Returning, _) => return Ok(Next::LookAgain),
            }
            self.since_s = None;
        }
    }

    /// Lets the policy take its step, if that is due. Returns whether it goes on.
    fn act(&mut self, policy: &Policy, state: &ArmState) -> bool {
        let (now_s, watch) = (state.time_s, &mut self.watch);
        if now_s < watch.next_action_s {
            return true;
        }
        // A little early, so that rounding cannot make it skip a state.
        watch.next_action_s = now_s + PERIOD_S * 0.95;
        let (observation, goal_m) = (self.servo.observe(state), self.servo.goal_m());
        if observation.grasping {
            watch.held_s = now_s;
        }
        if !observation.closing || observation.grasping || state.gripper_width_m > WIDTH_TOLERANCE_M / 3.0 {
            watch.not_empty_s = now_s;
        }
        if observation.grasping && observation.travel_m > watch.furthest.1 + 0.003 {
            watch.furthest = (now_s, observation.travel_m);
        }
        let is_stuck =
            now_s - watch.furthest.0 > PART_TIMEOUT_S + if watch.furthest.1 > 0.0 { 0.0 } else { GRASP_TIMEOUT_S };
        if now_s - watch.held_s > GRASP_TIMEOUT_S || now_s - watch.not_empty_s > EMPTY_S || is_stuck {
            self.failure = Some(if observation.grasping { Failure::PartStuck } else { Failure::GraspFailed });
            self.servo.relax();
            return false;
        }
        if observation.grasping && observation.travel_m > goal_m - GOAL_TOLERANCE_M {
            self.servo.rest();
            return false;
        }
        self.servo.act(&policy.action(&observation, goal_m));
        // A stiff joint needs the target past the goal, since only the springs pull.
        self.servo.stop_at_goal(0.01 * (now_s - watch.furthest.0));
        true
    }
}
