use akb_cli::args::offline::{BenchArgs, BenchName, EvalArgs, EvalCommand};
use akb_cli::output::report;
use akb_experiments::pose::bench;
use akb_experiments::{physics, policy, tracking};
use akb_objects::Split;
use akb_vision::Frame;
use anyhow::Result;

use crate::models;

pub const SCENES: u64 = 2000;

pub fn eval(command: &EvalCommand) -> Result<()> {
    akb_learn::prepare_runtime(1);
    match command {
        EvalCommand::Pose(args) => crate::eval_pose::run(args),
        EvalCommand::Tracking(args) => {
            let estimator = models::pose(args.models.pose.as_deref())?;
            report(
                &tracking::evaluate(&estimator, split(args.training_objects), args.seed, scenes(args, 60)),
                &args.output,
            )
        }
        EvalCommand::Physics(args) => {
            let (pose, physics) = models::both(&args.models)?;
            report(
                &physics::evaluate(&pose, &physics, split(args.training_objects), args.seed, scenes(args, SCENES))?,
                &args.output,
            )
        }
        EvalCommand::Policy(args) => crate::policy::eval(args),
    }
}

pub fn split(training_objects: bool) -> Split {
    if training_objects { Split::Train } else { Split::Test }
}

pub fn scenes(args: &EvalArgs, default: u64) -> u64 {
    args.scenes.map_or(default, Into::into)
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    match args.name {
        BenchName::Frame => {
            akb_learn::prepare_runtime(1);
            let frame = args
                .input
                .as_deref()
                .map_or_else(bench::generated_frame, |folder| Ok(Frame::read_folder_without_color(folder)?))?;
            args.save.iter().try_for_each(|folder| frame.write_folder(folder))?;
            report(&bench::frame(&frame, &models::pose(None)?, &models::physics(None)?)?, &args.output)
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
