use indicatif::{ProgressBar, ProgressStyle};

/// On standard error, if that is a terminal.
pub fn progress_bar(length: u64, name: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left  {msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_prefix(name)
}

/// The same, for work whose length is not known.
pub fn progress_count(name: &'static str) -> ProgressBar {
    ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{pos} {prefix}").expect("the template is valid"))
        .with_prefix(name)
}
