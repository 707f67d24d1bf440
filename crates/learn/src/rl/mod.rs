//! Off-policy learning for tasks with a goal.
//!
//! One learner is both SAC (Haarnoja et al., 2018) and TQC (Kuznetsov et al., 2020), and its replay buffer relabels
//! goals in hindsight (HER; Andrychowicz et al., 2017). A goal is one number. Each step costs 1 until it is reached,
//! and up to 1 more for whatever else the task dislikes.

mod actor;
mod config;
mod critics;
mod environment;
mod learner;
mod replay;
mod trainer;

pub use actor::Actor;
pub use config::{Algorithm, LearnerConfig, TrainerConfig};
pub use environment::{Environment, Episode, Step, TaskShape};
pub use learner::Learner;
pub use replay::{Batch, Replay};
pub use trainer::{Counts, Resumed, Trainer};

#[cfg(test)]
mod tests;
