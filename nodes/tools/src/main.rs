//! The helper behind the `akb` commands that talk to a graph.

mod commander;
mod demo;
mod film;
mod manipulate;
mod record;

use std::process::ExitCode;

use akb_cli::args::tools::ToolCommand;
use akb_cli::args::{Cli, Command};
use anyhow::{Result, bail};
use clap::Parser;

fn main() -> ExitCode {
    akb_cli::exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<()> {
    let Command::Tool(command) = command else { bail!("this helper does not run that command: use akb") };
    match command {
        ToolCommand::Demo(args) => demo::run(&args),
        ToolCommand::Manipulate(args) => manipulate::run(&args),
    }
}
