use image::RgbImage;
use nalgebra::Point3;

use crate::{DepthImage, FrameError, Intrinsics};

/// What a reading may be off by.
pub const DEPTH_TOLERANCE_M: f64 = 0.015;

/// A depth image with the intrinsics that belong to it, and perhaps a colour image that is registered to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    depth: DepthImage,
    intrinsics: Intrinsics,
    color: Option<RgbImage>,
}

impl Frame {
    pub fn new(depth: DepthImage, intrinsics: Intrinsics, color: Option<RgbImage>) -> Result<Self, FrameError> {
        let frame = Self::live(depth, intrinsics, color)?;
        if frame.depth.meters().iter().all(|&depth| depth == 0.0) { Err(FrameError::NoDepth) } else { Ok(frame) }
    }

    /// It may be blank: a camera that is too near to something sees nothing, and must still show that it lives.
    pub fn live(depth: DepthImage, intrinsics: Intrinsics, color: Option<RgbImage>) -> Result<Self, FrameError> {
        let depth_size = [depth.width(), depth.height()];
        let color_size = color.as_ref().map_or(depth_size, |color| color.dimensions().into());
        for (other, size) in
            [("the intrinsics are for", [intrinsics.width, intrinsics.height]), ("the colour image is", color_size)]
        {
            if size != depth_size {
                return Err(FrameError::SizeMismatch { depth: depth_size, other, size });
            }
        }
        if !intrinsics.is_calibrated() {
            return Err(FrameError::Uncalibrated(intrinsics));
        }
        Ok(Self { depth, intrinsics, color })
    }

    pub fn depth(&self) -> &DepthImage {
        &self.depth
    }

    pub fn intrinsics(&self) -> &Intrinsics {
        &self.intrinsics
    }

    pub fn color(&self) -> Option<&RgbImage> {
        self.color.as_ref()
    }

    /// Whether the reading in the direction of `point` lies beyond it, so that nothing can be there.
    pub fn sees_through(&self, point: &Point3<f64>) -> bool {
        let lens = &self.intrinsics;
        lens.project(point).map(|pixel| pixel.map(f64::round)).is_some_and(|pixel| {
            let is_inside = (0.0..lens.width.into()).contains(&pixel.x) && (0.0..lens.height.into()).contains(&pixel.y);
            let index = pixel.y as usize * lens.width as usize + pixel.x as usize;
            is_inside && f64::from(self.depth.meters()[index]) > point.z + DEPTH_TOLERANCE_M
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(depth: f32, intrinsics: Intrinsics) -> String {
        Frame::new(DepthImage::new(320, 180, vec![depth; 320 * 180]), intrinsics, None).unwrap_err().to_string()
    }

    #[test]
    fn info_resolution() {
        let message = refusal(1.0, Intrinsics::centered(1280, 720, 900.0));
        assert!(message.contains("320x180") && message.contains("1280x720"), "{message}");
    }

    #[test]
    fn no_depth_and_no_calibration_are_refused() {
        assert!(refusal(0.0, Intrinsics::centered(320, 180, 300.0)).contains("empty"));
        assert!(refusal(1.0, Intrinsics::centered(320, 180, 0.0)).contains("calibrated"));
        assert!(refusal(1.0, Intrinsics::centered(320, 180, f64::NAN)).contains("calibrated"));
    }
}
