//! The pose module: a PointNet++ votes on parts and joints, and a solver finds the one object that fits the votes.

mod alignment;
mod batch;
mod config;
mod estimator;
mod faces;
mod heads;
mod hypothesis;
mod input;
mod look;
mod neighbors;
mod network;
mod proposal;
mod rigid;
mod segments;
mod solver;
mod votes;

pub(crate) use config::first_broken;
pub use config::{Category, Level, NetworkConfig};
pub use estimator::{FRAGMENT_SHARE, PoseEstimator};
pub(crate) use faces::Faces;
pub use heads::{Head, Heads, MAX_DEPTH};
pub use input::Input;
pub use look::Perceived;
pub(crate) use look::floats;
pub(crate) use neighbors::Neighbors;
pub use network::{Output, PoseNetwork};
pub(crate) use network::{dropped_out, max_over_neighbors};
pub(crate) use solver::MIN_CONFIDENCE;
pub use solver::solve;
pub use votes::Votes;
