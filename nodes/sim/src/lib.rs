//! What every simulator in a graph needs: a camera, and a clock that waits for the other nodes.

mod camera;
mod pacer;

pub use camera::{LEAST_FPS, SimCamera};
pub use pacer::Pacer;
