//! Training, evaluating and timing the manipulation policy.

mod bench;
mod cases;
mod curves;
mod environment;
mod evaluate;
mod senses;
mod train;
mod trial;

pub use bench::{bench_learners, bench_simulator};
pub use cases::Subjects;
pub use evaluate::{Evaluation, Experiment};
pub use senses::State;
pub use train::PolicyTraining;
pub use trial::{Omissions, Record};

#[cfg(test)]
mod tests;
