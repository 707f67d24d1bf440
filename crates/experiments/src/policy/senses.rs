//! What the arm gets to know of a simulated scene.

use akb_arm::Panda;
use akb_files::Quantity;
use akb_geometry::Random;
use akb_manipulation::{FRAMES_PER_GOAL, Goal, KnownObject, SeenObject, View};
use akb_perception::{PhysicsEstimator, PoseEstimator, Tracker};
use akb_sim::{Scenario, Scene, capture, capture_exactly};
use akb_vision::{PreprocessConfig, find_objects, readings};
use anyhow::Result;

const FRAME_PERIOD_S: f64 = 0.08;
/// In the graph, the tracker has been running before a goal comes.
const EARLIER_FRAMES: usize = 2;

/// Where the estimate comes from.
pub enum State {
    /// The object's own model and physics, and depth without noise.
    True,
    Predicted(Box<(PoseEstimator, PhysicsEstimator)>),
}

impl State {
    /// From predicted state it holds the wanted opening and nothing else.
    pub(super) fn goal(&self, scenario: &Scenario) -> Goal {
        let unit = if scenario.task.joint_kind().turns() { Quantity::Radians } else { Quantity::Meters };
        let goal = Goal::to(Some(unit(scenario.goal)));
        let Self::True = self else { return goal };
        let model = KnownObject::already_found(scenario.model.clone());
        Goal { model: Some(model), joint: Some(scenario.joint as u32 + 1), ..goal }
    }

    pub(super) fn look(&self, scenario: &Scenario, scene: &Scene, sensor_noise: &mut Random) -> Result<Vec<View>> {
        let (arm, solids) = (scene.arm_state(), scene.solids());
        let camera = scenario.viewpoint.camera(&arm.joints);
        let Self::Predicted(estimators) = self else {
            let physics = scenario.model.parts.iter().map(|part| part.physics).collect();
            let objects = vec![SeenObject { id: 1, estimate: scene.true_estimate(), physics }];
            return Ok(vec![View { objects, readings: readings(&capture_exactly(&solids, &camera)?), camera }]);
        };
        let ((pose, physics), mut tracker) = (&**estimators, Tracker::default());
        let robot = Panda::get().solids(&arm.joints, arm.gripper_width_m, 0);
        let config = PreprocessConfig {
            robot: robot.map(|solid| solid.moved(&camera.inverse().isometry)).collect(),
            ..Default::default()
        };
        let view = |index: usize| {
            let frame = capture(&solids, &camera, false, sensor_noise)?;
            let tracked = tracker.update(index as f64 * FRAME_PERIOD_S, find_objects(&frame, &config)?, pose);
            let objects = tracked.into_iter().map(|one| {
                let physics = physics.estimate(&one.object.estimate, &one.object.features)?;
                Ok(SeenObject { id: one.id, estimate: one.object.estimate.transformed(&camera), physics })
            });
            Ok(View { objects: objects.collect::<Result<_>>()?, readings: readings(&frame), camera })
        };
        Ok((0..EARLIER_FRAMES + FRAMES_PER_GOAL).map(view).collect::<Result<Vec<_>>>()?.split_off(EARLIER_FRAMES))
    }
}
