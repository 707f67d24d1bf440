//! `akb eval`.

mod grip;
mod physics;
mod pose;
mod shape;

use std::path::Path;

use akb_cli::args::offline::{EvalArgs, EvalCommand};
use akb_cli::output::report;
use akb_experiments::tracking;
use akb_objects::Split;
use akb_report::ReportError;
use anyhow::{Result, ensure};

use crate::models;

const SCENES: u64 = 2000;

pub fn run(command: &EvalCommand) -> Result<()> {
    akb_learn::prepare_runtime(1);
    match command {
        EvalCommand::Pose(args) => pose::run(args),
        EvalCommand::Shape(args) => shape::run(args),
        EvalCommand::Tracking(args) => {
            let estimator = models::pose(args.models.pose.as_deref(), models::device(args.models.device)?)?;
            report(
                &tracking::evaluate(&estimator, split(args.training_objects), args.seed, scenes(args, 60)),
                &args.output,
            )
        }
        EvalCommand::Physics(args) => physics::run(args),
        EvalCommand::Grip(args) => grip::run(args),
        EvalCommand::Policy(args) => crate::policy::eval(args),
    }
}

/// At the `wanted` path or, failing quietly there, in the cache.
fn save_picture(wanted: Option<&Path>, name: &str, draw: impl FnOnce(&Path) -> Result<(), ReportError>) -> Result<()> {
    let path = wanted.map_or_else(|| akb_files::cache_dir().join("pictures").join(name), Path::to_path_buf);
    match draw(&path) {
        Ok(()) => eprintln!("The picture is in {}", path.display()),
        Err(cause) => ensure!(wanted.is_none(), cause),
    }
    Ok(())
}

pub fn split(training_objects: bool) -> Split {
    if training_objects { Split::Train } else { Split::Test }
}

fn scenes(args: &EvalArgs, default: u64) -> u64 {
    args.scenes.map_or(default, Into::into)
}
