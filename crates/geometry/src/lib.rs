//! Frames in types, clouds, planes and simple solids. Lengths are in metres and angles in radians.

mod cloud;
mod frames;
mod least_squares;
mod plane;
mod random;
mod solid;

pub use cloud::Cloud;
pub use frames::{Base, Camera, Object, Support, Transform};
pub use least_squares::{fit_rotation, minimize};
pub use plane::Plane;
pub use random::{Random, seeded};
pub use solid::{Shape, Solid};
