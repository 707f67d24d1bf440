//! Data sets, training, evaluation and benchmarks.

pub mod physics;
pub mod policy;
pub mod pose;
pub mod supervised;

use indicatif::{ProgressBar, ProgressStyle};

/// On standard error, if that is a terminal.
fn progress_bar(length: u64, name: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left  {msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_prefix(name)
}

/// NaN, of no values.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
