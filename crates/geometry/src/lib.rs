//! Frames in types, clouds, planes, solids and meshes. Lengths are in metres and angles in radians.

mod bounds;
mod cloud;
mod collision;
mod decomposition;
mod frames;
mod least_squares;
mod mesh;
mod moments;
mod plane;
mod random;
mod raster;
mod repair;
mod solid;
mod surface;

pub use bounds::Bounds;
pub use cloud::Cloud;
pub use collision::{collision_pose, collision_shape};
pub use frames::{Base, Camera, Object, Support, Transform};
pub use least_squares::{fit_rotation, minimize};
pub use mesh::Mesh;
pub use moments::Moments;
pub use plane::Plane;
pub use random::{Random, seeded};
pub use raster::rasterize;
pub use solid::{Shape, Solid};
pub use surface::Surface;
