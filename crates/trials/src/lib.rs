//! The log of an experiment: its trials, their order and their summary.

mod lift;
mod log;
mod schedule;
mod summary;
mod trial;

use std::path::PathBuf;

pub use lift::{LIFT_SIGNAL, LiftCurve};
pub use log::Log;
pub use schedule::Series;
pub use summary::{Summary, Tally, summarize, table};
pub use trial::{Condition, ForceSample, Outcome, Trial};

#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    File(#[from] akb_files::FileError),
    /// Comes from `fs_err`, which names the path itself.
    #[error(transparent)]
    Folder(#[from] std::io::Error),
    #[error("another `akb manipulate` is writing to {0}")]
    InUse(PathBuf),
    #[error("{path}: {cause}")]
    Table { path: PathBuf, cause: csv::Error },
    #[error("{path}: line {line} holds a number that is not finite")]
    NotFinite { path: PathBuf, line: usize },
    #[error(transparent)]
    Plot(#[from] akb_report::ReportError),
}

#[cfg(test)]
mod tests;
