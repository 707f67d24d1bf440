//! `akb`: checks the arguments, then launches a graph or hands over to the helper that has the libraries.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;

use akb_cli::args::{Cli, Command};
use akb_cli::{doctor, install, launch};
use anyhow::{Context, Result, bail};
use clap::Parser;

fn main() -> ExitCode {
    akb_cli::exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Launch(args) => launch::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Offline(_) => become_helper("akb_offline"),
        Command::Objects(_) => become_helper("akb_objects"),
        Command::Annotate(_) => become_helper("akb_annotate"),
        Command::Tool(_) => become_helper("akb_tools"),
        Command::Env { program, arguments } => become_program(program, arguments),
        Command::Build | Command::Test { .. } => bail!("this command needs the sources: run it as ./akb in a checkout"),
    }
}

fn become_helper(name: &str) -> Result<()> {
    become_program(install::program(install::PACKAGE, name)?.into(), std::env::args_os().skip(1).collect())
}

/// Returns only on failure.
fn become_program(program: OsString, arguments: Vec<OsString>) -> Result<()> {
    let mut command = install::command(&program)?;
    Err(command.args(arguments).exec()).with_context(|| format!("cannot run {}", program.display()))
}
