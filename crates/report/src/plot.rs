use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::ReportError;
use crate::drawing::{Canvas, FONT, is_drawable, label, part_color, rgb, save_plot};

const PANEL: (u32, u32) = (380, 270);

pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

/// Saves a PNG with one panel for each curve.
pub fn plot_curves(path: &Path, x_label: &str, curves: &[Curve]) -> Result<(), ReportError> {
    let columns = curves.len().clamp(1, 4);
    let rows = curves.len().div_ceil(columns).max(1);
    save_plot(path, [PANEL.0 * columns as u32, PANEL.1 * rows as u32], |page| {
        for (panel, curve) in page.split_evenly((rows, columns)).iter().zip(curves) {
            draw_panel(panel, x_label, curve)?;
        }
        Ok(())
    })
}

fn draw_panel(panel: &Canvas, x_label: &str, curve: &Curve) -> Result<(), Box<dyn Error>> {
    let points = || curve.points.iter().copied().filter(is_drawable);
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

/// Saves a PNG in which each curve's points are scattered in a colour of their own, around its name.
pub fn plot_groups(path: &Path, title: &str, groups: &[Curve]) -> Result<(), ReportError> {
    save_plot(path, [1100, 900], |page| draw_groups(page, title, groups))
}

fn draw_groups(canvas: &Canvas, title: &str, groups: &[Curve]) -> Result<(), Box<dyn Error>> {
    let span = |along: fn(&(f64, f64)) -> f64| {
        let reach = groups.iter().flat_map(|group| &group.points).map(|point| along(point).abs()).fold(1e-9, f64::max);
        -1.08 * reach..1.08 * reach
    };
    let mut chart = ChartBuilder::on(canvas)
        .caption(title, (FONT, 22))
        .margin(14)
        .build_cartesian_2d(span(|at| at.0), span(|at| at.1))?;
    // Hues that are a golden angle apart stay distinct for any number of groups.
    let color = |index: usize| HSLColor(index as f64 * 0.382 % 1.0, 0.75, [0.32, 0.45, 0.56][index % 3]);
    for (index, group) in groups.iter().enumerate() {
        chart.draw_series(group.points.iter().map(|&point| Circle::new(point, 3, color(index).mix(0.8).filled())))?;
    }
    for (index, Curve { name, points }) in groups.iter().enumerate() {
        let remoteness = |a: &(f64, f64)| points.iter().map(|b| (a.0 - b.0).hypot(a.1 - b.1).sqrt()).sum::<f64>();
        let Some(&middle) = points.iter().take(200).min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))) else {
            continue;
        };
        let (x, y) = chart.backend_coord(&middle);
        label(canvas, name, (x + 8, y - 10));
        canvas.draw(&Circle::new((x, y), 7, color(index).filled()))?;
    }
    Ok(())
}
