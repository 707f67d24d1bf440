//! What the nodes share, so that each of them only converts a message, calls a library and publishes.

mod arm_client;
mod arm_publisher;
mod camera;
pub mod convert;
mod health;
mod inbox;
mod interrupt;
mod model;
mod node;
mod parameters;
mod plan_view;
mod recorder;
mod schema;
pub mod tf;
pub mod topics;

pub use arm_client::{ArmClient, ArmError, Session};
pub use arm_publisher::ArmPublisher;
pub use camera::{CameraPublisher, IntrinsicsSubscriber};
pub use inbox::{Inbox, Stamped};
pub use interrupt::Interrupt;
pub use model::{DeviceName, ModelSettings};
pub use node::{Node, exit_code, run, run_to_end};
pub use plan_view::PlanView;
pub use recorder::Recorder;
