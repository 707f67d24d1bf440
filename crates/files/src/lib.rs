//! Reading and writing files, and finding the ones that are installed with us.

mod locations;
mod read;
mod version;
mod write;

use std::path::PathBuf;

pub use locations::{code_version, share_dir, shared_data};
pub use read::{MAX_TEXT_BYTES, identify, read_json, read_text, read_yaml};
pub use version::Version;
pub use write::write_atomically;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// Comes from `fs_err`, which names the path itself.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{path} is larger than the limit of {} MiB for a text file", MAX_TEXT_BYTES >> 20)]
    TooLarge { path: PathBuf },
    #[error("{path} is empty")]
    Empty { path: PathBuf },
    #[error("{path}: {cause}")]
    Malformed { path: PathBuf, cause: String },
}
