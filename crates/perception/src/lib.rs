//! From an object's cloud to its parts, joints, shape and physics.

pub mod physics;
pub mod pose;
pub mod shape;
mod tracking;

pub use akb_learn::Device;
pub use physics::PhysicsEstimator;
pub use pose::{Perceived, PoseEstimator};
pub use shape::{Reconstruction, ShapeEstimator};
pub use tracking::{Tracked, Tracker};
