//! The options of the shape module, the twin and the force experiment.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;

use super::OutputArgs;
use super::offline::{DeviceName, EvalArgs, ModelArgs, Preset, TrainArgs};

#[derive(Debug, Args)]
pub struct TrainShapeArgs {
    #[command(flatten)]
    pub common: TrainArgs,
    #[arg(long, conflicts_with = "config")]
    pub preset: Option<Preset>,
    /// Also train on the URDFs below this folder, but for the fifth that is kept for testing
    #[arg(long, value_name = "DIR")]
    pub objects: Option<PathBuf>,
    /// Pose weights, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub pose: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct EvalShapeArgs {
    /// Render the URDFs below this folder, but for any that a network was trained on
    #[arg(long, value_name = "DIR")]
    pub objects: Option<PathBuf>,
    /// Only these generated families, such as box,laptop
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "objects")]
    pub family: Vec<String>,
    /// Of each family, every time with a new object, or of each URDF
    #[arg(long, default_value = "40")]
    pub views: NonZeroU32,
    /// Use generated objects of the training split, so that tuning leaves the test objects unseen
    #[arg(long)]
    pub training_objects: bool,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Where the sheet of examples goes [default: in ~/.cache/akbnet/pictures]
    #[arg(long, value_name = "PNG")]
    pub sheet: Option<PathBuf>,
    /// Pose weights, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub pose: Option<PathBuf>,
    /// Shape weights, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub shape: Option<PathBuf>,
    /// Where the networks run
    #[arg(long, default_value = "cpu")]
    pub device: DeviceName,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct TwinArgs {
    /// Save a twin of each confident object as DIR/NAME/model.urdf; of a recording, from its last frame
    #[arg(long, value_name = "DIR")]
    pub urdf: Option<PathBuf>,
    /// A measured mass in place of the predicted one, of the whole object or of a part. It may be repeated
    #[arg(long, value_name = "[PART=]KG", allow_hyphen_values = true)]
    pub mass: Vec<String>,
    /// The object that --urdf and --mass are for, which need not be confident
    #[arg(long, value_name = "ID")]
    pub object: Option<u32>,
    /// Shape weights, in place of the shipped ones
    #[arg(long, value_name = "FILE", requires = "urdf")]
    pub shape: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct EvalPhysicsArgs {
    #[command(flatten)]
    pub common: EvalArgs,
    /// Render plain shapes from a table of real things, with the columns object, mass_g and dim1_mm to dim3_mm
    #[arg(long, value_name = "CSV", conflicts_with = "training_objects")]
    pub weighed: Option<PathBuf>,
    /// Where the plot goes [default: in ~/.cache/akbnet/pictures]
    #[arg(long, value_name = "PNG")]
    pub plot: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct EvalGripArgs {
    /// How many generated objects are lifted
    #[arg(long, default_value = "100")]
    pub count: NonZeroU32,
    /// Use generated objects of the training split, so that tuning leaves the test objects unseen
    #[arg(long)]
    pub training_objects: bool,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// The folder of a trial of `akb manipulate --task lift`, to be simulated in place of generated objects
    #[arg(long, value_name = "TRIAL", conflicts_with_all = ["count", "training_objects", "seed", "pose", "physics", "device"])]
    pub real: Option<PathBuf>,
    /// What that trial's object weighs on a scale, for a curve with its true mass
    #[arg(long, value_name = "KG", requires = "real", value_parser = super::objects::positive)]
    pub mass: Option<f64>,
    /// Where the plot goes [default: in ~/.cache/akbnet/pictures]
    #[arg(long, value_name = "PNG")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}
