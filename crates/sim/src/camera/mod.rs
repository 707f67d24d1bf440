//! A depth and colour camera: ray casting, then the faults of a stereo sensor.

mod noise;
mod render;

pub use noise::SensorNoise;
pub use render::{ColoredSolid, Rendering, render};
