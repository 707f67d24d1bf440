//! The simulated scene: arm, hand, objects and a noisy depth camera.

pub mod camera;
mod object;
mod physics;
mod robot;
mod scenario;
mod scene;
mod views;

pub use physics::STEP_S;
pub use robot::Embodiment;
pub use scenario::{Scenario, Task};
pub use scene::{Scene, Truth};
pub use views::camera_pose;

#[cfg(test)]
mod tests;
