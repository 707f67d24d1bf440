use std::error::Error;
use std::path::Path;

use image::RgbImage;
use plotters::prelude::*;

use crate::ReportError;
use crate::drawing::{Canvas, FONT, canvas, part_color, rgb};

const PANEL: (u32, u32) = (380, 270);

pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

/// Saves a PNG with one panel for each curve.
pub fn plot_curves(path: &Path, x_label: &str, curves: &[Curve]) -> Result<(), ReportError> {
    let columns = curves.len().clamp(1, 4);
    let rows = curves.len().div_ceil(columns).max(1);
    let mut image = RgbImage::from_pixel(PANEL.0 * columns as u32, PANEL.1 * rows as u32, [255; 3].into());
    for (panel, curve) in canvas(&mut image).split_evenly((rows, columns)).iter().zip(curves) {
        draw_panel(panel, x_label, curve).map_err(|cause| ReportError::Plot(cause.to_string()))?;
    }
    Ok(akb_vision::write_png(path, &image.into())?)
}

fn draw_panel(panel: &Canvas, x_label: &str, curve: &Curve) -> Result<(), Box<dyn Error>> {
    let points = || curve.points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite());
    let (right, bottom, top) =
        points().fold((1e-9, 0.0, 1e-9), |(right, bottom, top), (x, y)| (x.max(right), y.min(bottom), y.max(top)));
    let mut chart = ChartBuilder::on(panel)
        .caption(&curve.name, (FONT, 18))
        .margin(8)
        .margin_right(26)
        .x_label_area_size(36)
        .y_label_area_size(48)
        .build_cartesian_2d(0.0..right, bottom..top * 1.05)?;
    (chart.configure_mesh().x_desc(x_label).x_labels(5).y_labels(6).max_light_lines(0).label_style((FONT, 13)))
        .x_label_formatter(&|x| format!("{x}"))
        .draw()?;
    chart.draw_series(LineSeries::new(points(), rgb(part_color(5))))?;
    Ok(())
}
