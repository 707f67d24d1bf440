//! The shape module: a PointNet++ reads the points around each part, corrects its box, and conditions a decoder of
//! signed distances.
//!
//! The decoder works in the corrected box. A wall's place is then certain even when the box's is not, so that thin
//! walls stay sharp where a decoder in the camera's frame would blur them away.

mod config;
mod correction;
mod estimator;
mod network;
mod places;
mod view;

pub use config::ShapeConfig;
pub use correction::{CORRECTION_WIDTH, Correction, corrected};
pub use estimator::{Reconstruction, ShapeEstimator};
pub use network::ShapeNetwork;
pub use places::{Places, squashed_distance};
pub use view::{PartView, points_near};

/// From -1 to 1, and a half at `half_way`. It tells small lengths apart and lets large ones count alike.
#[inline]
fn squash(value: f64, half_way: f64) -> f32 {
    (value / (value.abs() + half_way)) as f32
}
