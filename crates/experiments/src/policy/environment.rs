//! An episode for the learner: a floating hand just in front of a grasp that is as wrong as perception leaves it.

use std::collections::VecDeque;

use akb_geometry::{Random, seeded};
use akb_learn::rl::{Environment, Step, TaskShape};
use akb_manipulation::{
    ACTION_COUNT, FEATURE_COUNT, GOAL_TOLERANCE_M, Grasp, Observation, PERIOD_S, PRE_GRASP_DISTANCE_M, Servo,
    TRAVEL_SCALE_M, scripted_action,
};
use akb_sim::{Embodiment, Load, Scenario, Station};
use nalgebra::{Isometry3, Translation3, UnitQuaternion, Vector3};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::cases::Cases;

pub const SHAPE: TaskShape = TaskShape {
    features: FEATURE_COUNT,
    actions: ACTION_COUNT,
    max_steps: 110,
    goal_tolerance: (GOAL_TOLERANCE_M / TRAVEL_SCALE_M) as f32,
};
const RANDOM_STREAM: u64 = 0xE915;
/// A command takes up to this many of the simulator's steps to reach the arm.
const MAX_DELAY_STEPS: u32 = 2;
/// The real hand starts late, and tells of a grasp only once it is over. Each takes up to this many actions.
const MAX_HAND_LAG: usize = 3;
/// The approach ends within this of where it should.
const START_ERROR_M: f64 = 0.004;
const CLAMPED_SHARE: f64 = 0.2;
/// Dragging the object this far costs as much as a step.
const COSTLY_DRAG_M: f64 = 0.002;
/// Twice this force costs as much as a step.
const GENTLE_N: f64 = 8.0;
/// For a full action off the part's path.
const FIDGET_PENALTY: f32 = 0.1;

/// The root mean square of each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerceptionError {
    /// Of the grasp, and of the joint's axis.
    pub angle_deg: f64,
    pub grasp_m: f64,
    pub hinge_m: f64,
    /// Of the natural logarithm of the mass, and of the friction.
    pub physics: f64,
}

impl PerceptionError {
    pub fn check(&self) -> Result<(), &'static str> {
        let limits = [(self.angle_deg, 45.0), (self.grasp_m, 0.05), (self.hinge_m, 0.1), (self.physics, 3.0)];
        let holds = limits.iter().all(|(error, most)| (0.0..=*most).contains(error));
        holds.then_some(()).ok_or(
            "perception_error takes up to 45 degrees, 0.05 m for the grasp, 0.1 m for the hinge and 3 for the physics",
        )
    }

    fn disturb(&self, mut grasp: Grasp, random: &mut Random) -> Grasp {
        let mut vector = |length: f64| Vector3::from_fn(|_, _| random.sample(StandardNormal)) * length / 3_f64.sqrt();
        grasp.tool *= Isometry3::new(vector(self.grasp_m), vector(self.angle_deg.to_radians()));
        grasp.joint.axis = UnitQuaternion::from_scaled_axis(vector(self.angle_deg.to_radians())) * grasp.joint.axis;
        grasp.joint.point += vector(self.hinge_m);
        grasp.mass_kg *= vector(self.physics).sum().exp();
        grasp.friction *= vector(self.physics / 2.0).sum().exp();
        grasp
    }
}

pub struct HandEpisode {
    /// Its goal is where the hand believes the joint to be.
    scenario: Scenario,
    station: Station,
    servo: Servo,
    observation: Observation,
    delay_steps: u32,
    /// These two are on their way to and from the hand, oldest first.
    widths_m: VecDeque<f64>,
    grasps: VecDeque<bool>,
}

impl HandEpisode {
    pub(super) fn draw(cases: &Cases, seed: u64, error: &PerceptionError) -> Self {
        let ((mut scenario, grasp), mut random) = (cases.get(seed).clone(), seeded(seed, RANDOM_STREAM));
        scenario.set_load(Load::draw(&mut random));
        scenario.clamped = random.random_bool(CLAMPED_SHARE);
        let grasp = error.disturb(Grasp { mass_kg: scenario.model.mass(), ..grasp }, &mut random);

        let start = Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)) * START_ERROR_M;
        let hand =
            Embodiment::FloatingHand(grasp.tool * Translation3::from(start - Vector3::z() * PRE_GRASP_DISTANCE_M));
        let mut station = Station::new(&scenario, hand, grasp.open_width_m);
        station.scene.coarsen();
        let widths_m = vec![grasp.open_width_m; random.random_range(0..=MAX_HAND_LAG)].into();
        let grasps = vec![false; random.random_range(0..=MAX_HAND_LAG)].into();
        let mut servo = Servo::new(grasp, scenario.goal, true, station.state());
        let (observation, delay_steps) = (servo.observe(station.state()), random.random_range(0..=MAX_DELAY_STEPS));
        Self { scenario, station, servo, observation, widths_m, grasps, delay_steps }
    }
}

impl Environment for HandEpisode {
    fn goal(&self) -> f32 {
        (self.servo.goal_m() / TRAVEL_SCALE_M) as f32
    }

    fn aim(&self) -> f32 {
        self.observation.aim(self.servo.goal_m())
    }

    fn features(&self) -> Vec<f32> {
        self.observation.features()
    }

    fn step(&mut self, action: &[f32]) -> Step {
        let (shift_before_m, was_closing) = (self.station.scene.truth().base_shift_m, self.observation.closing);
        self.servo.act(&std::array::from_fn(|index| action[index]));
        let mut command = self.servo.command();
        command.gripper_width_m = delayed(&mut self.widths_m, command.gripper_width_m);
        for step in 0..(PERIOD_S / self.station.scene.step_s()).round() as u32 {
            if step == self.delay_steps {
                self.station.command(&command);
            }
            self.station.step();
        }
        let mut state = *self.station.state();
        state.grasping &= delayed(&mut self.grasps, state.grasping);
        self.observation = self.servo.observe(&state);
        let truth = self.station.scene.truth();
        self.scenario.goal = self.servo.opening();
        let counts = truth.held && self.observation.grasping && self.scenario.is_success(&truth);
        // Left to itself, the learner opens a lid sooner by dragging the box, rams it, and flutters the fingers.
        let dragging = ((truth.base_shift_m - shift_before_m).abs() / COSTLY_DRAG_M) as f32;
        let reopening = f32::from(was_closing && !self.observation.closing);
        let fidgeting = FIDGET_PENALTY * (action[0].powi(2) + action[1].powi(2));
        Step {
            features: self.features(),
            achieved: counts.then_some((self.observation.travel_m / TRAVEL_SCALE_M) as f32),
            penalty: (dragging + reopening + fidgeting + ((state.force_n.norm() / GENTLE_N - 1.0).max(0.0) as f32))
                .min(1.0),
        }
    }

    fn scripted_action(&self) -> Vec<f32> {
        scripted_action(&self.observation, self.servo.goal_m()).into()
    }
}

fn delayed<T: Copy>(on_the_way: &mut VecDeque<T>, newest: T) -> T {
    on_the_way.push_back(newest);
    on_the_way.pop_front().unwrap_or(newest)
}
