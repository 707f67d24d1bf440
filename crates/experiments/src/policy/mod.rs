//! Training, evaluating and timing the manipulation policy.

mod bench;
mod environment;
mod evaluate;
mod perception_error;
mod train;
mod trial;

pub use bench::{bench_learners, bench_simulator};
pub use evaluate::{Evaluation, State, evaluate};
pub use train::PolicyTraining;

#[cfg(test)]
mod tests;
