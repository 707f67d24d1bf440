//! `akb demo`: the simulated graph in a ROS domain of its own, one goal, and a film of it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use akb_cli::args::TaskName;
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
    /// These two are in radians or metres.
    change: f64,
    change_in_grasp: f64,
    animation: PathBuf,
    recording: PathBuf,
}

pub fn run(args: &DemoArgs) -> Result<()> {
    let domain = PrivateDomain::claim()?;
    for (name, value) in domain.environment() {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var(name, value) };
    }
    let arguments =
        [("task", args.task.name().into()), ("seed", args.seed.to_string()), ("policy", args.policy.clone())];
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
    ensure!(outcome.success, "the object was not opened far enough: {}", outcome.message);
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
        let change = truths.latest().map_or(0.0, |truth| truth.change).max(0.0);
        match args.task {
            TaskName::Opening => format!("{:.0}°", change.to_degrees()),
            TaskName::Pulling => format!("{:.0} mm", change * 1e3),
        }
    };
    let result = tokio::select! {
        Err(error) = film.shoot(is_moving, || format!("{}  {}", phase.borrow(), opened())) => Err(error),
        result = commander.pursue(Goal::default(), &mut interrupt, &phase) => result,
    }?;

    let truth = truths.latest().context("the simulator has not told the outcome")?;
    recorder.finish().await?;
    film.finish(&if truth.success { format!("opened by {}", opened()) } else { result.code_name.clone() })
        .save(&animation)?;
    Ok(Outcome {
        success: truth.success,
        task: args.task.name(),
        seed: args.seed,
        code: result.code_name,
        message: result.message,
        change: truth.change,
        change_in_grasp: truth.change_in_grasp,
        animation,
        recording,
    })
}
