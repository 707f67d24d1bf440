use akb_cli::args::offline::{BenchArgs, BenchName, EvalCommand};
use akb_experiments::pose::bench;
use akb_experiments::{physics, pose};
use akb_objects::Split;
use akb_vision::Frame;
use anyhow::Result;

use crate::models;
use crate::output::report;

pub fn eval(command: &EvalCommand) -> Result<()> {
    akb_learn::prepare_runtime(1);
    match command {
        EvalCommand::Pose(args) => {
            let estimator = models::pose(args.models.pose.as_deref())?;
            report(&pose::evaluate(&estimator, Split::Test, args.seed, args.scenes.get()), &args.output)
        }
        EvalCommand::Physics(args) => {
            let (pose, physics) =
                (models::pose(args.models.pose.as_deref())?, models::physics(args.models.physics.as_deref())?);
            report(&physics::evaluate(&pose, &physics, args.seed, args.scenes.get())?, &args.output)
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
    }
}
