//! Finds packages and their programs in ament prefixes.

use std::env;
use std::path::PathBuf;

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

/// The prefix of the running program comes first, so that one install never starts the nodes of another.
fn prefix(package: &str) -> Result<PathBuf> {
    let running = env::current_exe()?;
    let sourced = env::var_os("AMENT_PREFIX_PATH").unwrap_or_default();
    (running.ancestors().take(4).map(PathBuf::from))
        .chain(env::split_paths(&sourced))
        .find(|prefix| prefix.join("share/ament_index/resource_index/packages").join(package).is_file())
        .with_context(|| format!("the ROS package {package} is not installed, or its setup.bash is not sourced"))
}
