//! Reading and writing files, and finding the ones that are installed with us.

mod locations;
mod quantity;
mod read;
mod table;
mod version;
mod write;
mod xml;

use std::path::PathBuf;

pub use locations::{cache_dir, code_version, share_dir, shared_data, shipped_model};
pub use quantity::Quantity;
pub use read::{MAX_TEXT_BYTES, digest, identify, read_bytes, read_json, read_text, read_xml, read_yaml};
pub use table::read_table;
pub use version::Version;
pub use write::{as_text, write_atomically, write_table};
pub use xml::{Element, Node};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// Comes from `fs_err`, which names the path itself.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{path} is larger than the limit of {} MiB for such a file", limit >> 20)]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{path} is empty")]
    Empty { path: PathBuf },
    #[error("{path}: {cause}")]
    Malformed { path: PathBuf, cause: String },
}
