//! The plot of an experiment: success by condition, and the force curves.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::ReportError;
use crate::drawing::{Canvas, FONT, is_drawable, part_color, rgb, save_plot};

const ROW_HEIGHT: u32 = 240;
const WIDTHS: [u32; 2] = [380, 620];

pub struct ConditionPlot {
    pub name: String,
    /// These two are a share of successes, and the ends of its interval.
    pub perceived: Option<[f64; 3]>,
    pub judged: Option<[f64; 3]>,
    /// For each trial, seconds and newtons.
    pub forces: Vec<Vec<(f64, f64)>>,
}

/// Saves a PNG with a row for each condition, all on the same scales.
pub fn plot_conditions(path: &Path, conditions: &[ConditionPlot]) -> Result<(), ReportError> {
    let rows = conditions.len().max(1);
    let points = conditions.iter().flat_map(|condition| condition.forces.iter().flatten()).copied().filter(is_drawable);
    let most = points.fold((1.0, 1.0), |most, point| (point.0.max(most.0), point.1.max(most.1)));
    save_plot(path, [WIDTHS[0] + WIDTHS[1], ROW_HEIGHT * rows as u32], |page| {
        for (index, (row, condition)) in page.split_evenly((rows, 1)).iter().zip(conditions).enumerate() {
            draw_row(row, condition, rgb(part_color(index + 5)), most)?;
        }
        Ok(())
    })
}

fn draw_row(row: &Canvas, condition: &ConditionPlot, color: RGBColor, most: (f64, f64)) -> Result<(), Box<dyn Error>> {
    let (left, right) = row.titled(&condition.name, (FONT, 18))?.split_horizontally(WIDTHS[0]);
    let chart_on = |panel| {
        let mut builder = ChartBuilder::on(panel);
        builder.margin(10).margin_right(20).x_label_area_size(38).y_label_area_size(72);
        builder
    };
    let mut success = chart_on(&left).build_cartesian_2d(0.0..100.0, (0..1).into_segmented())?;
    let name = |bar: &SegmentValue<i32>| {
        if matches!(bar, SegmentValue::CenterOf(1)) { "operator" } else { "perceived" }.into()
    };
    (success.configure_mesh().disable_y_mesh().max_light_lines(0).x_labels(6).label_style((FONT, 13)))
        .x_desc("success in %, with its 95 % interval")
        .x_label_formatter(&|share| format!("{share}"))
        .y_label_formatter(&name)
        .draw()?;
    for (bar, tally) in (0..).zip([condition.perceived, condition.judged]) {
        let Some([share, low, high]) = tally.map(|shares| shares.map(|share| share * 100.0)) else { continue };
        let at = SegmentValue::CenterOf(bar);
        success.draw_series([PathElement::new([(low, at.clone()), (high, at.clone())], color.stroke_width(3))])?;
        success.draw_series([Circle::new((share, at), 7, color.filled())])?;
    }
    let mut forces = chart_on(&right).build_cartesian_2d(0.0..most.0, 0.0..most.1 * 1.05)?;
    (forces.configure_mesh().max_light_lines(0).y_labels(6).label_style((FONT, 13)))
        .x_desc("seconds")
        .y_desc("force on the tool, N")
        .draw()?;
    for curve in &condition.forces {
        forces.draw_series(LineSeries::new(curve.iter().copied().filter(is_drawable), color.mix(0.7)))?;
    }
    Ok(())
}
