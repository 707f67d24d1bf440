//! The commands that `akb_offline` runs.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::OutputArgs;
use super::policy::{EvalPolicyArgs, TrainPolicyArgs};
pub use super::twin::{EvalGripArgs, EvalPhysicsArgs, EvalShapeArgs, TrainShapeArgs, TwinArgs};

#[derive(Debug, Subcommand)]
pub enum OfflineCommand {
    /// Find the parts, joints and physics of the objects in a frame, a recording or a cloud, and save their twins
    Estimate(EstimateArgs),
    /// Train a network, or resume the training in --out
    #[command(subcommand)]
    Train(TrainCommand),
    /// Measure a network on generated objects that it has not seen
    #[command(subcommand)]
    Eval(EvalCommand),
    /// Time one stage on this machine
    Bench(BenchArgs),
}

#[derive(Debug, Args)]
pub struct EstimateArgs {
    /// A frame folder (depth.png, camera.json and, optionally, color.png), an MCAP or rosbag2, or a PLY or PCD cloud
    pub input: PathBuf,
    /// Where the camera was, for a cloud that is not in its optical frame. The cloud's z must then be up
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', allow_hyphen_values = true)]
    pub viewpoint: Vec<f64>,
    /// Take all that stands in this part of the image as one object
    #[arg(long = "box", value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true)]
    pub region: Option<String>,
    /// Save a picture of the result; of a recording, its last frame
    #[arg(long, value_name = "PNG")]
    pub overlay: Option<PathBuf>,
    #[command(flatten)]
    pub twin: TwinArgs,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct ModelArgs {
    /// Pose weights, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub pose: Option<PathBuf>,
    /// Physics weights that were trained with those pose weights
    #[arg(long, value_name = "FILE")]
    pub physics: Option<PathBuf>,
    /// Where the networks run
    #[arg(long, default_value = "cpu")]
    pub device: DeviceName,
}

#[derive(Debug, Subcommand)]
pub enum TrainCommand {
    /// Parts and joints, from rendered scenes
    Pose(TrainPoseArgs),
    /// Each part's whole shape, from what a pose network makes of rendered scenes
    Shape(TrainShapeArgs),
    /// Mass, inertia and friction, from a pose network's features
    Physics {
        #[command(flatten)]
        common: TrainArgs,
        /// Pose weights, in place of the shipped ones
        #[arg(long, value_name = "FILE")]
        pose: Option<PathBuf>,
    },
    /// Opening and pulling, with TQC or SAC and hindsight replay in the simulator
    Policy(TrainPolicyArgs),
}

#[derive(Debug, Args)]
pub struct TrainArgs {
    /// Where the weights, the log, its plot and the state for resuming go
    #[arg(long, value_name = "DIR", default_value = "runs")]
    pub out: PathBuf,
    /// Settings, in place of those that made the shipped weights
    #[arg(long, value_name = "YAML")]
    pub config: Option<PathBuf>,
    /// In place of the config's
    #[arg(long)]
    pub steps: Option<u64>,
    /// In place of the config's
    #[arg(long)]
    pub seed: Option<u64>,
    #[arg(long, default_value = "cpu")]
    pub device: DeviceName,
    /// [default: one for each core, up to 8]
    #[arg(long)]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct TrainPoseArgs {
    #[command(flatten)]
    pub common: TrainArgs,
    #[arg(long, conflicts_with = "config")]
    pub preset: Option<Preset>,
    /// Also train on the URDFs below this folder, but for the fifth that is kept for testing
    #[arg(long, value_name = "DIR")]
    pub objects: Option<PathBuf>,
    /// Also train on the labelled frame folders below this folder
    #[arg(long, value_name = "DIR")]
    pub frames: Option<PathBuf>,
    /// Fine-tune these weights, or the shipped ones, with a short and gentle schedule
    #[arg(long, value_name = "FILE", num_args = 0..=1, conflicts_with = "preset")]
    pub from: Option<Option<PathBuf>>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Preset {
    /// The sizes, losses and schedule of the AKB-48 paper
    Paper,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum DeviceName {
    Cpu,
    Cuda,
}

#[derive(Debug, Subcommand)]
pub enum EvalCommand {
    /// The paper's errors of parts and joints
    Pose(EvalPoseArgs),
    /// How steadily a still lid is tracked, and how closely one that swings
    Tracking(EvalArgs),
    /// The distance of reconstructed shapes from the true ones, beside that of the parts' boxes
    Shape(EvalShapeArgs),
    /// The errors of mass, inertia and friction
    Physics(EvalPhysicsArgs),
    /// The force curves of lifts with true, predicted and default physics, or beside a recorded one
    Grip(EvalGripArgs),
    /// The success of the whole simulated arm, from its home pose
    Policy(EvalPolicyArgs),
}

#[derive(Debug, Args)]
pub struct EvalPoseArgs {
    #[command(flatten)]
    pub common: EvalArgs,
    /// Render the URDFs below this folder, but for any that the network was trained on
    #[arg(long, value_name = "DIR")]
    pub objects: Option<PathBuf>,
    /// Use the labelled frame folders below this folder
    #[arg(long, value_name = "DIR", conflicts_with = "objects")]
    pub frames: Option<PathBuf>,
    /// Only these generated families, such as box,laptop
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with_all = ["objects", "frames"])]
    pub family: Vec<String>,
    /// Where the sheet of the worst cases goes [default: in ~/.cache/akbnet/pictures]
    #[arg(long, value_name = "PNG")]
    pub sheet: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct EvalArgs {
    /// [default: 2000, or 60 for tracking]
    #[arg(long)]
    pub scenes: Option<NonZeroU64>,
    /// Use generated objects of the training split, so that tuning leaves the test objects unseen
    #[arg(long)]
    pub training_objects: bool,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct BenchArgs {
    pub name: BenchName,
    /// The frame folder that `frame` and `twin` time [default: five generated objects at 1280x720]
    #[arg(long, value_name = "FRAME")]
    pub input: Option<PathBuf>,
    /// Save the generated scene as a frame folder
    #[arg(long, value_name = "DIR", conflicts_with = "input")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum BenchName {
    /// From a depth image to the parts, joints and physics of all its objects
    Frame,
    /// From a frame to the saved twin of its first object
    Twin,
    /// Training the pose network, with the rendering of its scenes
    Train,
    /// Updates of SAC and TQC, at the paper's shapes
    Rl,
    /// The policy's training environment, on one core
    Sim,
}
