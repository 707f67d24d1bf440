//! Plots that compare several series in each panel.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::ReportError;
use crate::drawing::{Canvas, FONT, is_drawable, rgb, save_plot};

const PANEL: (u32, u32) = (520, 380);
/// Black, and then Okabe and Ito's.
const COLORS: [[u8; 3]; 5] = [[0, 0, 0], [0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167]];

pub struct Panel {
    pub title: String,
    /// The names of x and y.
    pub axes: [String; 2],
    /// Along both axes.
    pub is_logarithmic: bool,
    pub series: Vec<Series>,
}

pub struct Series {
    name: String,
    mark: Mark,
    points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub enum Mark {
    Line,
    Dots,
    /// The points are the outline of a shaded area.
    Area,
}

impl Series {
    pub fn new(name: &str, mark: Mark, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), mark, points: points.into_iter().collect() }
    }

    /// The line on which y equals x, as far as these `values` of x go.
    pub fn equality(values: impl Iterator<Item = f64> + Clone) -> Self {
        let ends = [values.clone().reduce(f64::min), values.reduce(f64::max)];
        Self::new("equal", Mark::Line, ends.into_iter().flatten().map(|end| (end, end)))
    }
}

/// Saves a PNG. A series has its colour by its place in its panel.
pub fn plot_panels(path: &Path, panels: &[Panel], columns: usize) -> Result<(), ReportError> {
    let columns = columns.clamp(1, panels.len().max(1));
    let rows = panels.len().div_ceil(columns).max(1);
    save_plot(path, [PANEL.0 * columns as u32, PANEL.1 * rows as u32], |page| {
        for (area, panel) in page.split_evenly((rows, columns)).iter().zip(panels) {
            draw(area, panel)?;
        }
        Ok(())
    })
}

fn draw(area: &Canvas, panel: &Panel) -> Result<(), Box<dyn Error>> {
    let placed = |series: &Series| -> Vec<_> {
        let points =
            series.points.iter().map(|&(x, y)| if panel.is_logarithmic { (x.log10(), y.log10()) } else { (x, y) });
        points.filter(is_drawable).collect()
    };
    // There is room above the data for the legend.
    let span = |along: fn((f64, f64)) -> f64, room: f64| {
        let values = panel.series.iter().flat_map(placed).map(along);
        let (low, high) =
            values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let length = (high - low).max(1e-6 * high.abs().max(1.0));
        low - 0.02 * length..high + room * length
    };
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, (FONT, 18))
        .margin(10)
        .margin_right(22)
        .x_label_area_size(38)
        .y_label_area_size(62)
        .build_cartesian_2d(span(|at| at.0, 0.02), span(|at| at.1, 0.09 * panel.series.len() as f64))?;
    let text = |value: &f64| match panel.is_logarithmic {
        true if (value - value.round()).abs() > 1e-6 => String::new(),
        true => format!("{}", format!("1e{}", value.round()).parse::<f64>().unwrap_or_default()),
        false => format!("{}", (value * 1e6).round() / 1e6 + 0.0),
    };
    (chart.configure_mesh().x_desc(&panel.axes[0]).y_desc(&panel.axes[1]).x_labels(7).y_labels(9).max_light_lines(0))
        .x_label_formatter(&text)
        .y_label_formatter(&text)
        .label_style((FONT, 13))
        .draw()?;
    for (series, color) in panel.series.iter().zip(COLORS.map(rgb).into_iter().cycle()) {
        let (points, shade) = (placed(series), color.mix(if matches!(series.mark, Mark::Area) { 0.25 } else { 1.0 }));
        let drawn = match series.mark {
            // Piece by piece, since a thick line's corners grow long spikes.
            Mark::Line => {
                chart.draw_series(points.windows(2).map(|ends| PathElement::new(ends, color.stroke_width(2))))?
            }
            Mark::Dots => {
                chart.draw_series(points.into_iter().map(|at| Circle::new(at, 2, color.mix(0.5).filled())))?
            }
            Mark::Area => chart.draw_series([Polygon::new(points, shade)])?,
        };
        drawn.label(&series.name).legend(move |(x, y)| Rectangle::new([(x, y - 3), (x + 16, y + 3)], shade.filled()));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).background_style(WHITE.mix(0.8)).label_font((FONT, 13)).draw()?;
    Ok(())
}
