use std::path::Path;
use std::time::Duration;

use image::buffer::ConvertBuffer;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbImage, RgbaImage};

use crate::ReportError;

/// From 1 to 30: how many pixels the choice of a palette skips.
const PALETTE_SPEED: i32 = 20;

/// A GIF that loops. Its pictures must have one size.
pub struct Animation {
    frame_time: Duration,
    pictures: Vec<RgbImage>,
}

impl Animation {
    pub fn new(frame_time: Duration) -> Self {
        Self { frame_time, pictures: Vec::new() }
    }

    pub fn push(&mut self, picture: &RgbImage) {
        self.pictures.push(picture.clone());
    }

    pub fn save(&self, path: &Path) -> Result<(), ReportError> {
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new_with_speed(&mut bytes, PALETTE_SPEED);
        encoder.set_repeat(Repeat::Infinite)?;
        let delay = Delay::from_saturating_duration(self.frame_time);
        encoder.encode_frames(
            self.pictures
                .iter()
                .map(|picture| Frame::from_parts(ConvertBuffer::<RgbaImage>::convert(picture), 0, 0, delay)),
        )?;
        drop(encoder);
        Ok(akb_files::write_atomically(path, bytes)?)
    }
}
