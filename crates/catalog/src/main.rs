//! The helper behind `akb objects`.

mod add;
mod analyze;
mod batch;
mod check;
mod list;
mod physics;
mod summary;

use std::process::ExitCode;

use akb_cli::args::objects::ObjectsCommand;
use akb_cli::args::{Cli, Command};
use anyhow::{Result, bail};
use clap::Parser;

fn main() -> ExitCode {
    akb_cli::exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<()> {
    let Command::Objects(command) = command else { bail!("this helper does not run that command: use akb") };
    match command {
        ObjectsCommand::Generate(args) => add::generate(&args),
        ObjectsCommand::Import(args) => add::import(&args),
        ObjectsCommand::Check(args) => check::run(&args),
        ObjectsCommand::Physics(args) => physics::run(&args),
        ObjectsCommand::List(args) => list::run(&args),
        ObjectsCommand::Analyze(args) => analyze::run(&args),
    }
}
