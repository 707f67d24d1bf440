//! An episode for the learner: a floating hand just in front of a grasp that was planned on a faulty estimate.

use std::collections::VecDeque;

use akb_geometry::seeded;
use akb_learn::rl::{Environment, Step, TaskShape};
use akb_manipulation::{
    ACTION_COUNT, FEATURE_COUNT, GOAL_TOLERANCE_M, Grasp, Observation, PERIOD_S, PRE_GRASP_DISTANCE_M, Servo,
    TRAVEL_SCALE_M, default_change, scripted_action,
};
use akb_objects::Split;
use akb_sim::{Embodiment, STEP_S, Scenario, Station, Task};
use nalgebra::Vector3;
use rand::RngExt;

use super::perception_error::PerceptionError;

pub const SHAPE: TaskShape = TaskShape {
    features: FEATURE_COUNT,
    actions: ACTION_COUNT,
    max_steps: 80,
    goal_tolerance: (GOAL_TOLERANCE_M / TRAVEL_SCALE_M) as f32,
};
const RANDOM_STREAM: u64 = 0xE915;
const STEPS_PER_ACTION: u32 = (PERIOD_S / STEP_S + 0.5) as u32;
/// A command takes up to this many of the simulator's steps to reach the arm.
const MAX_DELAY_STEPS: u32 = 4;
/// The real hand starts late, and tells of a grasp only once it is over. Each takes up to this many actions.
const MAX_HAND_LAG: usize = 3;
/// The approach ends within this of where it should.
const START_ERROR_M: f64 = 0.006;
/// Once the object has been dragged further than this, no goal counts as reached.
const MAX_BASE_SHIFT_M: f64 = 0.03;
/// Dragging the object this far costs as much as a step.
const COSTLY_DRAG_M: f64 = 0.002;
/// For a full action off the part's path.
const FIDGET_PENALTY: f32 = 0.1;

pub struct HandEpisode {
    station: Station,
    servo: Servo,
    observation: Observation,
    goal_m: f64,
    delay_steps: u32,
    /// These two are on their way to and from the hand, oldest first.
    widths_m: VecDeque<f64>,
    grasps: VecDeque<bool>,
}

impl HandEpisode {
    /// Always on a training object. The tasks take turns.
    pub fn draw(seed: u64, error: &PerceptionError) -> Self {
        let scenario = Scenario::draw(Task::ALL[seed as usize % Task::ALL.len()], Split::Train, seed);
        let mut random = seeded(seed, RANDOM_STREAM);
        let (truth, physics) = (scenario.true_estimate(), scenario.true_physics());
        // An estimate that would be refused never reaches the policy.
        let estimates = (0..10).map(|_| error.disturb(&truth, &mut random)).chain([truth.clone()]);
        let grasp = { estimates }.find_map(|estimate| Grasp::plan(&estimate, &physics).ok());
        let grasp = grasp.expect("every scenario leaves room for a finger");

        let joint = &scenario.model.joints[0];
        let change = default_change(joint.kind) * random.random_range(0.4..1.3);
        let goal_m = change.min(joint.limits[1] - scenario.opening) * grasp.travel_per_opening();
        let start = Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)) * START_ERROR_M;
        let hand = Embodiment::FloatingHand(grasp.tool_at(&(start - Vector3::z() * PRE_GRASP_DISTANCE_M)));
        let station = Station::new(&scenario, hand, grasp.open_width_m);
        let widths_m = vec![grasp.open_width_m; random.random_range(0..=MAX_HAND_LAG)].into();
        let grasps = vec![false; random.random_range(0..=MAX_HAND_LAG)].into();
        let mut servo = Servo::new(grasp, station.state());
        let observation = servo.observe(station.state());
        Self {
            station,
            servo,
            observation,
            goal_m,
            widths_m,
            grasps,
            delay_steps: random.random_range(0..=MAX_DELAY_STEPS),
        }
    }
}

impl Environment for HandEpisode {
    fn goal(&self) -> f32 {
        (self.goal_m / TRAVEL_SCALE_M) as f32
    }

    fn features(&self) -> Vec<f32> {
        self.observation.features()
    }

    fn step(&mut self, action: &[f32]) -> Step {
        let (shift_before_m, was_closing) = (self.station.scene.truth().base_shift_m, self.observation.closing);
        self.servo.act(&std::array::from_fn(|index| action[index]));
        let mut command = self.servo.command();
        command.gripper_width_m = delayed(&mut self.widths_m, command.gripper_width_m);
        for step in 0..STEPS_PER_ACTION {
            if step == self.delay_steps {
                self.station.command(&command);
            }
            self.station.step();
        }
        let mut state = *self.station.state();
        state.grasping &= delayed(&mut self.grasps, state.grasping);
        self.observation = self.servo.observe(&state);
        let truth = self.station.scene.truth();
        let counts = truth.held && self.observation.grasping && truth.base_shift_m < MAX_BASE_SHIFT_M;
        let travel_m = truth.change.min(truth.change_in_grasp) * self.servo.grasp().travel_per_opening();
        // Left to itself, the learner opens a lid sooner by dragging the box, and flutters the fingers.
        let dragging = ((truth.base_shift_m - shift_before_m).abs() / COSTLY_DRAG_M) as f32;
        let reopening = f32::from(was_closing && !self.observation.closing);
        let fidgeting = FIDGET_PENALTY * (action[0].powi(2) + action[2].powi(2));
        Step {
            features: self.features(),
            achieved: counts.then_some((travel_m / TRAVEL_SCALE_M) as f32),
            penalty: (dragging + reopening + fidgeting).min(1.0),
        }
    }

    fn scripted_action(&self) -> Vec<f32> {
        scripted_action(&self.observation, self.goal_m).into()
    }
}

fn delayed<T: Copy>(on_the_way: &mut VecDeque<T>, newest: T) -> T {
    on_the_way.push_back(newest);
    on_the_way.pop_front().unwrap_or(newest)
}
