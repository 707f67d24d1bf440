//! Layers, Adam, checkpoints and off-policy learners on libtorch.

mod adam;
mod checkpoint;
mod device;
mod layers;
mod parameters;
pub mod rl;

pub use adam::Adam;
pub use checkpoint::{Checkpoint, CheckpointError};
pub use device::{NoCuda, choose_device, exit_at_once, prepare_runtime, training_precision};
pub use layers::{LayerNorm, Linear, Mlp, SelfAttention};
pub use parameters::{ParameterBuilder, Parameters};
pub use tch::Device;
