use std::path::Path;

use image::RgbImage;

use crate::{ReportError, caption};

/// Saves a PNG of equally large pictures in rows, each with its caption.
pub fn write_sheet(path: &Path, pictures: Vec<(String, RgbImage)>, columns: usize) -> Result<(), ReportError> {
    let (width, height) = pictures.first().map_or((1, 1), |(_, picture)| picture.dimensions());
    let (count, columns) = (pictures.len().max(1) as u32, columns.clamp(1, pictures.len().max(1)) as u32);
    let mut sheet = RgbImage::from_pixel(columns * width, count.div_ceil(columns) * height, [255; 3].into());
    for ((text, mut picture), place) in pictures.into_iter().zip(0..) {
        caption(&mut picture, &text);
        image::imageops::replace(
            &mut sheet,
            &picture,
            (place % columns * width).into(),
            (place / columns * height).into(),
        );
    }
    Ok(akb_vision::write_png(path, &sheet.into())?)
}
