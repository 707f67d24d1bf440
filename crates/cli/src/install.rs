//! Finds packages and their programs in ament prefixes.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub const PACKAGE: &str = "akbnet";

pub fn share(package: &str) -> Result<PathBuf> {
    Ok(prefix(package)?.join("share").join(package))
}

pub fn program(package: &str, name: &str) -> Result<PathBuf> {
    let path = prefix(package)?.join("lib").join(package).join(name);
    ensure!(path.is_file(), "the package {package} has no program {name}: {} is missing", path.display());
    Ok(path)
}

/// With our DDS profile for large images, unless the user has one.
pub fn command(program: impl AsRef<OsStr>) -> Result<Command> {
    const PROFILE: &str = "FASTRTPS_DEFAULT_PROFILES_FILE";
    let mut command = Command::new(program);
    if env::var_os(PROFILE).is_none() {
        command.env(PROFILE, share(PACKAGE)?.join("launch/fastdds.xml"));
    }
    Ok(command)
}

/// The prefix of the running program comes first, so that one install never starts the nodes of another.
fn prefix(package: &str) -> Result<PathBuf> {
    let running = env::current_exe()?;
    let sourced = env::var_os("AMENT_PREFIX_PATH").unwrap_or_default();
    (running.ancestors().take(4).map(PathBuf::from))
        .chain(env::split_paths(&sourced))
        .find(|prefix| prefix.join("share/ament_index/resource_index/packages").join(package).is_file())
        .with_context(|| format!("the ROS package {package} is not installed, or its setup.bash is not sourced"))
}
