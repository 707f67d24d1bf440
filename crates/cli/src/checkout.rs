//! The commands that need the sources, and run a script of theirs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::args::OutputArgs;
use crate::output;

pub const NEEDS_SOURCES: &str = "this command needs the sources: run it as ./akb in a checkout";

pub fn script(name: &str) -> Result<PathBuf> {
    Ok(Path::new(&std::env::var_os("AKB_CHECKOUT").context(NEEDS_SOURCES)?).join(name))
}

/// `akb package`.
pub fn package(folder: &Path, output: &OutputArgs) -> Result<()> {
    let script = script("stack/package")?;
    let (version, distro) = (env!("CARGO_PKG_VERSION"), std::env::var("ROS_DISTRO").context(NEEDS_SOURCES)?);
    let archive = std::path::absolute(folder)?.join(format!("akbnet-{version}-{distro}-x86_64.tar.gz"));
    let status = Command::new(script).arg(&archive).stdin(Stdio::null()).stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "{} was not made", archive.display());
    output::report(&serde_json::json!({ "archive": archive }), output)
}
