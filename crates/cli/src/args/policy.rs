//! Training and evaluating the policy.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::offline::{ModelArgs, Preset, TrainArgs};
use super::{OutputArgs, TaskName};

#[derive(Debug, Args)]
pub struct TrainPolicyArgs {
    #[command(flatten)]
    pub common: TrainArgs,
    #[arg(long, conflicts_with = "config")]
    pub preset: Option<Preset>,
    /// In place of the config's. With sac,tqc both are trained and drawn together
    #[arg(long, value_delimiter = ',')]
    pub algorithm: Vec<AlgorithmName>,
    /// Train this many times, and draw the mean with a band from the worst to the best
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=100))]
    pub seeds: u64,
    /// Also train on the URDFs below this folder, but for the fifth that is kept for testing
    #[arg(long, value_name = "DIR")]
    pub objects: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum AlgorithmName {
    Sac,
    Tqc,
}

#[derive(Debug, Args)]
pub struct EvalPolicyArgs {
    #[arg(long)]
    pub task: TaskName,
    /// Where the policy's knowledge of the object comes from
    #[arg(long, default_value = "predicted")]
    pub state: StateName,
    /// tqc, sac, scripted, or the path of a policy file
    #[arg(long, default_value = "tqc")]
    pub policy: String,
    #[arg(long, default_value = "200")]
    pub episodes: NonZeroU32,
    /// Of the first episode. The others follow it
    #[arg(long, default_value_t = 0)]
    pub seed: u32,
    /// Use the objects that the networks were trained on, so that tuning leaves the test objects unseen
    #[arg(long)]
    pub training_objects: bool,
    /// Use the URDFs below this folder in turn, ajar and at most 0.35 m long
    #[arg(long, value_name = "DIR", conflicts_with = "training_objects")]
    pub objects: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Start wide open, and close the part
    #[arg(long)]
    pub closing: bool,
    /// Do without these, to measure what they are worth
    #[arg(long, value_delimiter = ',')]
    pub without: Vec<Aid>,
    /// Save a row for each episode
    #[arg(long, value_name = "CSV")]
    pub log: Option<PathBuf>,
    /// Save pictures of how the first failures ended
    #[arg(long, value_name = "PNG")]
    pub sheet: Option<PathBuf>,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct SceneArgs {
    /// Fix the object's base to the table
    #[arg(long)]
    pub clamped: bool,
    /// Where the simulated camera is
    #[arg(long, default_value = "stand")]
    pub camera: CameraPlace,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum CameraPlace {
    Stand,
    #[value(alias = "hand")]
    Wrist,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum StateName {
    /// The simulator
    True,
    /// The simulated camera, through the networks
    Predicted,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Aid {
    /// Refitting the joint to the hand's path
    Refit,
    /// The object's mass and friction, in the grip force and the observation
    Physics,
}
