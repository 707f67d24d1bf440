//! What a policy sees and does. Training, evaluation and the policy node all go through this.

use akb_arm::controller::ROTATION;
use akb_arm::{ArmCommand, ArmState, MAX_GRIP_FORCE_N};
use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};

use crate::track::Track;
use crate::{Grasp, PRE_GRASP_DISTANCE_M};

/// A policy acts this often.
pub const PERIOD_S: f64 = 0.1;
pub const FEATURE_COUNT: usize = 20;
/// What [`Observation::features`] holds. Changing it makes older policies unusable, as they then are.
pub(crate) const OBSERVATION_LAYOUT: &str = "offset 3, lead 3, velocity 3, travel, curvature, thickness, open width, \
    width, thin width, closing, grasping, edge, mass, friction";
pub const ACTION_COUNT: usize = 4;
/// A network reads travel and goals in this unit.
pub const TRAVEL_SCALE_M: f64 = 0.07;
pub const GOAL_TOLERANCE_M: f64 = 0.006;

const AIM_AHEAD_M: f64 = 0.05;
const MAX_STEP_M: f64 = 0.008;
/// At a handle the fingertips meet the part's face. At full speed, that bump can pass the arm's force limit.
const GENTLE_STEP_M: f64 = 0.003;
const GENTLE_WITHIN_M: f64 = 0.018;
/// About the controller's own leash: a target further off would pull no harder.
const MAX_LEAD_M: f64 = 0.025;
/// While it holds the part, the hand gives way to all but about 3 N across the track, which may be wrong.
const MAX_SIDEWAYS_LEAD_M: f64 = 0.004;
/// Whatever the policy does, its target stays this near to the motion that was checked: before and after taking hold.
const LEEWAY_M: [f64; 2] = [0.008, 0.04];
/// A shape does not show its weight. A part that resists with more is gripped with the hand's full force.
const HEAVY_N: f64 = 3.5;
const MAX_PAST_GRASP_M: f64 = 0.002;
/// The controller turns the hand more sluggishly than it moves it. A hand that lags by 3 degrees lifts a hinge by a
/// centimetre, and the box with it. So the target is turned ahead, by this long.
const TURN_LAG_S: f64 = 0.18;
const THINNEST_M: f64 = 0.0005;
/// The joint is refitted after each such stretch.
const REFIT_EVERY_M: f64 = 0.015;

/// Each from -1 to 1: the target's step aside and forward, then whether to close the fingers (above zero).
pub type Action = [f32; ACTION_COUNT];

/// The hand as seen from the grasp, so that it looks alike wherever the object stands.
///
/// z is forward: into the grasp until the hand holds the part, and then along the part's track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// From where the grasp is believed to be now to the tool.
    pub offset: Vector3<f64>,
    /// From the tool to its target. Through the controller's springs, this tells of contact.
    pub lead: Vector3<f64>,
    pub velocity: Vector3<f64>,
    /// The target's step at full action.
    pub full_step: Vector3<f64>,
    pub travel_m: f64,
    pub curvature: f64,
    pub thickness_m: f64,
    pub open_width_m: f64,
    pub gripper_width_m: f64,
    pub closing: bool,
    pub grasping: bool,
    pub is_edge: bool,
    pub mass_kg: f64,
    pub friction: f64,
}

impl Observation {
    /// A network's goal. Far ones are all worth the same to it, so it is led by one a little ahead.
    pub fn aim(&self, goal_m: f64) -> f32 {
        (goal_m.min(self.travel_m + AIM_AHEAD_M) / TRAVEL_SCALE_M) as f32
    }

    /// Scaled by fixed units, so that there is no normaliser to learn or to lose.
    pub fn features(&self) -> Vec<f32> {
        let vectors = [self.offset / 0.01, self.lead / 0.01, self.velocity / 0.05];
        let scalars = [
            self.travel_m / TRAVEL_SCALE_M,
            self.curvature * 0.2,
            self.thickness_m / 0.02,
            self.open_width_m / 0.04,
            self.gripper_width_m / 0.02,
            // The difference between a thin sheet and nothing.
            (self.gripper_width_m / 0.002).min(1.0),
            f64::from(self.closing),
            f64::from(self.grasping),
            f64::from(self.is_edge),
            (self.mass_kg / 0.5).ln().clamp(-2.0, 2.0) / 2.0,
            self.friction.min(1.0),
        ];
        vectors.iter().flatten().chain(&scalars).map(|&value| value as f32).collect()
    }
}

