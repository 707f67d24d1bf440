//! URDF files, as people and data sets really write them.
//!
//! They are read as XML, not through urdf-rs: it skips numbers that it cannot read, refuses a limit without a velocity,
//! and forgets all that saving must keep.

mod inertial;
mod joints;
mod mesh_path;
mod pieces;
mod read;
mod screws;
mod unity;
mod values;
mod write;
mod write_pieces;

pub use read::{Reading, read};
pub use write::write;

pub(crate) const UNITY_FILE_NAME: &str = "motion_unity.urdf";
/// The category of an object that names none.
pub const UNSORTED: &str = "unsorted";
/// Our own element, in a robot, link or joint. Other readers skip it.
const OWN: &str = "akbnet";
const FORMAT_VERSION: &str = "1";
