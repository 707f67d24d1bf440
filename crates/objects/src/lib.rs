//! Articulated objects: what they are, what a camera makes of them, and generators for new ones.

mod estimate;
mod estimate_json;
mod generators;
mod hulls;
mod joint;
mod material;
mod model;
pub mod modelling;
mod part;
mod physics;
mod physics_estimate;
mod resistance;
mod split;
mod tabletop;
mod weighing;

pub use estimate::{Estimate, JointEstimate, PartEstimate};
pub use generators::{Family, Variety, generate};
pub use joint::{Joint, JointKind, Mimic, Thread};
pub use material::Material;
pub use model::{Model, Source};
pub use part::{MassSource, MeshFile, Part, Piece, Stored};
pub use physics::PartPhysics;
pub use physics_estimate::PhysicsEstimate;
pub use resistance::assume_resistances;
pub use split::Split;
pub use tabletop::front;
pub use weighing::{assignments, weighed};
