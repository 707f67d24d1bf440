use std::path::PathBuf;

use crate::{Intrinsics, MAX_IMAGE_SIDE, PixelBox};

#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    #[error(transparent)]
    File(#[from] akb_files::FileError),
    #[error("{path} {problem}")]
    Unusable { path: PathBuf, problem: String },
    #[error("the image is empty ({width}x{height} pixels)")]
    EmptyImage { width: u32, height: u32 },
    #[error("the image is {width}x{height}, and the limit is {MAX_IMAGE_SIDE} pixels a side")]
    TooLarge { width: u32, height: u32 },
    #[error("the {role} image's encoding is \"{found}\", and must be one of {supported}")]
    Encoding { role: &'static str, found: String, supported: &'static str },
    #[error("the image's step of {step} bytes is shorter than its rows of {row} bytes")]
    ShortStep { step: usize, row: usize },
    #[error("the image is truncated: it has {found} bytes, and its size and step need {needed}")]
    Truncated { found: usize, needed: usize },
    #[error("the depth image is empty: no pixel has a depth. Is the lens covered, or too close to something?")]
    NoDepth,
    #[error("the depth image is {}x{}, but {other} {}x{}", depth[0], depth[1], size[0], size[1])]
    SizeMismatch { depth: [u32; 2], other: &'static str, size: [u32; 2] },
    #[error("the intrinsics are not those of a calibrated camera: fx {}, fy {}, cx {}, cy {}", .0.fx, .0.fy, .0.cx, .0.cy)]
    Uncalibrated(Intrinsics),
    #[error("the 2D box {region} is empty or lies outside the {width}x{height} image")]
    BoxOutside { region: PixelBox, width: u32, height: u32 },
    #[error("the cloud cannot be used: {0}")]
    Cloud(&'static str),
}
