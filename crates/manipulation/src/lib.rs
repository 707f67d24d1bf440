//! From what the camera shows and the arm's state to the arm's next command.
//!
//! Nothing here can see the simulator. [`Manipulation`] reads as the method: choose the part that the [`Goal`] means,
//! measure where it can be pinched, bring the hand near along a checked route, let a [`Policy`] take hold and move the
//! part, then let go and back away.

mod failure;
mod goal;
mod grasp;
mod lift;
mod manipulation;
mod policy;
mod route;
mod scene;
mod servo;
mod track;

pub use failure::Failure;
pub use goal::Goal;
pub use grasp::Grasp;
pub use lift::{Lift, pinches};
pub use manipulation::{Manipulation, Next, Phase};
pub use policy::{Policy, policy_checkpoint, scripted_action};
pub use route::{PRE_GRASP_DISTANCE_M, Plan};
pub use scene::{FRAMES_PER_GOAL, KnownObject, SeenObject, Target, View};
pub use servo::{ACTION_COUNT, Action, FEATURE_COUNT, GOAL_TOLERANCE_M, Observation, PERIOD_S, Servo, TRAVEL_SCALE_M};

#[cfg(test)]
mod tests;
