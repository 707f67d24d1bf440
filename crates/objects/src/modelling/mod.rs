//! From a scan to parts and joints: the geometry behind the annotation tool and the shape module.

mod align;
mod blocks;
mod caps;
mod cut;
mod features;
mod fitting;
mod guess;
mod holes;
mod lattice;
mod nearest;
mod partition;
mod placing;
mod primitive;
mod reconstruct;
mod register;
mod shell;
mod spread;
mod sweep;
mod template;

pub use align::{Alignment, Residual, Side, align, realign, turned_to};
pub use cut::{cut, merge};
pub use features::Line;
pub use guess::{Pair, typical_thread};
pub use holes::fill_holes;
pub use lattice::Lattice;
pub use partition::{Proposal, partition};
pub use placing::{centered_on, laid_beside, mated, with_face_to};
pub use primitive::{Primitive, PrimitiveKind};
pub use reconstruct::{isosurface, surface_of_cloud};
pub use register::{Posed, Rig, Sighting};
pub use shell::{Placed, Sample, Shell};
pub use sweep::{Hit, Sweep};
pub use template::fit_template;

#[cfg(test)]
mod tests;
