//! The simulated scene: arm, hand, objects and a noisy depth camera.

pub mod camera;
