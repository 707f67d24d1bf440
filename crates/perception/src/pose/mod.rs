//! The pose module: a PointNet++ votes on parts and joints, and a solver finds the one object that fits the votes.

mod config;
mod estimator;
mod heads;
mod hypothesis;
mod input;
mod neighbors;
mod network;
mod rigid;
mod solver;
mod votes;

pub use config::{Category, Level, NetworkConfig};
pub(crate) use estimator::floats;
pub use estimator::{Perceived, PoseEstimator};
pub use heads::{Head, Heads};
pub use input::Input;
pub use network::{Output, PoseNetwork};
pub use solver::solve;
pub use votes::Votes;
