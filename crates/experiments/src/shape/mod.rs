//! Training and evaluating the shape network, on what the pose network makes of rendered scenes.

mod bench;
mod body;
mod evaluate;
mod sample;
mod train;

pub use bench::bench;
pub use body::{Body, chamfer};
pub use evaluate::{Outcome, ShapeReport, Shown};
pub use train::ShapeTraining;
