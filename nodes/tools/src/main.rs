//! The helper behind the `akb` commands that talk to a graph.

mod arm;
mod calibrate;
mod commander;
mod demo;
mod doctor;
mod film;
mod manipulate;
mod operator;
mod record;
mod service;
mod trial;

use std::process::ExitCode;

use akb_cli::args::tools::ToolCommand;
use akb_cli::args::{Cli, Command};
use anyhow::{Result, bail};
use clap::Parser;

fn main() -> ExitCode {
    akb_cli::exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Tool(ToolCommand::Demo(args)) => demo::run(&args),
        Command::Tool(ToolCommand::Manipulate(args)) => manipulate::run(&args),
        Command::Tool(ToolCommand::Arm(command)) => arm::run(&command),
        Command::Tool(ToolCommand::Calibrate(args)) => calibrate::run(&args),
        Command::Tool(ToolCommand::Record(args)) => record::run(&args),
        Command::Doctor(args) => akb_cli::doctor::hand_in(&doctor::examine(&args)?),
        _ => bail!("this helper does not run that command: use akb"),
    }
}
