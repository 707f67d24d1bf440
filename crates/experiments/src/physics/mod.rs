//! Training and evaluating the physics network, on what the pose network makes of rendered scenes.

mod evaluate;
mod train;
mod weighed;

pub use evaluate::{DEFAULT_FRICTION, Measured, PhysicsReport, measure, plot};
pub use train::PhysicsTraining;
pub use weighed::{WeighedReport, read_weighed};
