//! The force experiment: the Panda grips and lifts an object that has true, predicted or default physics.

mod compare;
mod recorded;
mod rig;
mod slip;

pub use compare::{GripReport, lift_objects};
pub use recorded::RecordedReport;
