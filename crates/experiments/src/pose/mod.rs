//! Training and evaluating the pose network, on scenes that pass through the real preprocessing.

pub mod bench;
mod errors;
mod evaluate;
mod loss;
mod sample;
mod supply;
mod train;

pub use errors::{Errors, closest_truth, compare};
pub use evaluate::{Outcomes, PoseReport, Scores, of_object};
pub use supply::OwnData;
pub use train::{PoseTask, PoseTraining};

#[cfg(test)]
mod preprocess_tests;
#[cfg(test)]
mod tests;
