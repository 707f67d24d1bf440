//! Plots, overlays and animations.

mod animation;
mod conditions;
mod drawing;
mod overlay;
mod panels;
mod plot;
mod progress;
mod sheet;

pub use animation::Animation;
pub use conditions::{ConditionPlot, plot_conditions};
pub use drawing::{caption, part_color};
pub use overlay::{overlay, overlay_at};
pub use panels::{Mark, Panel, Series, plot_panels};
pub use plot::{Curve, plot_curves, plot_groups};
pub use progress::{progress_bar, progress_count};
pub use sheet::write_sheet;

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    File(#[from] akb_files::FileError),
    #[error(transparent)]
    Png(#[from] akb_vision::FrameError),
    #[error("cannot encode the animation: {0}")]
    Gif(#[from] image::ImageError),
    #[error("cannot draw the plot: {0}")]
    Plot(String),
}
