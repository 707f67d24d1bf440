//! A Panda for tests: the simulator behind protocol 5 on loopback, and a camera on the usual topics.
//!
//! It prints a [`Snapshot`] as a line of JSON every 10 ms of its own time, and reads an [`Event`] from each line of
//! its standard input.

mod arm;
mod card;
mod connection;
mod hand;

use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use akb_arm::{Joints, MAX_GRIPPER_WIDTH_M, Panda, home};
use akb_calibration::Mount;
use akb_geometry::Solid;
use akb_node::Node;
use akb_objects::Split;
use akb_sim::{Embodiment, Scenario, Scene, Task, capture};
use akb_sim_node::{LEAST_FPS, Pacer, SimCamera};
use anyhow::Result;
use nalgebra::Isometry3;
use serde::{Deserialize, Serialize};

use crate::arm::Arm;
use crate::card::Card;
use crate::hand::Hand;

/// About that of a real Panda's joints, after its own compensation.
const JOINT_FRICTION_NM: f64 = 0.25;
const SNAPSHOT_PERIOD_MS: u64 = 10;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    task: Task,
    seed: u64,
    /// Where it listens: loopback, unless a test has made a network of its own.
    address: String,
    /// What the robot claims to speak.
    protocol: u16,
    /// Seconds for which time may stand still for a node that is short of CPU. With zero it never does.
    patience: f64,
    /// Shows the calibration target to a camera that is mounted so.
    calibrating: Option<Mount>,
    /// Puts a block of 30 mm between the fingers at home, in place of the object's moving part.
    block: bool,
    /// Puts a carton of this many kilograms on the table, in place of the object.
    carton: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            task: Task::Pulling,
            seed: 100,
            address: "127.0.0.1".into(),
            protocol: 5,
            patience: 0.5,
            calibrating: None,
            block: false,
            carton: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Arm(arm::Fault),
    Hand(hand::Fault),
    Camera(bool),
    /// The object is put back, and the arm is guided to these joint angles.
    Guide(Joints),
    /// The arm is guided to a pose, one for each number, from which the camera sees the target.
    ShowTarget(u64),
}

#[derive(Serialize)]
struct Snapshot<'a> {
    address: &'a str,
    /// In the base, or in the hand if it is mounted there.
    camera: Isometry3<f64>,
    time_s: f64,
    unix_s: f64,
    arm: &'a arm::Record,
    hand: &'a hand::Record,
    joints: Joints,
    tool: Isometry3<f64>,
    speed: f64,
    width: f64,
    held: bool,
    change: f64,
    /// As `akb manipulate --to` takes it.
    goal: String,
    success: bool,
}

fn main() -> ExitCode {
    akb_node::run("fake_panda", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: Settings = node.parameters()?;
    let mut scenario = Scenario::draw(settings.task, Split::Train, settings.seed);
    if settings.block {
        let tool = Panda::get().tool_pose(&home()).translation;
        let block = Solid::between([tool.x - 0.015, -0.015, 0.4], [tool.x + 0.015, 0.015, tool.z + 0.005]);
        scenario.opening = 0.0;
        scenario.model.parts[0].physics = scenario.model.parts[0].physics.with_mass(20.0);
        let moving = scenario.model.joints[scenario.joint].child;
        scenario.model.parts[moving].visuals =
            vec![akb_objects::Piece::new(block.moved(&scenario.pose.isometry.inverse()), None)];
    }
    if let Some(mass_kg) = settings.carton {
        let carton = Solid::between([0.46, -0.022, 0.0], [0.56, 0.022, 0.11]);
        let mass = carton.moments() * (mass_kg / carton.moments().volume);
        scenario = Scenario::with_rigid(akb_objects::Model::rigid("carton", vec![carton], &mass, 0.5));
    }
    let stand = scenario.viewpoint.camera(&home());
    let scene_with = |joints| {
        let mut scene = Scene::new(&scenario, Embodiment::WholeArm(joints), MAX_GRIPPER_WIDTH_M);
        scene.set_joint_friction(JOINT_FRICTION_NM);
        scene
    };
    let (mut scene, card) = (scene_with(home()), settings.calibrating.map(Card::new).transpose()?);
    let (address, [arm_port, hand_port]) = connection::listen_on(settings.address.parse()?)?;
    let (mut arm, mut hand) = (Arm::new(arm_port, settings.protocol, home()), Hand::new(hand_port));
    let mut pacer = Pacer::new(&node, Duration::from_secs_f64(settings.patience))?;
    let mut camera = SimCamera::new(&node, settings.seed, LEAST_FPS)?;
    let (sender, events) = std::sync::mpsc::channel();
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

    let mut time_ms = 0;
    loop {
        for line in events.try_iter() {
            let guided_to = match serde_json::from_str(&line)? {
                Event::Arm(fault) => {
                    arm.suffer(fault);
                    None
                }
                Event::Hand(fault) => {
                    hand.suffer(fault);
                    None
                }
                Event::Camera(is_on) => {
                    camera.switch(is_on);
                    None
                }
                Event::Guide(joints) => Some(joints),
                Event::ShowTarget(number) => card.as_ref().map(|card| card.pose_that_shows_it(number)),
            };
            if let Some(joints) = guided_to {
                scene = scene_with(joints);
                arm.hold_at(joints);
                hand.open();
            }
        }
        let (actuation, step_ms) = arm.exchange(&scene, time_ms)?;
        let step_s = step_ms as f64 / 1e3;
        scene.actuate(&actuation, hand.exchange(scene.arm_state(), time_ms), step_s);
        time_ms += step_ms;

        let (time_s, state, truth) = (time_ms as f64 / 1e3, *scene.arm_state(), scene.truth());
        let expose = || {
            let (solids, card) = (scene.solids(), card.clone());
            move |with_color, noise: &mut _| match card {
                Some(card) => card.capture(solids, &state.joints, noise),
                None => capture(&solids, &stand, with_color, noise),
            }
        };
        camera.shoot(time_s, expose);
        if time_ms % SNAPSHOT_PERIOD_MS < step_ms {
            let snapshot = Snapshot {
                address: &address,
                camera: card.as_ref().map_or(stand.isometry, Card::camera),
                time_s,
                unix_s: SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64(),
                arm: &arm.record,
                hand: &hand.record,
                joints: state.joints,
                tool: state.tool,
                speed: state.tool_velocity.norm(),
                width: state.gripper_width_m,
                held: truth.held,
                change: truth.opening - scenario.opening,
                goal: format!("{}{}", scenario.goal, if settings.task == Task::Opening { "rad" } else { "m" }),
                success: scenario.is_success(&truth),
            };
            writeln!(std::io::stdout(), "{}", serde_json::to_string(&snapshot)?)?;
        }
        pacer.wait(time_s, step_s).await;
    }
}
