//! The helper behind `akb annotate`.

mod command;
mod draft;
mod edit;
mod export;
mod frames;
mod guard;
mod history;
mod labels;
mod model;
mod scans;
mod server;
mod session;
mod store;
mod suggest;
mod view;
mod work;

use std::process::ExitCode;

use akb_cli::args::{Cli, Command};
use anyhow::{Result, bail};
use clap::Parser;

fn main() -> ExitCode {
    akb_cli::exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<()> {
    let Command::Annotate(args) = command else { bail!("this helper does not run that command: use akb") };
    server::serve(args)
}
