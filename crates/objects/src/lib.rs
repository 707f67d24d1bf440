//! Articulated objects: what they are, what a camera makes of them, and generators for new ones.

mod estimate;
mod generators;
mod model;
mod physics;

pub use estimate::{Estimate, JointEstimate, PartEstimate};
pub use generators::{Family, Split, Variety, generate};
pub use model::{Bounds, Joint, JointKind, Model, Part};
pub use physics::{Material, PartPhysics};
