//! Where the camera is: the printed target, the hand-eye solver and the calibration file.

mod easy_handeye;
mod file;
mod solve;
mod target;

use std::path::PathBuf;

pub use file::{Calibration, Mount, Residual, default_path};
pub use solve::{MIN_POSES, Sample, solve};
pub use target::{PrintedTarget, Sighting, printed_target};

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error(transparent)]
    File(#[from] akb_files::FileError),
    #[error("{path}: {problem}")]
    Unusable { path: PathBuf, problem: String },
    #[error("{0} poses are too few: at least {MIN_POSES} are needed")]
    TooFewPoses(usize),
    #[error("the hand hardly turned, or only about one axis: tilt it by 20 degrees and more, in several directions")]
    TooLittleRotation,
    #[error(
        "held-out poses are {residual_mm:.1} mm off, and the limit is {limit_mm} mm: check the mount that was given, \
         that the target is flat, and that neither it nor the camera slipped"
    )]
    Poor { residual_mm: f64, limit_mm: f64 },
}

#[cfg(test)]
mod tests;
