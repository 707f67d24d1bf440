//! The training loop of the pose, shape and physics networks: schedule, log, checkpoints and resuming.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use akb_learn::{Adam, Checkpoint, Parameters};
use akb_report::{Curve, plot_curves};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tch::{Device, Tensor};

const FILE_KIND: &str = "supervised training";
const FILE_VERSION: u32 = 1;
const LOG_ROWS: u64 = 200;
/// The learning rate rises for this many steps, or for a tenth of a short training, and falls for this share of all.
const WARM_UP: f64 = 300.0;
const COOL_DOWN: f64 = 0.65;
const MAX_GRADIENT_NORM: f64 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    pub steps: u64,
    pub batch: usize,
    /// The highest. It is reached after a short warm-up, and after a third of the steps falls steadily to zero.
    pub learning_rate: f64,
    /// As in the paper: plain Adam, at a rate that falls in steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stepped: Option<Stepped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stepped {
    pub factor: f64,
    pub every: std::num::NonZeroU64,
}

/// Where and on what a training runs. None of it changes what is learnt.
pub struct Run {
    pub out: PathBuf,
    pub device: Device,
    /// For all but a policy, which is saved at each validation.
    pub save_every: Duration,
}

impl Run {
    pub fn new(out: &Path, device: Device) -> Self {
        Self { out: out.into(), device, save_every: Duration::from_secs(60) }
    }
}

/// A network with its data.
pub trait Task {
    /// Its files are named after it.
    const NAME: &str;

    fn parameters(&self) -> &Parameters;
    /// The weights, as they are shipped.
    fn checkpoint(&self) -> Checkpoint;
    /// It must depend on `step` and the weights alone, for a resumed run to be exact.
    fn lesson(&mut self, step: u64) -> Result<Lesson>;
}

