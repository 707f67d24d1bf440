use indicatif::{ProgressBar, ProgressStyle};

/// On standard error, if that is a terminal.
pub fn progress_bar(length: u64, name: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left  {msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_prefix(name)
}
