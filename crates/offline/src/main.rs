//! The helper behind `akb estimate`, `train`, `eval` and `bench`.

mod estimate;
mod measure;
mod models;
mod train;

use std::process::ExitCode;

use akb_cli::args::offline::OfflineCommand;
use akb_cli::args::{Cli, Command};
use anyhow::{Result, bail};
use clap::Parser;

fn main() -> ExitCode {
    akb_cli::exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<()> {
    let Command::Offline(command) = command else { bail!("this helper does not run that command: use akb") };
    match command {
        OfflineCommand::Estimate(args) => estimate::run(&args),
        OfflineCommand::Train(command) => train::run(&command),
        OfflineCommand::Eval(command) => measure::eval(&command),
        OfflineCommand::Bench(args) => measure::bench(&args),
    }
}
