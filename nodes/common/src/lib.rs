//! What the nodes share, so that each of them only converts a message, calls a library and publishes.

mod camera;
pub mod convert;
mod health;
mod inbox;
mod model;
mod node;
mod parameters;
mod recorder;
mod schema;
pub mod tf;
pub mod topics;

pub use camera::{CameraPublisher, IntrinsicsSubscriber};
pub use inbox::{Inbox, Stamped};
pub use model::ModelSettings;
pub use node::{Node, run, run_until_interrupted};
pub use recorder::Recorder;
