//! The simulated scene: arm, hand, objects and a noisy depth camera.

pub mod camera;
mod contact;
mod exercise;
mod object;
mod physics;
mod robot;
mod scenario;
mod scene;
mod station;
mod views;

pub use exercise::Exercise;
pub use physics::STEP_S;
pub use robot::Embodiment;
pub use scenario::{Scenario, Task};
pub use scene::{Actuation, Scene, Truth};
pub use station::Station;
pub use views::{camera_pose, capture, overview, portraits};

#[cfg(test)]
mod tests;
