use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use akb_cli::args::offline::{TrainArgs, TrainCommand, TrainPoseArgs, TrainShapeArgs};
use akb_cli::output;
use akb_experiments::physics::PhysicsTraining;
use akb_experiments::pose::{OwnData, PoseTraining};
use akb_experiments::scenes::{read_labelled_frames, read_own_objects};
use akb_experiments::shape::ShapeTraining;
use akb_experiments::supervised::Run;
use akb_objects::{Model, Split};
use akb_perception::pose::PoseNetwork;
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::models;

/// The networks are too small to keep more busy.
const DEFAULT_MAX_THREADS: usize = 8;
const FEWEST_TO_SPLIT: usize = 5;

pub fn run(command: &TrainCommand) -> Result<()> {
    let (weights, args) = match command {
        TrainCommand::Pose(args) => (train_pose(args)?, &args.common),
        TrainCommand::Shape(TrainShapeArgs { common: args, preset, objects, pose }) => {
            let (mut config, run): (ShapeTraining, _) =
                prepare(args, if preset.is_some() { "shape.paper.yaml" } else { "shape.yaml" })?;
            config.seed = args.seed.unwrap_or(config.seed);
            config.schedule.steps = args.steps.unwrap_or(config.schedule.steps);
            (config.run(&models::pose(pose.as_deref(), run.device)?, &own_objects(objects.as_deref())?, &run)?, args)
        }
        TrainCommand::Physics { common: args, pose } => {
            let (mut config, run): (PhysicsTraining, _) = prepare(args, "physics.yaml")?;
            config.seed = args.seed.unwrap_or(config.seed);
            config.schedule.steps = args.steps.unwrap_or(config.schedule.steps);
            (config.run(&models::pose(pose.as_deref(), run.device)?, &run)?, args)
        }
        TrainCommand::Policy(args) => return crate::policy::train(args),
    };
    output::report(&json!({ "weights": weights }), &args.output)
}

fn train_pose(args: &TrainPoseArgs) -> Result<PathBuf> {
    let (mut config, run): (PoseTraining, _) =
        prepare(&args.common, if args.preset.is_some() { "pose.paper.yaml" } else { "pose.yaml" })?;
    if args.from.is_some() && args.common.config.is_none() {
        // Another seed, or it would see the scenes that the shipped weights began with.
        (config.seed, config.schedule.steps, config.schedule.learning_rate) = (1, 2000, 0.0005);
    }
    config.seed = args.common.seed.unwrap_or(config.seed);
    config.schedule.steps = args.common.steps.unwrap_or(config.schedule.steps);
    let objects = own_objects(args.objects.as_deref())?;
    let frames = args.frames.as_deref().map(read_labelled_frames).transpose()?.unwrap_or_default();
    let start = args
        .from
        .as_ref()
        .map(|given| PoseNetwork::load(&models::file(given.as_deref(), "pose.safetensors"), run.device));
    config.run(OwnData { objects, frames }, start.transpose()?, &run)
}

pub fn own_objects(folder: Option<&Path>) -> Result<Vec<Model>> {
    let mut objects = folder.map(read_own_objects).transpose()?.unwrap_or_default();
    // A handful of objects is meant to be learnt whole.
    if objects.len() >= FEWEST_TO_SPLIT {
        objects.retain(|model| Split::of(&model.name) == Split::Train);
    }
    Ok(objects)
}

pub fn prepare<Config: DeserializeOwned>(args: &TrainArgs, shipped_config: &str) -> Result<(Config, Run)> {
    use_threads(args.threads)?;
    let run = Run::new(&args.out, models::device(args.device)?);
    Ok((akb_files::read_yaml(&models::file(args.config.as_deref(), shipped_config))?, run))
}

pub fn use_threads(wanted: Option<NonZeroUsize>) -> Result<()> {
    let cores = std::thread::available_parallelism()?.get();
    let threads = wanted.map_or(cores.min(DEFAULT_MAX_THREADS), NonZeroUsize::get);
    akb_learn::prepare_runtime(threads);
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?)
}
