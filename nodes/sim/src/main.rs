//! Stands in for the camera and the arm: no other node can tell that they are simulated.

mod reports;

use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use akb_arm::{MAX_GRIPPER_WIDTH_M, SafetyLimits};
use akb_node::{Node, convert, topics};
use akb_objects::Split;
use akb_sim::{Embodiment, Mount, STEP_S, Scenario, Scene, Station, Task, capture};
use akb_sim_node::{LEAST_FPS, Pacer, SimCamera};
use anyhow::anyhow;
use futures::{FutureExt, StreamExt};
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use serde::{Deserialize, Serialize};

use crate::reports::Reports;

/// The arm reports at 50 Hz.
const STEPS_PER_TICK: u32 = 2;
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    task: Task,
    split: Split,
    seed: u64,
    camera: Mount,
    clamped: bool,
    fps: f64,
    limits: SafetyLimits,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            task: Task::Opening,
            split: Split::Test,
            seed: 0,
            camera: Mount::Stand,
            clamped: false,
            fps: LEAST_FPS,
            limits: SafetyLimits::default(),
        }
    }
}

fn main() -> ExitCode {
    akb_node::run("sim", serve)
}

async fn serve(node: Node) -> anyhow::Result<()> {
    let Settings { task, split, mut seed, camera: mount, clamped, fps, limits } = node.parameters()?;
    limits.check().map_err(|rule| anyhow!(rule))?;
    let mut commands = node.subscribe(&topics::ARM_COMMAND)?;
    let mut resets = node.ros().create_service::<Trigger::Service>(topics::SIM_RESET, QosProfile::default())?;
    let (mut pacer, mut camera) = (Pacer::new(&node, PATIENCE)?, SimCamera::new(&node, seed, fps)?);
    let mut reports = Reports::new(&node)?;
    loop {
        node.describe("scene", format_args!("{} {seed}", task.name()));
        let mut scenario = Scenario::draw(task, split, seed);
        (scenario.viewpoint.mount, scenario.clamped) = (mount, clamped);
        reports.place_camera(&scenario.viewpoint)?;
        let scene = Scene::new(&scenario, Embodiment::WholeArm(scenario.viewpoint.start()), MAX_GRIPPER_WIDTH_M);
        // From the Unix time on, so that no earlier run's commands look fresh.
        let mut station = Station::around(scene, limits.clone(), SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64());
        let reset = loop {
            pacer.wait(station.state().time_s, STEP_S * f64::from(STEPS_PER_TICK)).await;
            while let Some(command) = commands.next().now_or_never().flatten() {
                if let Some(ignored) =
                    station.request(&convert::arm_request(&command)).err().filter(|why| why.is_a_mistake())
                {
                    node.warn(format_args!("a command was ignored: {ignored}"));
                }
            }
            (0..STEPS_PER_TICK).for_each(|_| station.step());
            node.report(reports.publish(&station, &scenario));

            let expose = || {
                let (solids, pose) = (station.scene.solids(), scenario.viewpoint.camera(&station.state().joints));
                move |with_color, noise: &mut _| capture(&solids, &pose, with_color, noise)
            };
            camera.shoot(station.state().time_s, expose);
            if let Some(reset) = resets.next().now_or_never().flatten() {
                break reset;
            }
        };
        seed += 1;
        node.report(
            reset.respond(Trigger::Response { success: true, message: format!("seed {seed}") }).map_err(Into::into),
        );
    }
}
