//! `akb`: checks the arguments, then launches a graph or hands over to the helper that has the libraries.

use std::os::unix::process::CommandExt;
use std::process::{self, ExitCode};

use akb_cli::args::{Cli, Command};
use akb_cli::{checkout, doctor, install, launch, output};
use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser};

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
        Command::Env { program, arguments } => become_program(install::users_command(program)?.args(arguments)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "akb", &mut script);
            output::print(&String::from_utf8(script)?)
        }
        Command::Package { out, output } => checkout::package(&out, &output),
        Command::Compare { .. } => become_program(
            process::Command::new("python3")
                .arg(checkout::script("benchmarks/compare.py")?)
                .args(std::env::args_os().skip(2)),
        ),
        Command::Build | Command::Test { .. } => bail!(checkout::NEEDS_SOURCES),
    }
}

fn become_helper(name: &str) -> Result<()> {
    become_program(install::command(install::program(install::PACKAGE, name)?)?.args(std::env::args_os().skip(1)))
}

/// Returns only on failure.
fn become_program(command: &mut process::Command) -> Result<()> {
    Err(command.exec()).with_context(|| format!("cannot run {}", command.get_program().display()))
}
