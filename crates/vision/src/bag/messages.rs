//! The two `sensor_msgs` that make a frame, as CDR lays them out. The order of the fields is the format.

use byteorder::{BigEndian, LittleEndian};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::BagProblem;
use super::storage::Message;
use crate::{Intrinsics, RawImage};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub seconds: i32,
    pub nanoseconds: u32,
    pub frame_id: String,
}

#[derive(Serialize, Deserialize)]
pub struct Image {
    pub header: Header,
    pub height: u32,
    pub width: u32,
    pub encoding: String,
    pub is_bigendian: u8,
    pub step: u32,
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
}

/// Without the fields that follow the camera matrix.
#[derive(Serialize, Deserialize)]
pub struct CameraInfo {
    pub header: Header,
    pub height: u32,
    pub width: u32,
    pub distortion_model: String,
    pub distortion: Vec<f64>,
    pub matrix: [f64; 9],
}

pub fn decode<T: DeserializeOwned>(message: &Message) -> Result<T, BagProblem> {
    // Four bytes name the encoding.
    let decoded = match &message.bytes[..] {
        [0, 0, _, _, body @ ..] => cdr_encoding::from_bytes::<T, BigEndian>(body).map_err(|error| error.to_string()),
        [0, 1, _, _, body @ ..] => cdr_encoding::from_bytes::<T, LittleEndian>(body).map_err(|error| error.to_string()),
        _ => Err("it is not plain CDR".into()),
    };
    decoded.map(|(value, _)| value).map_err(|cause| BagProblem::BadMessage { topic: message.topic.clone(), cause })
}

impl Header {
    pub fn stamp(&self) -> i64 {
        i64::from(self.seconds) * 1_000_000_000 + i64::from(self.nanoseconds)
    }
}

impl Image {
    pub fn raw(&self) -> RawImage<'_> {
        let Self { width, height, step, .. } = *self;
        RawImage { encoding: &self.encoding, width, height, step, big_endian: self.is_bigendian != 0, data: &self.data }
    }
}

impl CameraInfo {
    pub fn intrinsics(&self) -> Intrinsics {
        Intrinsics::from_row_major(self.width, self.height, self.matrix)
    }
}
