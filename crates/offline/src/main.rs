//! The helper behind `akb estimate`, `train`, `eval` and `bench`.

mod bench;
mod doctor;
mod estimate;
mod eval;
mod models;
mod policy;
mod seen;
mod train;
mod twins;

use std::process::ExitCode;

use akb_cli::args::offline::OfflineCommand;
use akb_cli::args::{Cli, Command};
use anyhow::{Result, bail};
use clap::Parser;

fn main() {
    akb_learn::exit_at_once(akb_cli::exit_code(run(Cli::parse().command)) == ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Offline(OfflineCommand::Estimate(args)) => estimate::run(&args),
        Command::Offline(OfflineCommand::Train(command)) => train::run(&command),
        Command::Offline(OfflineCommand::Eval(command)) => eval::run(&command),
        Command::Offline(OfflineCommand::Bench(args)) => bench::run(&args),
        Command::Doctor(_) => akb_cli::doctor::hand_in(&doctor::examine()),
        _ => bail!("this helper does not run that command: use akb"),
    }
}
