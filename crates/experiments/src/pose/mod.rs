//! Training and evaluating the pose network, on rendered scenes that pass through the real preprocessing.

pub mod bench;
mod clutter;
mod evaluate;
mod loss;
mod sample;
mod scene;
mod train;

pub use evaluate::{Errors, PoseReport, evaluate, perceive};
pub use scene::Scene;
pub use train::{PoseTask, PoseTraining};

#[cfg(test)]
mod preprocess_tests;
#[cfg(test)]
mod tests;
