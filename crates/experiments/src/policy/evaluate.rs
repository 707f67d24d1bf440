//! `akb eval policy`: the whole arm from its home pose, without ROS.

use std::collections::BTreeMap;
use std::ops::Range;

use akb_arm::{MAX_GRIPPER_WIDTH_M, Panda, home};
use akb_geometry::{Random, seeded};
use akb_manipulation::{FRAMES_PER_GOAL, Policy, SeenObject};
use akb_objects::Split;
use akb_perception::{PhysicsEstimator, PoseEstimator};
use akb_sim::{Embodiment, Scenario, Scene, Station, Task, camera_pose, capture};
use akb_vision::{PreprocessConfig, find_objects};
use anyhow::Result;
use serde::Serialize;

use super::trial::attempt;

/// Where the estimate comes from.
pub enum State {
    True,
    Predicted(Box<(PoseEstimator, PhysicsEstimator)>),
}

impl State {
    fn perceive(&self, scenario: &Scenario, scene: &Scene, sensor_noise: &mut Random) -> Result<Vec<SeenObject>> {
        let Self::Predicted(estimators) = self else {
            return Ok(vec![SeenObject {
                id: 0,
                estimate: scenario.true_estimate(),
                physics: scenario.true_physics(),
            }]);
        };
        let (pose, physics) = &**estimators;
        let (arm, to_camera) = (scene.arm_state(), camera_pose().inverse().isometry);
        let robot =
            Panda::get().solids(&arm.joints, arm.gripper_width_m, 0).map(|solid| solid.moved(&to_camera)).collect();
        let clouds = find_objects(
            &capture(&scene.solids(), false, sensor_noise)?,
            &PreprocessConfig { robot, ..Default::default() },
        )?;
        let objects = pose.estimate(&clouds).into_iter().map(|perceived| {
            let physics = physics.estimate(&perceived.estimate, &perceived.features)?;
            Ok(SeenObject { id: 0, estimate: perceived.estimate.transformed(&camera_pose()), physics })
        });
        objects.collect()
    }
}

#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// Judged by the object's own joint. A refusal is a failure.
    pub success_rate: f64,
    pub episodes: usize,
    /// The seeds that failed, by cause.
    pub failures: BTreeMap<&'static str, Vec<u64>>,
    /// These two are means over the successes.
    pub seconds: Option<f64>,
    pub base_shift_m: Option<f64>,
}

pub fn evaluate(policy: &Policy, state: &State, task: Task, split: Split, seeds: Range<u64>) -> Result<Evaluation> {
    let seeds: Vec<_> = seeds.collect();
    let (mut successes, mut failures) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &seed in akb_report::progress_bar(seeds.len() as u64, "episodes").wrap_iter(seeds.iter()) {
        let scenario = Scenario::draw(task, split, seed);
        let mut station = Station::new(&scenario, Embodiment::WholeArm(home()), MAX_GRIPPER_WIDTH_M);
        let mut sensor_noise = seeded(seed, 0);
        let frames = (0..FRAMES_PER_GOAL).map(|_| state.perceive(&scenario, &station.scene, &mut sensor_noise));
        let frames = frames.collect::<Result<Vec<_>>>()?;
        let outcome = attempt(&mut station, &frames, policy);
        let scene = &station.scene;
        if scene.truth().is_success(task) {
            successes.push([scene.arm_state().time_s, scene.truth().base_shift_m]);
        } else {
            failures.entry(outcome.map_or_else(|failure| failure.name(), |()| "FELL_SHORT")).or_default().push(seed);
        }
    }
    let [seconds, base_shift_m] = [0, 1].map(|column| {
        (!successes.is_empty()).then(|| successes.iter().map(|row| row[column]).sum::<f64>() / successes.len() as f64)
    });
    let episodes = seeds.len();
    Ok(Evaluation { success_rate: successes.len() as f64 / episodes as f64, episodes, failures, seconds, base_shift_m })
}
