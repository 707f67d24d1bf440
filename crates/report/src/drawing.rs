use std::error::Error;
use std::path::Path;
use std::sync::Once;

use image::RgbImage;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::ReportError;

pub const FONT: &str = "sans-serif";

pub type Canvas<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

/// The same in overlays, plots and RViz. They are Okabe and Ito's, which colour-blind people can tell apart.
pub fn part_color(part: usize) -> [u8; 3] {
    const COLORS: [[u8; 3]; 6] =
        [[86, 180, 233], [230, 159, 0], [0, 158, 115], [204, 121, 167], [213, 94, 0], [0, 114, 178]];
    COLORS[part % COLORS.len()]
}

/// Writes a line of text in the bottom left corner.
pub fn caption(image: &mut RgbImage, text: &str) {
    let canvas = canvas(image);
    label(&canvas, text, (8, canvas.dim_in_pixel().1 as i32 - label_height(&canvas) - 8));
}

pub fn canvas(image: &mut RgbImage) -> Canvas<'_> {
    // The font is built in, so that pictures do not depend on what a machine has installed.
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        assert!(plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular()).is_ok())
    });
    let size = image.dimensions();
    BitMapBackend::with_buffer(image, size).into_drawing_area()
}

/// Saves what `draw` puts on a white page, as a PNG.
pub fn save_plot(
    path: &Path,
    [width, height]: [u32; 2],
    draw: impl FnOnce(&Canvas) -> Result<(), Box<dyn Error>>,
) -> Result<(), ReportError> {
    let mut image = RgbImage::from_pixel(width, height, [255; 3].into());
    draw(&canvas(&mut image)).map_err(|cause| ReportError::Plot(cause.to_string()))?;
    Ok(akb_vision::write_png(path, &image.into())?)
}

/// plotters never finishes the ticks of an axis whose length is not finite.
pub fn is_drawable(&(x, y): &(f64, f64)) -> bool {
    x.abs() < 1e30 && y.abs() < 1e30
}

pub fn rgb([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

/// The height of a label, which follows the picture's size.
pub fn label_height(canvas: &Canvas) -> i32 {
    (canvas.dim_in_pixel().1 as i32 / 28).max(18)
}

/// White text on a dark plate, moved as far as it takes to stay in the picture.
pub fn label(canvas: &Canvas, text: &str, (x, y): (i32, i32)) {
    let (height, (picture_width, picture_height)) = (label_height(canvas), canvas.dim_in_pixel());
    let style = (FONT, height - 4).into_font().color(&WHITE);
    let width = canvas.estimate_text_size(text, &style).map_or(0, |size| size.0 as i32) + 10;
    let (x, y) = (x.min(picture_width as i32 - width).max(0), y.min(picture_height as i32 - height).max(0));
    // Drawing into memory cannot fail.
    let _ = canvas.draw(&Rectangle::new([(x, y), (x + width, y + height)], BLACK.mix(0.65).filled()));
    let _ = canvas.draw_text(text, &style, (x + 5, y + height / 5));
}
