//! Depth frames, their files and bags, and the object clouds in them.

pub mod bag;
mod error;
mod folder;
mod frame;
mod images;
mod intrinsics;
mod preprocess;
mod projection;

pub use error::FrameError;
pub use folder::{read_png, write_png};
pub use frame::{DEPTH_TOLERANCE_M, Frame};
pub use images::{DepthImage, MAX_IMAGE_SIDE, RawImage, decode_color};
pub use intrinsics::Intrinsics;
pub use preprocess::{ObjectCloud, PixelBox, PreprocessConfig, find_objects, readings, touching_groups};
