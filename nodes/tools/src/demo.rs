//! `akb demo`: the simulated graph in a ROS domain of its own, one goal, and a film of it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use akb_cli::args::TaskName;
use akb_cli::args::policy::CameraPlace;
use akb_cli::args::tools::DemoArgs;
use akb_cli::launch::{self, Graph, PrivateDomain};
use akb_cli::output::report;
use akb_node::{Interrupt, Node, topics};
use anyhow::{Context, Result, ensure};
use r2r::akbnet_msgs::action::Manipulate::Goal;
use serde::Serialize;
use tokio::time::{sleep, timeout};

use crate::commander::Commander;
use crate::film::Film;
use crate::record;

const START_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize)]
struct Outcome {
    /// By the simulated object's own joint, whatever the policy believes.
    success: bool,
    task: &'static str,
    seed: u32,
    /// The policy node's own account.
    code: String,
    message: String,
    /// These three are of the joint, in radians or metres.
    start: f64,
    goal: f64,
    opening: f64,
    animation: PathBuf,
    recording: PathBuf,
}

pub fn run(args: &DemoArgs) -> Result<()> {
    let domain = PrivateDomain::claim()?;
    for (name, value) in domain.environment() {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var(name, value) };
    }
    let arguments = [
        ("task", args.task.name().into()),
        ("seed", args.seed.to_string()),
        ("policy", args.policy.clone()),
        ("camera", if args.scene.camera == CameraPlace::Wrist { "wrist" } else { "stand" }.into()),
        ("clamped", args.scene.clamped.to_string()),
    ];
    let nodes = launch::plan(&launch::find("sim")?, &arguments.map(|(name, value)| (name.into(), value)))?;
    let mut graph = Graph::start(nodes)?;
    let outcome = akb_node::run_to_end("demo", async |node, interrupt| {
        tokio::select! {
            Err(death) = watch(&mut graph) => Err(death),
            outcome = perform(args, &node, interrupt) => outcome,
        }
    })?;
    drop(graph);
    report(&outcome, &args.output)?;
    ensure!(outcome.success, "the object did not end at its goal: {}", outcome.message);
    Ok(())
}

async fn watch(graph: &mut Graph) -> Result<()> {
    while graph.is_running()? {
        sleep(Duration::from_millis(100)).await;
    }
    Ok(())
}

async fn perform(args: &DemoArgs, node: &Node, mut interrupt: Interrupt) -> Result<Outcome> {
    let file = |ending| args.out.join(format!("{}-{}.{ending}", args.task.name(), args.seed));
    let (animation, recording) = (file("gif"), file("mcap"));
    let recorder = record::start(node, &recording, record::SPARSE)?;
    let (truths, mut film) = (node.newest(&topics::SIM_TRUTH)?, Film::new(node)?);
    let start_up = timeout(START_PATIENCE, async { tokio::join!(Commander::connect(node), film.ready()).0 });
    let commander = interrupt.or(start_up).await.context("interrupted")?.ok().context("perception did not start")??;

    let phase = RefCell::new(String::new());
    let is_moving = || !["", "perceiving"].contains(&phase.borrow().as_str());
    let opened = || {
        let opening = truths.latest().map_or(0.0, |truth| truth.opening).max(0.0);
        match args.task {
            TaskName::Opening => format!("{:.0}°", opening.to_degrees()),
            TaskName::Pulling => format!("{:.0} mm", opening * 1e3),
        }
    };
    // The scene's goal is what a person would have typed.
    let scene = truths.latest().context("the simulator has not told its goal")?;
    let goal = Goal { opening: scene.goal, unit: scene.unit.clone(), ..Goal::default() };
    let result = tokio::select! {
        Err(error) = film.shoot(is_moving, || format!("{}  {}", phase.borrow(), opened())) => Err(error),
        result = commander.pursue(goal, &mut interrupt, &phase) => result,
    }?;

    let truth = truths.latest().context("the simulator has not told the outcome")?;
    recorder.finish().await?;
    film.finish(&if truth.success { format!("opened to {}", opened()) } else { result.code_name.clone() })
        .save(&animation)?;
    Ok(Outcome {
        success: truth.success,
        task: args.task.name(),
        seed: args.seed,
        code: result.code_name,
        message: result.message,
        start: truth.start,
        goal: truth.goal,
        opening: truth.opening,
        animation,
        recording,
    })
}
