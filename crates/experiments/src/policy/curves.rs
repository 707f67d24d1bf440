//! The log of a training, and the learning curves of several.

use std::path::Path;

use akb_files::read_text;
use akb_report::{Mark, Panel, Series, plot_panels};
use akb_sim::Task;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A row of `policy.csv`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Validation {
    pub steps: u64,
    pub updates: u64,
    pub seconds: f64,
    pub opening_success: f64,
    pub pulling_success: f64,
    pub mean_episode_steps: f64,
    /// What the task dislikes besides time, summed over an episode.
    pub mean_penalty: f64,
    pub temperature: f64,
}

impl Validation {
    /// Between equal successes, the quicker and gentler wins.
    pub fn merit(&self) -> f64 {
        self.opening_success + self.pulling_success - (self.mean_episode_steps + self.mean_penalty) / 500.0
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<Validation>> {
    let text = if path.exists() { read_text(path)? } else { String::new() };
    let rows = csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>();
    rows.with_context(|| format!("{} is damaged", path.display()))
}

/// A panel for each task and each named group of runs: the mean success, in a band from the worst run to the best.
pub(super) fn plot(path: &Path, groups: &[(&str, Vec<Vec<Validation>>)]) -> Result<()> {
    let panel = |name: &str, runs: &[Vec<Validation>], task: Task| {
        let success = |row: &Validation| 100.0 * [row.opening_success, row.pulling_success][task as usize];
        let across = |combine: fn(f64, f64) -> f64| -> Vec<_> {
            let rows = (0..).map_while(|row| runs.iter().map(|run| run.get(row)).collect::<Option<Vec<_>>>());
            rows.map_while(|rows| {
                Some((rows.first()?.steps as f64 / 1e3, rows.into_iter().map(success).reduce(combine)?))
            })
            .collect()
        };
        let band = across(f64::min).into_iter().chain(across(f64::max).into_iter().rev());
        let mean = across(|sum, next| sum + next).into_iter().map(|(steps, sum)| (steps, sum / runs.len() as f64));
        Panel {
            title: format!("{}+HER, {}", name.to_uppercase(), task.name()),
            axes: ["thousand steps".into(), "success, %".into()],
            is_logarithmic: false,
            series: vec![
                Series::new("min to max", Mark::Area, band),
                Series::new(&format!("mean of {}", runs.len()), Mark::Line, mean),
            ],
        }
    };
    let panels: Vec<_> = groups.iter().flat_map(|(name, runs)| Task::ALL.map(|task| panel(name, runs, task))).collect();
    Ok(plot_panels(path, &panels, Task::ALL.len())?)
}
