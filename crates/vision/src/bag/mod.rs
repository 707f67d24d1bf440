//! Reads depth frames from an MCAP or a rosbag2 folder, without ROS and without holding the recording in memory.

mod messages;
mod pairing;
mod storage;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use self::pairing::Pairing;
use self::storage::Storage;
use crate::{Frame, FrameError};

#[derive(Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct BagError {
    pub path: PathBuf,
    pub cause: BagProblem,
}

#[derive(Debug, thiserror::Error)]
pub enum BagProblem {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Metadata(#[from] akb_files::FileError),
    #[error("it is stored as {0}: convert it to MCAP with `ros2 bag convert`")]
    OtherStorage(String),
    #[error("it is not an MCAP file")]
    NotMcap,
    #[error("it is empty or cut short")]
    CutShort,
    #[error("it is damaged: {0}")]
    Damaged(mcap::McapError),
    #[error("a message on {topic} is damaged: {cause}")]
    BadMessage { topic: String, cause: String },
    #[error("it has no images on {wanted}; its image topics are: [{}]", .topics.join(", "))]
    NoDepth { wanted: String, topics: Vec<String> },
    #[error("it has no {0}, so the intrinsics are unknown")]
    NoIntrinsics(String),
    #[error("the frame at {:.3} s: {cause}", *.stamp as f64 * 1e-9)]
    BadFrame { stamp: i64, cause: FrameError },
}

pub struct RecordedFrame {
    /// The capture time, in nanoseconds.
    pub stamp: i64,
    pub frame_id: String,
    pub frame: Frame,
}

/// Whether this is an MCAP file or a rosbag2 folder, by its name and not its contents.
pub fn is_bag(path: &Path) -> bool {
    path.join(storage::METADATA).is_file() || path.extension().is_some_and(|extension| extension == "mcap")
}

/// The frames in the order of the file. It goes on after a bad frame, and ends after damage to the file itself.
/// It always gives something: a recording without depth gives an error.
pub struct Bag {
    path: PathBuf,
    /// `None` once it has ended.
    storage: Option<Storage>,
    pairing: Pairing,
    /// Told after the frames that came before it.
    ending: Option<BagProblem>,
}

impl Bag {
    /// Without a `depth_topic`, takes depth that is aligned to colour, or else the first topic named for depth.
    pub fn open(path: &Path, depth_topic: Option<&str>) -> Result<Self, BagError> {
        let storage = Storage::open(path).map_err(|cause| BagError { path: path.into(), cause })?;
        Ok(Self { path: path.into(), storage: Some(storage), pairing: Pairing::new(depth_topic), ending: None })
    }

    fn next_frame(&mut self) -> Option<Result<RecordedFrame, BagProblem>> {
        while let Some(storage) = &mut self.storage {
            if self.pairing.is_ready() {
                return self.pairing.take();
            }
            match storage.next_message() {
                Ok(Some(message)) => {
                    if let Err(problem) = self.pairing.add(message) {
                        return Some(Err(problem));
                    }
                }
                ended => {
                    self.ending = ended.err().or_else(|| self.pairing.lack_of_depth());
                    self.storage = None;
                }
            }
        }
        self.pairing.take().or_else(|| self.ending.take().map(Err))
    }
}

impl Iterator for Bag {
    type Item = Result<RecordedFrame, BagError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_frame()?.map_err(|cause| BagError { path: self.path.clone(), cause }))
    }
}
