//! The folder of an experiment. Each trial's own `trial.json` is the record, and `trials.csv` is made from those.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use akb_files::{Version, read_json, write_atomically, write_table};
use serde::Serialize;

use crate::{Condition, ForceSample, LogError, Outcome, Trial};

const PREFIX: &str = "trial-";

pub struct Log {
    folder: PathBuf,
    trials: Vec<Trial>,
    last_number: u32,
    /// The kernel lets go of it however this process ends.
    _lock: std::fs::File,
}

#[derive(Serialize)]
struct Row {
    trial: u32,
    round: Option<u32>,
    object: String,
    policy: String,
    outcome: Outcome,
    code: String,
    verdict: Option<&'static str>,
    opening: Option<f64>,
    attempts: u32,
    seconds: Option<f64>,
    peak_force_n: Option<f64>,
    started_unix_s: u64,
    message: String,
    note: String,
}

impl Log {
    pub fn open(folder: &Path) -> Result<Self, LogError> {
        fs_err::create_dir_all(folder)?;
        let lock = fs_err::File::open(folder)?.into_file();
        lock.try_lock().map_err(|_| LogError::InUse(folder.into()))?;
        let mut folders = BTreeMap::new();
        for entry in fs_err::read_dir(folder)? {
            let path = entry?.path();
            let number = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX)?.parse::<u32>().ok());
            folders.extend(number.map(|number| (number, path.join("trial.json"))));
        }
        let trials =
            folders.values().filter(|file| file.exists()).map(|file| read_json(file)).collect::<Result<_, _>>()?;
        Ok(Self { folder: folder.into(), trials, last_number: folders.into_keys().last().unwrap_or(0), _lock: lock })
    }

    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn folder_of(&self, trial: &Trial) -> PathBuf {
        self.folder.join(format!("{PREFIX}{:03}", trial.number))
    }

    /// Stored at once as an abort, which is what it is if this process never gets to say more.
    pub fn begin(&mut self, round: Option<u32>, condition: Condition) -> Result<Trial, LogError> {
        self.last_number = self.last_number.saturating_add(1);
        let trial = Trial {
            version: Version,
            number: self.last_number,
            round,
            condition,
            started_unix_s: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            outcome: Outcome::Aborted,
            code: "INTERRUPTED".into(),
            message: "akb manipulate ended before the goal did".into(),
            asked_opening: None,
            opening: None,
            attempts: 0,
            seconds: None,
            peak_force_n: None,
            verdict: None,
            note: String::new(),
            software: BTreeMap::new(),
        };
        self.save(&trial)?;
        Ok(trial)
    }

    pub fn save(&mut self, trial: &Trial) -> Result<(), LogError> {
        let text = serde_json::to_string_pretty(trial).expect("its keys are strings");
        write_atomically(&self.folder_of(trial).join("trial.json"), text + "\n")?;
        match self.trials.iter_mut().rfind(|known| known.number == trial.number) {
            Some(known) => known.clone_from(trial),
            None => self.trials.push(trial.clone()),
        }
        Ok(write_table(&self.folder.join("trials.csv"), self.trials.iter().map(Row::of))?)
    }

    pub fn save_forces(&self, trial: &Trial, curve: &[ForceSample]) -> Result<(), LogError> {
        Ok(write_table(&self.folder_of(trial).join("force.csv"), curve)?)
    }

    /// Empty for a trial that was cut off.
    pub fn forces(&self, trial: &Trial) -> Result<Vec<ForceSample>, LogError> {
        let path = self.folder_of(trial).join("force.csv");
        let text = if path.exists() { akb_files::read_text(&path)? } else { String::new() };
        let curve = csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>();
        let curve: Vec<ForceSample> = curve.map_err(|cause| LogError::Table { path: path.clone(), cause })?;
        let is_sound = |one: &ForceSample| {
            [one.time_s, one.fx_n, one.fy_n, one.fz_n, one.gripper_width_m].iter().all(|value| value.is_finite())
        };
        match curve.iter().position(|one| !is_sound(one)) {
            Some(row) => Err(LogError::NotFinite { path, line: row + 2 }),
            None => Ok(curve),
        }
    }
}

impl Row {
    fn of(trial: &Trial) -> Self {
        let rounded = |value: Option<f64>| value.map(|value| (value * 1e4).round() / 1e4);
        Self {
            trial: trial.number,
            round: trial.round,
            object: akb_files::as_text(&trial.condition.object),
            policy: akb_files::as_text(&trial.condition.policy),
            outcome: trial.outcome,
            code: akb_files::as_text(&trial.code),
            verdict: trial.verdict.map(|success| if success { "success" } else { "failure" }),
            opening: rounded(trial.opening),
            attempts: trial.attempts,
            seconds: rounded(trial.seconds),
            peak_force_n: rounded(trial.peak_force_n),
            started_unix_s: trial.started_unix_s,
            message: akb_files::as_text(&trial.message),
            note: akb_files::as_text(&trial.note),
        }
    }
}
