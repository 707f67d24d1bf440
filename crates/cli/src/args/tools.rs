//! The commands that `akb_tools` runs.

use std::path::PathBuf;

use akb_files::Quantity;
use clap::{Args, Subcommand, ValueEnum, value_parser};

use super::policy::SceneArgs;
use super::{OutputArgs, TaskName};

#[derive(Debug, Subcommand)]
pub enum ToolCommand {
    /// Start the simulated graph, open an unseen object, and save an animation and an MCAP
    Demo(DemoArgs),
    /// Send a goal to the running graph and log the trial, or run a series of trials
    Manipulate(ManipulateArgs),
    /// Stop the arm, send it home, work its fingers or clear its error
    #[command(subcommand)]
    Arm(ArmCommand),
    /// Find where the camera is, from poses that you guide the arm to
    Calibrate(CalibrateArgs),
    /// Record the running graph to an MCAP, until Ctrl-C
    Record(RecordArgs),
}

#[derive(Debug, Args)]
pub struct DemoArgs {
    #[arg(long, default_value = "opening")]
    pub task: TaskName,
    /// Chooses the object, its place and the camera's noise
    #[arg(long, default_value_t = 0)]
    pub seed: u32,
    /// tqc, sac, scripted, or the path of a policy file
    #[arg(long, default_value = "tqc")]
    pub policy: String,
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Where TASK-SEED.gif and TASK-SEED.mcap go
    #[arg(long, value_name = "DIR", default_value = "demo")]
    pub out: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct ManipulateArgs {
    #[arg(long, default_value = "open")]
    pub task: GoalName,
    /// tqc, sac, scripted, or the path of a policy file. Repeat it to compare several [default: the graph's own]
    #[arg(long)]
    pub policy: Vec<String>,
    /// Your name for what stands on the table. Repeat it to compare several
    #[arg(long, value_name = "NAME")]
    pub object: Vec<String>,
    /// Run a series with this many trials of each policy and object, or resume the one in --out
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    pub trials: Option<u32>,
    /// Shuffles the order within each round of a series
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// The object, or its joint, by the ids that RViz shows: 2 or 2.1 [default: the only one that fits]
    #[arg(long, value_name = "OBJECT[.JOINT]", value_parser = object_and_joint)]
    pub target: Option<[u32; 2]>,
    /// The opening that is wanted, such as 80deg or 12cm; 0 closes [default: a further 45 degrees or 0.1 m]
    #[arg(long, value_name = "OPENING")]
    pub to: Option<Quantity>,
    /// The object's own model. It is fitted to the depth, and its joints are used
    #[arg(long, value_name = "URDF")]
    pub model: Option<PathBuf>,
    /// The folder of the log
    #[arg(long, value_name = "DIR", default_value = "trials")]
    pub out: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum GoalName {
    /// Move a lid, a door or a drawer
    #[value(aliases = ["opening", "pulling"])]
    Open,
    /// Grip a whole object, lift it and set it down, and record the force
    Lift,
}

/// A joint that is left out is 0.
fn object_and_joint(text: &str) -> Result<[u32; 2], &'static str> {
    let (object, joint) = text.trim().split_once('.').unwrap_or((text.trim(), "0"));
    object.parse().and_then(|object| Ok([object, joint.parse()?])).or(Err("write the ids as 2 or 2.1"))
}

#[derive(Debug, Subcommand)]
pub enum ArmCommand {
    /// Brake and hold, whoever is driving, and end the goal
    Stop,
    /// Let go, back away, and move to the home pose. Nothing but the table is avoided
    Home,
    /// Open the fingers
    Open,
    /// Close the fingers, as on the calibration target
    Grip {
        #[arg(long, value_name = "NEWTONS", default_value_t = 30, value_parser = value_parser!(u8).range(1..=70))]
        force: u8,
    },
    /// Clear the robot's error after a collision or a lost link. Nothing moves
    Recover,
}

#[derive(Debug, Args)]
pub struct CalibrateArgs {
    #[command(flatten)]
    pub action: CalibrateAction,
    /// How many poses to take
    #[arg(long, default_value_t = 15, value_parser = value_parser!(u8).range(8..=100))]
    pub poses: u8,
    /// [default: ~/.config/akbnet/calibration.yaml, where `akb launch robot` looks]
    #[arg(long, value_name = "YAML")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct CalibrateAction {
    /// Where the camera is mounted
    #[arg(long)]
    pub camera: Option<MountName>,
    /// Save the target to print, as .svg or .png
    #[arg(long, value_name = "FILE")]
    pub print: Option<PathBuf>,
    /// Take the calibration from a .calib file of easy_handeye2
    #[arg(long, value_name = "FILE")]
    pub import: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum MountName {
    /// Beside the robot. The fingers hold the target
    Stand,
    /// On the robot's hand. The target lies on the table
    #[value(alias = "wrist")]
    Hand,
}

#[derive(Debug, Args)]
pub struct RecordArgs {
    /// It must not exist yet [default: recording-UNIXTIME.mcap]
    #[arg(value_name = "MCAP")]
    pub path: Option<PathBuf>,
    /// Stop after this long
    #[arg(long)]
    pub seconds: Option<u32>,
    /// Keep at most this many images a second [default: all]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u32).range(1..))]
    pub image_rate: Option<u32>,
    #[command(flatten)]
    pub output: OutputArgs,
}