/// What a batch teaches: the named terms of its loss, and the gradient of their sum.
pub struct Lesson {
    losses: Vec<(&'static str, f64)>,
    gradient: Tensor,
}

impl Lesson {
    /// For this `share` of a batch.
    pub fn new(parameters: &Parameters, losses: &[(&'static str, Tensor)], share: f64) -> Self {
        Self {
            gradient: parameters.gradient(&(losses.iter().map(|(_, loss)| loss).sum::<Tensor>() * share)),
            losses: losses.iter().map(|(name, loss)| (*name, share * loss.double_value(&[]))).collect(),
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.losses.iter_mut().zip(other.losses).for_each(|((_, loss), (_, more))| *loss += more);
        self.gradient += other.gradient;
        self
    }
}

/// The mean of each loss since the row before.
#[derive(Default, Serialize, Deserialize)]
struct Log {
    names: Vec<String>,
    rows: Vec<(u64, Vec<f64>)>,
}

impl Schedule {
    pub fn check(&self) -> Result<()> {
        ensure!(self.steps > 0, "steps must be at least 1");
        ensure!((1..=4096).contains(&self.batch), "batch must be from 1 to 4096");
        ensure!(0.0 < self.learning_rate && self.learning_rate < 1.0, "learning_rate must be between 0 and 1");
        ensure!(self.stepped.is_none_or(|stepped| (0.0..=1.0).contains(&stepped.factor)), "factor must be from 0 to 1");
        Ok(())
    }

    pub fn optimizer(&self, parameters: &Parameters) -> Adam {
        if self.stepped.is_some() { Adam::new(parameters) } else { Adam::orthogonalizing(parameters) }
    }

    fn learning_rate_at(&self, step: u64) -> f64 {
        if let Some(Stepped { factor, every }) = self.stepped {
            return self.learning_rate * factor.powf((step / every) as f64);
        }
        let (step, steps) = (step as f64 + 0.5, self.steps as f64);
        self.learning_rate * (step / WARM_UP.min(steps / 10.0)).min((1.0 - step / steps) / COOL_DOWN).min(1.0)
    }
}

/// For a task that shares each batch out among threads, which gain more from that than from a share of each operation.
pub(crate) fn use_one_thread_per_operation() {
    tch::set_num_threads(1);
}

/// Trains from the start, or from the checkpoint in `run.out`, and returns the path of the weights.
pub fn train<T: Task>(task: &mut T, config: &impl Serialize, schedule: &Schedule, run: &Run) -> Result<PathBuf> {
    let file = |ending: &str| run.out.join(format!("{}.{ending}", T::NAME));
    let (state_path, config) = (file("resume.safetensors"), serde_json::to_value(config)?);
    let config_text = config.to_string();
    let mut adam = schedule.optimizer(task.parameters());
    let mut log = Log::default();
    if state_path.exists() {
        let state = Checkpoint::load(&state_path, FILE_KIND, FILE_VERSION)?;
        ensure!(
            state.get::<String>("config")? == config_text,
            "{} belongs to a training with other settings: give another --out, or the same settings to resume it",
            state_path.display()
        );
        task.parameters().restore(&state, "weights.")?;
        adam.restore(&state, "adam.")?;
        log = state.get("log")?;
    }
    let mut done = log.rows.last().map_or(0, |row| row.0);
    let progress = akb_report::progress_bar(schedule.steps, T::NAME).with_position(done);
    let mut saved_at = Instant::now();
    loop {
        let steps = done..(done + schedule.steps.div_ceil(LOG_ROWS)).min(schedule.steps);
        let mut means = Vec::new();
        for step in steps.clone() {
            let losses = take_step(task, &mut adam, step, schedule.learning_rate_at(step))?;
            means.resize(losses.len(), 0.0);
            means.iter_mut().zip(&losses).for_each(|(mean, (_, loss))| *mean += loss / (steps.end - done) as f64);
            log.names = losses.iter().map(|(name, _)| name.to_string()).collect();
            progress.inc(1);
        }
        if !steps.is_empty() {
            progress.set_message(format!("loss {:.3}", means.iter().sum::<f64>()));
            log.rows.push((steps.end, means));
        }
        done = steps.end;
        if done == schedule.steps || saved_at.elapsed() > run.save_every {
            let mut state = Checkpoint::new(FILE_KIND, FILE_VERSION);
            state.set("config", &config_text);
            state.set("log", &log);
            task.parameters().store(&mut state, "weights.");
            adam.store(&mut state, "adam.");
            state.save(&state_path)?;
            let mut weights = task.checkpoint();
            weights.set("training", &config);
            weights.set("steps_done", &done);
            weights.save(&file("safetensors"))?;
            log.save(file)?;
            saved_at = Instant::now();
        }
        if done == schedule.steps {
            progress.finish();
            return Ok(file("safetensors"));
        }
    }
}

/// One update. Returns the losses before it.
pub fn take_step(
    task: &mut impl Task,
    adam: &mut Adam,
    step: u64,
    learning_rate: f64,
) -> Result<Vec<(&'static str, f64)>> {
    let Lesson { losses, gradient } = task.lesson(step)?;
    let norm = gradient.norm().double_value(&[]);
    ensure!(norm.is_finite(), "the training diverged at step {step}: lower learning_rate");
    adam.step(&(gradient * (MAX_GRADIENT_NORM / norm).min(1.0)), learning_rate);
    Ok(losses)
}

impl Log {
    fn save(&self, file: impl Fn(&str) -> PathBuf) -> Result<()> {
        let header = std::iter::once("step".into()).chain(self.names.iter().cloned()).collect();
        let rows = self
            .rows
            .iter()
            .map(|(step, means)| [step.to_string()].into_iter().chain(means.iter().map(f64::to_string)).collect());
        akb_files::write_table(&file("csv"), std::iter::once::<Vec<String>>(header).chain(rows))?;
        let curve = |(column, name): (usize, &String)| Curve {
            name: name.clone(),
            points: self.rows.iter().map(|(step, means)| (*step as f64, means[column])).collect(),
        };
        Ok(plot_curves(&file("png"), "step", &self.names.iter().enumerate().map(curve).collect::<Vec<_>>())?)
    }
}
