//! Every argument of `akb`. The helpers in `lib/akbnet/` are started with the same arguments, and parse them again.

pub mod annotate;
pub mod objects;
pub mod offline;
pub mod policy;
pub mod tools;
mod twin;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Sees an articulated object with a depth camera, and opens it with a Franka Panda.
#[derive(Debug, Parser)]
#[command(name = "akb", bin_name = "akb", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Tool(tools::ToolCommand),
    /// Start a graph of nodes, and run it until Ctrl-C
    Launch(LaunchArgs),
    /// Check the set-up, and tell how to mend what is wrong
    Doctor(DoctorArgs),
    #[command(flatten)]
    Offline(offline::OfflineCommand),
    /// Build and explore a knowledge base of articulated objects
    #[command(subcommand)]
    Objects(objects::ObjectsCommand),
    /// Turn scans into a URDF, in the browser (FArM)
    Annotate(annotate::AnnotateArgs),
    /// Run a program with ROS 2, our messages and rclpy at hand
    Env {
        program: OsString,
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Make a release archive that runs wherever it is unpacked (checkout only)
    Package {
        #[arg(long, value_name = "DIR", default_value = "dist")]
        out: PathBuf,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Run our benchmarks beside those of other software, and print the ratios (checkout only)
    Compare {
        /// The folder of the peers' benchmarks, beside `data` [default: ../shared/peers]
        #[arg(long, value_name = "DIR")]
        peers: Option<PathBuf>,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Set up and build, without running anything (checkout only)
    Build,
    /// Run the tests (checkout only)
    Test {
        /// Only the tests whose names contain this
        filter: Option<String>,
    },
}

#[derive(Debug, Args)]
pub struct LaunchArgs {
    /// sim, perception, camera, bag, robot, workstation, arm, viewer, or the path of a YAML launch file
    pub name: String,
    /// Launch arguments, such as path:=recording.mcap
    #[arg(value_name = "NAME:=VALUE", value_parser = name_and_value)]
    pub arguments: Vec<(String, String)>,
    /// List the launch arguments and stop
    #[arg(long, short)]
    pub show_args: bool,
    /// Print each node's command line and stop
    #[arg(long, short, conflicts_with = "show_args")]
    pub print: bool,
}

#[derive(Debug, Args)]
pub struct DoctorArgs {
    /// Connect to this robot and listen to it, unless a franka node is running. Nothing is sent that could move it
    #[arg(long, value_name = "ADDRESS")]
    pub robot_ip: Option<String>,
    /// [default: ~/.config/akbnet/calibration.yaml]
    #[arg(long, value_name = "YAML")]
    pub calibration: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct OutputArgs {
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum TaskName {
    /// Open a lid or a door
    Opening,
    /// Pull out a drawer
    Pulling,
}

impl TaskName {
    pub fn name(self) -> &'static str {
        ["opening", "pulling"][self as usize]
    }
}

fn name_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let (name, value) = argument.split_once(":=").ok_or("write it as name:=value")?;
    Ok((name.into(), value.into()))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_arguments_do_not_contradict_each_other() {
        Cli::command().debug_assert();
    }
}
