//! Finds packages and their programs in ament prefixes.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub const PACKAGE: &str = "akbnet";
/// Where `stack/bundle.sh` puts it.
const OWN_ROS: &str = "opt/ros";

pub fn share(package: &str) -> Result<PathBuf> {
    Ok(prefix(package)?.join("share").join(package))
}

pub fn program(package: &str, name: &str) -> Result<PathBuf> {
    let path = prefix(package)?.join("lib").join(package).join(name);
    ensure!(path.is_file(), "the package {package} has no program {name}: {} is missing", path.display());
    Ok(path)
}

/// With our DDS profile for large images and, for a release's own ROS, its settings, unless the user has others.
pub fn command(program: impl AsRef<OsStr>) -> Result<Command> {
    let mut defaults = vec![("FASTRTPS_DEFAULT_PROFILES_FILE", share(PACKAGE)?.join("launch/fastdds.xml"))];
    let prefix = prefix(PACKAGE)?;
    if prefix.join(OWN_ROS).is_dir() && env::var_os("ROS_DISTRO").is_none() {
        defaults.extend([("ROS_DISTRO", "jazzy".into()), ("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST".into())]);
    }
    let mut command = Command::new(program);
    // The recorder reads messages' definitions there. Last, since RViz must find its own ROS first.
    let sourced = folders("AMENT_PREFIX_PATH");
    let ours = [prefix.join(OWN_ROS), prefix].into_iter().filter(|ours| ours.is_dir() && !sourced.contains(ours));
    command.env("AMENT_PREFIX_PATH", env::join_paths(sourced.iter().cloned().chain(ours))?);
    command.envs(defaults.into_iter().filter(|(name, _)| env::var_os(name).is_none()));
    Ok(command)
}

/// Unlike our programs, the user's do not know where a release's own ROS and Python are.
pub fn users_command(program: impl AsRef<OsStr>) -> Result<Command> {
    let (mut command, prefix) = (command(program)?, prefix(PACKAGE)?);
    if prefix.join(OWN_ROS).is_dir() {
        let in_both = |folder: &str| [prefix.join(folder), prefix.join(OWN_ROS).join(folder)];
        for (name, ours) in [
            ("PATH", [prefix.join("bin"), prefix.join("opt/python/bin")]),
            ("AMENT_PREFIX_PATH", in_both("")),
            ("LD_LIBRARY_PATH", in_both("lib")),
            ("PYTHONPATH", in_both("lib/python3.11/site-packages")),
        ] {
            command.env(name, env::join_paths(ours.into_iter().chain(folders(name)))?);
        }
    }
    Ok(command)
}

fn folders(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default())
        .filter(|folder| !folder.as_os_str().is_empty())
        .collect()
}

/// The prefix of the running program comes first, so that one install never starts the nodes of another.
fn prefix(package: &str) -> Result<PathBuf> {
    let running = env::current_exe()?;
    (running.ancestors().take(4).map(PathBuf::from))
        .chain(folders("AMENT_PREFIX_PATH"))
        .find(|prefix| prefix.join("share/ament_index/resource_index/packages").join(package).is_file())
        .with_context(|| format!("the ROS package {package} is not installed, or its setup.bash is not sourced"))
}
