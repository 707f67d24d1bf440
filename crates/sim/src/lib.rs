//! The simulated scene: arm, hand, objects and a noisy depth camera.

pub mod camera;
mod contact;
mod exercise;
mod hull;
mod object;
mod physics;
mod robot;
mod scenario;
mod scene;
mod station;
mod views;

pub use exercise::Exercise;
pub use physics::STEP_S;
pub use robot::{Embodiment, friction_with_fingers};
pub use scenario::{Load, MAX_BASE_SHIFT_M, Mount, Scenario, Task, Viewpoint};
pub use scene::{Actuation, Scene, Truth};
pub use station::Station;
pub use views::{capture, capture_exactly, overview, portraits, portraits_of};

#[cfg(test)]
mod tests;
