//! From an estimate and the arm's state to the arm's next command.
//!
//! Nothing here can see the simulator. [`Manipulation`] reads as the method: plan a [`Grasp`], bring the hand near it
//! along a checked path, let a [`Policy`] pinch the part and move it, then let go and back away.

mod failure;
mod grasp;
mod manipulation;
mod path;
mod plan;
mod policy;
mod selection;
mod servo;

pub use failure::Failure;
pub use grasp::Grasp;
pub use manipulation::{Manipulation, Phase, default_change};
pub use plan::PRE_GRASP_DISTANCE_M;
pub use policy::{Policy, policy_checkpoint, scripted_action};
pub use selection::{FRAMES_PER_GOAL, SeenObject, select_target};
pub use servo::{ACTION_COUNT, Action, FEATURE_COUNT, GOAL_TOLERANCE_M, Observation, PERIOD_S, Servo, TRAVEL_SCALE_M};

#[cfg(test)]
mod tests;
