//! `akb train policy` and `akb eval policy`.

use akb_cli::args::TaskName;
use akb_cli::args::policy::{Aid, AlgorithmName, CameraPlace, EvalPolicyArgs, StateName, TrainPolicyArgs};
use akb_cli::output::report;
use akb_experiments::policy::{Experiment, Omissions, PolicyTraining, State, Subjects};
use akb_experiments::scenes::read_own_objects;
use akb_learn::rl::Algorithm;
use akb_manipulation::Policy;
use akb_sim::{Mount, Task};
use anyhow::Result;
use serde_json::json;

use crate::eval::split;
use crate::models;
use crate::train::{own_objects, prepare};

pub fn train(args: &TrainPolicyArgs) -> Result<()> {
    let shipped = if args.preset.is_some() { "policy.paper.yaml" } else { "policy.yaml" };
    let (mut config, run): (PolicyTraining, _) = prepare(&args.common, shipped)?;
    config.seed = args.common.seed.unwrap_or(config.seed);
    config.steps = args.common.steps.unwrap_or(config.steps);
    let configured = config.trainer.learner.algorithm;
    let algorithm = |name: &AlgorithmName| match (name, configured) {
        (AlgorithmName::Sac, _) => Algorithm::Sac,
        (AlgorithmName::Tqc, Algorithm::Sac) => Algorithm::TQC,
        (AlgorithmName::Tqc, _) => configured,
    };
    let algorithms =
        if args.algorithm.is_empty() { vec![configured] } else { args.algorithm.iter().map(algorithm).collect() };
    let own = args.objects.as_deref().map(|folder| Subjects::own(own_objects(Some(folder))?)).transpose()?;
    let weights = config.run(&algorithms, args.seeds, own, &run)?;
    let weights = if let [only] = &weights[..] { json!(only) } else { json!(weights) };
    report(&json!({ "weights": weights, "curves": run.out.join("policy.png") }), &args.common.output)
}

pub fn eval(args: &EvalPolicyArgs) -> Result<()> {
    let experiment = Experiment {
        policy: &Policy::named(&args.policy, models::device(args.models.device)?)?,
        state: &match args.state {
            StateName::True => State::True,
            StateName::Predicted => State::Predicted(Box::new(models::both(&args.models)?)),
        },
        task: if matches!(args.task, TaskName::Opening) { Task::Opening } else { Task::Pulling },
        subjects: &match &args.objects {
            Some(folder) => Subjects::own(read_own_objects(folder)?)?,
            None => Subjects::Generated(split(args.training_objects)),
        },
        clamped: args.scene.clamped,
        closing: args.closing,
        mount: if args.scene.camera == CameraPlace::Wrist { Mount::Wrist } else { Mount::Stand },
        without: Omissions { refit: args.without.contains(&Aid::Refit), physics: args.without.contains(&Aid::Physics) },
    };
    let evaluation = experiment.run(args.seed.into()..u64::from(args.seed) + u64::from(args.episodes.get()))?;
    report(&evaluation, &args.output)?;
    args.log.iter().try_for_each(|path| akb_files::write_table(path, &evaluation.records))?;
    Ok(args.sheet.as_ref().map_or(Ok(()), |path| akb_report::write_sheet(path, evaluation.pictures, 4))?)
}
