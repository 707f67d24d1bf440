//! From an object's cloud to its parts, joints and physics.

pub mod physics;
pub mod pose;
mod tracking;

pub use physics::PhysicsEstimator;
pub use pose::{Perceived, PoseEstimator};
pub use tracking::{Tracked, Tracker};
