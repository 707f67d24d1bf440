//! The frame folder: `depth.png`, `camera.json` and, optionally, `color.png`.

use std::io::{BufReader, Cursor};
use std::path::Path;

use akb_files::{FileError, read_json, write_atomically};
use image::{DynamicImage, ImageBuffer, ImageFormat, ImageReader, Limits};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{DepthImage, Frame, FrameError, Intrinsics, MAX_IMAGE_SIDE};

/// Open3D's file for a pinhole camera.
#[derive(Serialize, Deserialize)]
struct CameraFile {
    #[serde(deserialize_with = "whole_number")]
    width: u32,
    #[serde(deserialize_with = "whole_number")]
    height: u32,
    intrinsic_matrix: [f64; 9],
    /// Units of `depth.png` in a metre.
    depth_scale: Option<f32>,
}

/// NumPy writes 1280 as 1280.0.
fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match f64::deserialize(deserializer)? {
        number if f64::from(number as u32) == number => Ok(number as u32),
        number => Err(serde::de::Error::custom(format!("{number} is not a number of pixels"))),
    }
}

impl Frame {
    pub fn read_folder(folder: &Path) -> Result<Self, FrameError> {
        let frame = Self::read_folder_without_color(folder)?;
        let path = folder.join("color.png");
        if !path.exists() {
            return Ok(frame);
        }
        Self::new(frame.depth().clone(), *frame.intrinsics(), Some(read_png(&path)?.into_rgb8()))
    }

    /// Decoding the colour takes longer than a whole estimate, which does not need it.
    pub fn read_folder_without_color(folder: &Path) -> Result<Self, FrameError> {
        if !folder.is_dir() {
            let state = if folder.exists() { "is not a folder" } else { "does not exist" };
            return Err(unusable(folder, format!("{state}: give a folder that holds depth.png and camera.json")));
        }
        let (intrinsics, units_per_meter) = read_camera(&folder.join("camera.json"))?;
        Self::new(read_depth(&folder.join("depth.png"), units_per_meter)?, intrinsics, None)
    }

    pub fn write_folder(&self, folder: &Path) -> Result<(), FrameError> {
        let Intrinsics { width, height, fx, fy, cx, cy } = *self.intrinsics();
        let intrinsic_matrix = [fx, 0.0, 0.0, 0.0, fy, 0.0, cx, cy, 1.0];
        let camera = CameraFile { width, height, intrinsic_matrix, depth_scale: Some(1000.0) };
        write_atomically(&folder.join("camera.json"), serde_json::to_vec_pretty(&camera).expect("numbers serialise"))?;
        let depth = ImageBuffer::from_raw(width, height, self.depth().millimeters()).expect("the sizes were checked");
        write_png(&folder.join("depth.png"), &DynamicImage::ImageLuma16(depth))?;
        self.color().map_or(Ok(()), |color| write_png(&folder.join("color.png"), &color.clone().into()))
    }
}

pub fn write_png(path: &Path, image: &DynamicImage) -> Result<(), FrameError> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(|cause| unusable(path, format!("cannot be made: {cause}")))?;
    Ok(write_atomically(path, bytes.into_inner())?)
}

fn read_camera(path: &Path) -> Result<(Intrinsics, f32), FrameError> {
    let CameraFile { width, height, intrinsic_matrix, depth_scale } = read_json(path)?;
    // Open3D writes it by columns and ROS by rows; the zeros tell which this is.
    let ([fx, 0.0, 0.0, 0.0, fy, 0.0, cx, cy, 1.0] | [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]) = intrinsic_matrix
    else {
        return Err(unusable(path, "has an intrinsic_matrix that is not [fx, 0, 0, 0, fy, 0, cx, cy, 1]".into()));
    };
    match depth_scale.unwrap_or(1000.0) {
        scale @ 100.0..=1e6 => Ok((Intrinsics { width, height, fx, fy, cx, cy }, scale)),
        scale => {
            Err(unusable(path, format!("has a depth_scale of {scale}: give units in a metre, 1000 for millimetres")))
        }
    }
}

fn read_depth(path: &Path, units_per_meter: f32) -> Result<DepthImage, FrameError> {
    let DynamicImage::ImageLuma16(depth) = read_png(path)? else {
        return Err(unusable(
            path,
            "is not 16-bit grey: save the depth values themselves, not a picture of them".into(),
        ));
    };
    let unit = units_per_meter.recip();
    Ok(DepthImage::new(depth.width(), depth.height(), depth.iter().map(|&units| f32::from(units) * unit).collect()))
}

pub fn read_png(path: &Path) -> Result<DynamicImage, FrameError> {
    let file = fs_err::File::open(path).map_err(FileError::from)?;
    if file.metadata().map_err(FileError::from)?.len() == 0 {
        return Err(FileError::Empty { path: path.into() }.into());
    }
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE), Some(MAX_IMAGE_SIDE));
    let mut reader = ImageReader::with_format(BufReader::new(file), ImageFormat::Png);
    reader.limits(limits);
    reader.decode().map_err(|cause| match cause {
        image::ImageError::Limits(_) => unusable(path, format!("exceeds the limit of {MAX_IMAGE_SIDE} pixels a side")),
        cause => unusable(path, format!("is truncated, damaged or not a PNG: {cause}")),
    })
}

fn unusable(path: &Path, problem: String) -> FrameError {
    FrameError::Unusable { path: path.into(), problem }
}

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;

    fn written() -> (tempfile::TempDir, Frame) {
        let folder = tempfile::tempdir().unwrap();
        let depth = DepthImage::new(64, 48, (0..64 * 48).map(|n| (n * n % 977) as f32 * 0.001).collect());
        let intrinsics = Intrinsics { width: 64, height: 48, fx: 60.0, fy: 61.0, cx: 30.0, cy: 20.0 };
        let frame = Frame::new(depth, intrinsics, Some(RgbImage::from_pixel(64, 48, [1, 2, 3].into()))).unwrap();
        frame.write_folder(folder.path()).unwrap();
        (folder, frame)
    }

    #[test]
    fn a_frame_comes_back_with_its_matrix_by_columns_or_by_rows() {
        let (folder, frame) = written();
        assert_eq!(Frame::read_folder(folder.path()).unwrap(), frame);
        let by_rows = r#"{"width": 64, "height": 48, "intrinsic_matrix": [60, 0, 30, 0, 61, 20, 0, 0, 1]}"#;
        std::fs::write(folder.path().join("camera.json"), by_rows).unwrap();
        assert_eq!(Frame::read_folder(folder.path()).unwrap(), frame);
    }

    #[test]
    fn a_bad_depth_file_is_named_with_its_fault() {
        let (folder, _) = written();
        let path = folder.path().join("depth.png");
        let (whole, color) = (std::fs::read(&path).unwrap(), std::fs::read(folder.path().join("color.png")).unwrap());
        let cases = [
            (Some(&whole[..whole.len() / 2]), "truncated"),
            (Some(&[]), "empty"),
            (Some(&color), "16-bit"),
            (None, "No such file"),
        ];
        for (bytes, cause) in cases {
            bytes.map_or_else(|| std::fs::remove_file(&path), |bytes| std::fs::write(&path, bytes)).unwrap();
            let message = Frame::read_folder(folder.path()).unwrap_err().to_string();
            assert!(message.contains("depth.png") && message.contains(cause), "{message}");
        }
    }
}