/// Moves the arm's target towards a grasp, and then along its track. The hand's orientation follows from the joint.
#[derive(Clone, Debug)]
pub struct Servo {
    grasp: Grasp,
    /// As it was when the hand took hold, and as it has been refitted to the hand's `places` since.
    estimated: Track,
    track: Track,
    places: Option<Vec<Point3<f64>>>,
    /// These two are coordinates: on the track while the part is held, and else in the tool's frame at the grasp.
    target: Vector3<f64>,
    tool: Vector3<f64>,
    travel_m: f64,
    goal_m: f64,
    /// By which the target is turned further than its place asks.
    turn_ahead_rad: f64,
    /// What the arm reported before the fingers closed, since a real one has a bias. `None` once they grip with all their force.
    unloaded_n: Option<Vector3<f64>>,
    closing: bool,
    grasping: bool,
}

impl Servo {
    /// Towards `opening`.
    pub fn new(grasp: Grasp, opening: f64, refits: bool, state: &ArmState) -> Self {
        let (track, goal_m) = grasp.track_to(opening);
        let tool = grasp.tool.inverse_transform_point(&state.tool.translation.vector.into()).coords;
        let (estimated, places) = (track.clone(), refits.then(Vec::new));
        Self {
            grasp,
            estimated,
            track,
            places,
            target: tool,
            tool,
            travel_m: 0.0,
            goal_m,
            turn_ahead_rad: 0.0,
            unloaded_n: Some(state.force_n),
            closing: false,
            grasping: false,
        }
    }

    /// From where the hand is now.
    pub(crate) fn begin(&mut self, state: &ArmState) {
        self.unloaded_n = Some(state.force_n);
        self.observe(state);
        self.relax();
    }

    /// Stops pushing.
    pub(crate) fn relax(&mut self) {
        (self.target, self.turn_ahead_rad) = (self.tool, 0.0);
    }

    /// The hand hides the part from the camera, so the part is taken to move with the hand that holds it.
    pub fn observe(&mut self, state: &ArmState) -> Observation {
        let position = state.tool.translation.vector.into();
        let had_hold = self.grasping;
        // A part that shifts in the fingers is still held.
        self.grasping = self.closing && (state.grasping || had_hold && state.gripper_width_m > THINNEST_M);
        if self.grasping && !had_hold {
            self.take_hold(&position);
        }
        let frame = if self.grasping {
            self.refit(&position);
            self.tool = self.track.coordinates_of(&position);
            self.travel_m = self.tool.z;
            let forward = self.track.frame_at(self.travel_m) * Vector3::z();
            self.unloaded_n.take_if(|unloaded_n| {
                self.travel_m > REFIT_EVERY_M && (*unloaded_n - state.force_n).dot(&forward) > HEAVY_N
            });
            self.track.frame_at(self.travel_m)
        } else {
            self.tool = self.track.tool_at(self.travel_m).inverse_transform_point(&position).coords;
            self.track.tool_at(self.travel_m)
        };
        if self.grasping != had_hold {
            self.relax();
        }
        let Grasp { thickness_m, open_width_m, mass_kg, friction, .. } = self.grasp;
        Observation {
            offset: frame.inverse_transform_point(&position).coords,
            lead: self.target - self.tool,
            velocity: frame.inverse_transform_vector(&state.tool_velocity),
            full_step: self.full_step(),
            travel_m: self.travel_m,
            curvature: self.track.curvature(),
            thickness_m,
            open_width_m,
            gripper_width_m: state.gripper_width_m,
            closing: self.closing,
            grasping: self.grasping,
            is_edge: self.grasp.least_opening.is_some(),
            mass_kg,
            friction,
        }
    }

