//! What is stored of one trial.

use std::collections::BTreeMap;
use std::fmt;

use akb_files::Version;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Condition {
    /// Empty for the graph's own.
    pub policy: String,
    /// The operator's name for what stands on the table. It may be empty.
    pub object: String,
}

/// As the system itself saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    /// Nothing moved.
    Refused,
    Aborted,
    DryRun,
}

/// `trial.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub version: Version<1>,
    pub number: u32,
    /// From 1, for a trial of a series.
    pub round: Option<u32>,
    pub condition: Condition,
    pub started_unix_s: u64,
    pub outcome: Outcome,
    /// The action's name for it, and the cause in words.
    pub code: String,
    pub message: String,
    /// These two are in radians or metres: what was asked for, and where the hand left the joint.
    pub asked_opening: Option<f64>,
    pub opening: Option<f64>,
    pub attempts: u32,
    pub seconds: Option<f64>,
    /// Above the force at the start.
    pub peak_force_n: Option<f64>,
    /// Whether the operator saw it succeed.
    pub verdict: Option<bool>,
    pub note: String,
    /// The versions of the code and the models.
    pub software: BTreeMap<String, String>,
}

/// A row of `force.csv`: what the surroundings exert on the tool, in the base's axes, as the arm reports it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ForceSample {
    pub time_s: f64,
    pub phase: String,
    pub fx_n: f64,
    pub fy_n: f64,
    pub fz_n: f64,
    pub tx_nm: f64,
    pub ty_nm: f64,
    pub tz_nm: f64,
    pub gripper_width_m: f64,
}

impl ForceSample {
    /// The time and the size of each force, less the first: a real arm's estimate has a bias of several newtons.
    pub fn tared(curve: &[Self]) -> impl Iterator<Item = (f64, f64)> {
        curve.iter().map(|now| {
            (now.time_s, (now.fx_n - curve[0].fx_n).hypot(now.fy_n - curve[0].fy_n).hypot(now.fz_n - curve[0].fz_n))
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let policy = if self.policy.is_empty() { "default policy" } else { &self.policy };
        if self.object.is_empty() {
            write!(formatter, "{policy}")
        } else {
            write!(formatter, "{}, {policy}", self.object)
        }
    }
}
