//! One file for each family.

pub mod bin;
pub mod book;
pub mod bottle;
pub mod bucket;
pub mod cabinet;
pub mod clip;
pub mod cutter;
pub mod drawer;
pub mod eyeglasses;
pub mod laptop;
pub mod lidded_box;
pub mod lighter;
pub mod pliers;
pub mod scissors;
pub mod stand;
pub mod stapler;

/// What a family is made with.
mod prelude {
    pub use std::f64::consts::{FRAC_PI_2, PI, TAU};

    pub use akb_geometry::Bounds;
    pub use nalgebra::{Isometry3, Point3, Vector3};

    pub(super) use crate::generators::Design;
    pub use crate::generators::blocks::{Side::*, *};
    pub use crate::generators::handle::Handle;
    pub use crate::generators::kit::{BASE, BRIGHT_METAL, DARK, Kit, WHITE};
    pub use crate::generators::stock::*;
}
