//! The `akb` command: its arguments, where its programs are installed, and its launcher. Links nothing native.

pub mod args;
pub mod checkout;
pub mod doctor;
pub mod install;
pub mod launch;
pub mod output;

/// How `akb` and its helpers end: a failure is one line with its causes.
pub fn exit_code(outcome: anyhow::Result<()>) -> std::process::ExitCode {
    let Err(error) = outcome else { return std::process::ExitCode::SUCCESS };
    eprintln!("akb: {error:#}");
    std::process::ExitCode::FAILURE
}
