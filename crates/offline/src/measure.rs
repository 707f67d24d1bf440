use akb_cli::args::TaskName;
use akb_cli::args::offline::{BenchArgs, BenchName, EvalCommand, StateName};
use akb_cli::output::report;
use akb_experiments::pose::bench;
use akb_experiments::{physics, policy, pose};
use akb_manipulation::Policy;
use akb_objects::Split;
use akb_sim::Task;
use akb_vision::Frame;
use anyhow::Result;

use crate::models;

pub fn eval(command: &EvalCommand) -> Result<()> {
    akb_learn::prepare_runtime(1);
    match command {
        EvalCommand::Pose(args) => {
            let estimator = models::pose(args.models.pose.as_deref())?;
            report(&pose::evaluate(&estimator, Split::Test, args.seed, args.scenes.get()), &args.output)
        }
        EvalCommand::Physics(args) => {
            let (pose, physics) = models::both(&args.models)?;
            report(&physics::evaluate(&pose, &physics, args.seed, args.scenes.get())?, &args.output)
        }
        EvalCommand::Policy(args) => {
            let state = match args.state {
                StateName::True => policy::State::True,
                StateName::Predicted => policy::State::Predicted(Box::new(models::both(&args.models)?)),
            };
            let task = match args.task {
                TaskName::Opening => Task::Opening,
                TaskName::Pulling => Task::Pulling,
            };
            let split = if args.training_objects { Split::Train } else { Split::Test };
            let seeds = args.seed.into()..u64::from(args.seed) + u64::from(args.episodes.get());
            report(&policy::evaluate(&Policy::named(&args.policy)?, &state, task, split, seeds)?, &args.output)
        }
    }
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    match args.name {
        BenchName::Frame => {
            akb_learn::prepare_runtime(1);
            let frame = args
                .input
                .as_deref()
                .map_or_else(bench::generated_frame, |folder| Ok(Frame::read_folder_without_color(folder)?))?;
            report(&bench::frame(&frame, &models::pose(None)?, &models::physics(None)?)?, &args.output)
        }
        BenchName::Train => {
            crate::train::use_threads(None)?;
            report(&bench::train(&akb_files::read_yaml(&models::file(None, "pose.yaml"))?)?, &args.output)
        }
        BenchName::Rl => {
            crate::train::use_threads(None)?;
            report(&policy::bench_learners(), &args.output)
        }
        BenchName::Sim => report(&policy::bench_simulator(), &args.output),
    }
}
