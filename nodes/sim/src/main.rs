//! Stands in for the camera and the arm: no other node can tell that they are simulated.

mod commands;
mod reports;

use std::process::ExitCode;
use std::time::Duration;

use akb_arm::{MAX_GRIPPER_WIDTH_M, home};
use akb_node::Node;
use akb_objects::Split;
use akb_sim::{Embodiment, STEP_S, Scenario, Scene, Task};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep_until};

use crate::commands::Commands;
use crate::reports::Reports;

/// The arm reports at 50 Hz.
const STEPS_PER_TICK: u32 = 2;
/// Time lost to rendering is made up for, but no more than this at once.
const MAX_CATCH_UP: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    task: Task,
    split: Split,
    seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { task: Task::Opening, split: Split::Test, seed: 0 }
    }
}

fn main() -> ExitCode {
    akb_node::run("sim", serve)
}

async fn serve(node: Node) -> anyhow::Result<()> {
    let Settings { task, split, seed } = node.parameters()?;
    let scenario = Scenario::draw(task, split, seed);
    let mut scene = Scene::new(&scenario, Embodiment::WholeArm(home()), MAX_GRIPPER_WIDTH_M);
    let mut commands = Commands::new(&node)?;
    let mut reports = Reports::new(&node, scenario, seed)?;
    let mut due = Instant::now();
    loop {
        commands.pass_on(&mut scene).await;
        (0..STEPS_PER_TICK).for_each(|_| scene.step());
        node.report(reports.publish(&scene, commands.fault()));
        due = (due + Duration::from_secs_f64(STEP_S) * STEPS_PER_TICK).max(Instant::now() - MAX_CATCH_UP);
        sleep_until(due).await;
    }
}