    pub fn act(&mut self, action: &Action) {
        let step =
            self.full_step().component_mul(&Vector3::from_fn(|axis, _| f64::from(action[axis].clamp(-1.0, 1.0))));
        let sideways_m = if self.grasping { MAX_SIDEWAYS_LEAD_M } else { MAX_LEAD_M };
        let max_lead = Vector3::new(sideways_m, sideways_m, MAX_LEAD_M);
        let target = self.tool + (self.target + step - self.tool).inf(&max_lead).sup(&-max_lead);
        let leeway_m = LEEWAY_M[usize::from(self.grasping)];
        let (behind_m, ahead_m) =
            if self.grasping { (LEEWAY_M[0], f64::MAX) } else { (PRE_GRASP_DISTANCE_M, MAX_PAST_GRASP_M) };
        self.target =
            target.inf(&Vector3::new(leeway_m, leeway_m, ahead_m)).sup(&-Vector3::new(leeway_m, leeway_m, behind_m));
        self.turn_ahead_rad = TURN_LAG_S * step.z * self.track.curvature() / PERIOD_S;
        self.closing = action[3] > 0.0;
    }

    /// Keeps the target within `beyond_m` past the goal, so that the hand comes to rest there.
    pub(crate) fn stop_at_goal(&mut self, beyond_m: f64) {
        if self.grasping {
            self.target.z = self.target.z.min(self.goal_m + beyond_m);
        }
    }

    /// At the goal.
    pub(crate) fn rest(&mut self) {
        self.turn_ahead_rad = 0.0;
    }

    pub fn command(&self) -> ArmCommand {
        let tool = match self.grasping {
            true => {
                let tool = self.track.tool_with(&self.target);
                let ahead = UnitQuaternion::from_scaled_axis(self.track.turning() * self.turn_ahead_rad);
                Isometry3::from_parts(tool.translation, ahead * tool.rotation)
            }
            false => self.track.tool_at(self.travel_m) * Translation3::from(self.target),
        };
        let gripper_width_m = if self.closing { 0.0 } else { self.grasp.open_width_m };
        ArmCommand {
            tool,
            gripper_width_m,
            grip_force_n: if self.unloaded_n.is_some() { self.grasp.force_n() } else { MAX_GRIP_FORCE_N },
        }
    }

    pub fn goal_m(&self) -> f64 {
        self.goal_m
    }

    /// The travel that this opening takes.
    pub fn travel_at(&self, opening: f64) -> f64 {
        self.track.travel_at(opening)
    }

    /// By the hand's own motion.
    pub fn opening(&self) -> f64 {
        self.track.opening_at(self.travel_m)
    }

    /// Of the part, so far.
    pub(crate) fn motion(&self) -> Isometry3<f64> {
        self.track.motion(self.travel_m)
    }

    fn take_hold(&mut self, position: &Point3<f64>) {
        // Fingers that close along the track bring the part to the hand, wherever that is.
        if self.grasp.least_opening.is_some() {
            self.travel_m = self.track.coordinates_of(position).z;
        }
        self.track = self.track.through(position, self.travel_m);
        self.estimated = self.track.clone();
        self.places.iter_mut().for_each(|places| *places = vec![*position]);
    }

    fn refit(&mut self, position: &Point3<f64>) {
        let is_further =
            |places: &&mut Vec<Point3<f64>>| places.iter().all(|place| (place - position).norm() > REFIT_EVERY_M);
        let Some(places) = self.places.as_mut().filter(is_further) else { return };
        places.push(*position);
        let before = self.track.coordinates_of(position);
        self.track = self.estimated.refitted(places);
        self.target += self.track.coordinates_of(position) - before;
    }

    fn full_step(&self) -> Vector3<f64> {
        // Round a hinge, the hand may go no faster than it can turn.
        let turning_m = if self.grasping { 0.8 * ROTATION.speed * PERIOD_S / self.track.curvature() } else { f64::MAX };
        let may_bump = !self.grasping && self.grasp.least_opening.is_none() && self.target.z > -GENTLE_WITHIN_M;
        let most_m = if may_bump { GENTLE_STEP_M } else { MAX_STEP_M };
        Vector3::new(MAX_STEP_M / 4.0, MAX_STEP_M / 4.0, turning_m.min(most_m))
    }
}
