//! The commands that `akb_tools` runs.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{OutputArgs, TaskName};

#[derive(Debug, Subcommand)]
pub enum ToolCommand {
    /// Start the simulated graph, open an unseen object, and save an animation and an MCAP
    Demo(DemoArgs),
    /// Send a goal to the running graph
    Manipulate(ManipulateArgs),
}

#[derive(Debug, Args)]
pub struct DemoArgs {
    #[arg(long, default_value = "opening")]
    pub task: TaskName,
    /// Chooses the object, its place and the camera's noise
    #[arg(long, default_value_t = 0)]
    pub seed: u32,
    /// tqc, scripted, or the path of a policy file
    #[arg(long, default_value = "tqc")]
    pub policy: String,
    /// Where TASK-SEED.gif and TASK-SEED.mcap go
    #[arg(long, value_name = "DIR", default_value = "demo")]
    pub out: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct ManipulateArgs {
    /// tqc, scripted, or the path of a policy file [default: the graph's own]
    #[arg(long)]
    pub policy: Option<String>,
    #[command(flatten)]
    pub output: OutputArgs,
}
