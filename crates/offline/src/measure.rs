use std::path::Path;

use akb_cli::args::offline::{BenchArgs, BenchName, EvalArgs, EvalCommand};
use akb_cli::output::report;
use akb_experiments::pose::bench;
use akb_experiments::{policy, shape, tracking};
use akb_learn::Device;
use akb_objects::Split;
use akb_report::ReportError;
use akb_vision::Frame;
use anyhow::{Result, ensure};

use crate::models;

pub const SCENES: u64 = 2000;

pub fn eval(command: &EvalCommand) -> Result<()> {
    akb_learn::prepare_runtime(1);
    match command {
        EvalCommand::Pose(args) => crate::eval_pose::run(args),
        EvalCommand::Shape(args) => crate::eval_shape::run(args),
        EvalCommand::Tracking(args) => {
            let estimator = models::pose(args.models.pose.as_deref(), models::device(args.models.device)?)?;
            report(
                &tracking::evaluate(&estimator, split(args.training_objects), args.seed, scenes(args, 60)),
                &args.output,
            )
        }
        EvalCommand::Physics(args) => crate::eval_physics::run(args),
        EvalCommand::Grip(args) => crate::eval_grip::run(args),
        EvalCommand::Policy(args) => crate::policy::eval(args),
    }
}

/// At the `wanted` path or, failing quietly there, in the cache.
pub fn save_picture(
    wanted: Option<&Path>,
    name: &str,
    draw: impl FnOnce(&Path) -> Result<(), ReportError>,
) -> Result<()> {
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

pub fn scenes(args: &EvalArgs, default: u64) -> u64 {
    args.scenes.map_or(default, Into::into)
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    match args.name {
        BenchName::Frame | BenchName::Twin => {
            akb_learn::prepare_runtime(1);
            let is_twin = matches!(args.name, BenchName::Twin);
            let read = if is_twin { Frame::read_folder } else { Frame::read_folder_without_color };
            let frame = args.input.as_deref().map_or_else(bench::generated_frame, |folder| Ok(read(folder)?))?;
            args.save.iter().try_for_each(|folder| frame.write_folder(folder))?;
            let (pose, physics) = (models::pose(None, Device::Cpu)?, models::physics(None, Device::Cpu)?);
            if !is_twin {
                return report(&bench::frame(&frame, &pose, &physics)?, &args.output);
            }
            let shape = models::shape(None, Device::Cpu)?;
            let times = shape::bench(&frame, (&pose, &physics, &shape), tempfile::tempdir()?.path())?;
            report(&times, &args.output)
        }
        BenchName::Train => {
            crate::train::use_threads(None)?;
            let rate = |config| bench::train(&akb_files::read_yaml(&akb_files::shipped_model(config))?);
            let (ours, papers) = (rate("pose.yaml")?, rate("pose.paper.yaml")?);
            report(&serde_json::json!({ "samples_per_s": ours, "paper_samples_per_s": papers }), &args.output)
        }
        BenchName::Rl => {
            crate::train::use_threads(None)?;
            report(&policy::bench_learners(), &args.output)
        }
        BenchName::Sim => report(&policy::bench_simulator(), &args.output),
    }
}
