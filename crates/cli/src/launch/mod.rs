//! Runs ROS 2's YAML launch files without `ros2 launch`, as far as our own files use the format.

mod domain;
mod file;
mod graph;
mod plan;
mod substitution;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub use self::domain::PrivateDomain;
pub use self::graph::Graph;
pub use self::plan::{NodeCommand, declared_arguments, plan};
use crate::args::LaunchArgs;
use crate::install;

const SUFFIX: &str = ".launch.yaml";

/// `akb launch`.
pub fn run(args: &LaunchArgs) -> Result<()> {
    let file = find(&args.name)?;
    if args.show_args {
        return print_lines(declared_arguments(&file, &args.arguments)?);
    }
    let nodes = plan(&file, &args.arguments)?;
    if args.print {
        return print_lines(nodes);
    }

    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    let mut graph = Graph::start(nodes)?;
    while !interrupted.load(Ordering::Relaxed) && graph.is_running()? {
        std::thread::sleep(graph::POLL_PERIOD);
    }
    Ok(())
}

/// The installed launch file of this name, unless the name is itself the path of a YAML file.
pub fn find(name: &str) -> Result<PathBuf> {
    if name.contains('/') || (name.contains('.') && Path::new(name).is_file()) {
        return Ok(name.into());
    }
    let name = name.strip_suffix(SUFFIX).unwrap_or(name);
    let folder = install::share(install::PACKAGE)?.join("launch");
    let mut names: Vec<String> = fs_err::read_dir(&folder)?
        .filter_map(|entry| Some(entry.ok()?.file_name().to_str()?.strip_suffix(SUFFIX)?.to_owned()))
        .collect();
    names.sort();
    ensure!(names.iter().any(|known| known == name), "there is no launch file '{name}': choose {}", names.join(", "));
    Ok(folder.join(format!("{name}{SUFFIX}")))
}

fn print_lines(lines: Vec<impl std::fmt::Display>) -> Result<()> {
    Ok(lines.iter().try_for_each(|line| writeln!(std::io::stdout(), "{line}"))?)
}
