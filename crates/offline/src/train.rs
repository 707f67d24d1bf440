use std::num::NonZeroUsize;

use akb_cli::args::offline::{DeviceName, TrainArgs, TrainCommand};
use akb_cli::output;
use akb_experiments::physics::PhysicsTraining;
use akb_experiments::policy::PolicyTraining;
use akb_experiments::pose::PoseTraining;
use akb_experiments::supervised::Run;
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::models;

/// The networks are too small to keep more busy.
const DEFAULT_MAX_THREADS: usize = 8;

pub fn run(command: &TrainCommand) -> Result<()> {
    let (weights, args) = match command {
        TrainCommand::Pose(args) => {
            let (mut config, run): (PoseTraining, _) = prepare(args, "pose.yaml")?;
            config.seed = args.seed.unwrap_or(config.seed);
            config.schedule.steps = args.steps.unwrap_or(config.schedule.steps);
            (config.run(&run)?, args)
        }
        TrainCommand::Physics { common: args, pose } => {
            let (mut config, run): (PhysicsTraining, _) = prepare(args, "physics.yaml")?;
            config.seed = args.seed.unwrap_or(config.seed);
            config.schedule.steps = args.steps.unwrap_or(config.schedule.steps);
            (config.run(&models::pose(pose.as_deref())?, &run)?, args)
        }
        TrainCommand::Policy(args) => {
            let (mut config, run): (PolicyTraining, _) = prepare(args, "policy.yaml")?;
            config.seed = args.seed.unwrap_or(config.seed);
            config.steps = args.steps.unwrap_or(config.steps);
            (config.run(&run)?, args)
        }
    };
    output::report(&json!({ "weights": weights }), &args.output)
}

fn prepare<Config: DeserializeOwned>(args: &TrainArgs, shipped_config: &str) -> Result<(Config, Run)> {
    use_threads(args.threads)?;
    let run = Run::new(&args.out, akb_learn::choose_device(args.device == DeviceName::Cuda)?);
    Ok((akb_files::read_yaml(&models::file(args.config.as_deref(), shipped_config))?, run))
}

pub fn use_threads(wanted: Option<NonZeroUsize>) -> Result<()> {
    let cores = std::thread::available_parallelism()?.get();
    let threads = wanted.map_or(cores.min(DEFAULT_MAX_THREADS), NonZeroUsize::get);
    akb_learn::prepare_runtime(threads);
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?)
}
