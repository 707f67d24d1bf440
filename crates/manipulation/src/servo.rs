//! What a policy sees and does. Training, evaluation and the policy node all go through this.

use akb_arm::controller::ROTATION;
use akb_arm::{ArmCommand, ArmState};
use nalgebra::Vector3;

use crate::Grasp;

/// A policy acts this often.
pub const PERIOD_S: f64 = 0.1;
pub const FEATURE_COUNT: usize = 17;
/// What [`Observation::features`] holds. Changing it makes older policies unusable, as they then are.
pub(crate) const OBSERVATION_LAYOUT: &str =
    "offset 3, lead 3, velocity 3, travel, curvature, thickness, open width, width, thin width, closing, grasping";
pub const ACTION_COUNT: usize = 4;
/// A network reads travel and goals in this unit.
pub const TRAVEL_SCALE_M: f64 = 0.05;
pub const GOAL_TOLERANCE_M: f64 = 0.008;

const MAX_STEP_M: f64 = 0.008;
/// About the controller's own leash: a target further off would pull no harder.
const MAX_LEAD_M: f64 = 0.025;
/// While it holds the part, the hand gives way to all but about 2 N across the estimated path, which may be wrong.
const MAX_SIDEWAYS_LEAD_M: f64 = 0.0025;

/// Each from -1 to 1: the target's step in path coordinates, then whether to close the fingers (above zero).
pub type Action = [f32; ACTION_COUNT];

/// The hand as seen from the estimated joint, so that it looks alike wherever the object stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// From where the grasp is believed to be now to the tool, in path coordinates.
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
}

impl Observation {
    /// Scaled by fixed units, so that there is no normaliser to learn or to lose.
    pub fn features(&self) -> Vec<f32> {
        let vectors = [self.offset / 0.015, self.lead / 0.01, self.velocity / 0.05];
        let scalars = [
            self.travel_m / TRAVEL_SCALE_M,
            self.curvature * 0.2,
            self.thickness_m / 0.02,
            self.open_width_m / 0.04,
            self.gripper_width_m / 0.02,
            // The difference between a thin sheet and nothing.
            (self.gripper_width_m / 0.003).min(1.0),
            f64::from(self.closing),
            f64::from(self.grasping),
        ];
        vectors.iter().flatten().chain(&scalars).map(|&value| value as f32).collect()
    }
}

/// Moves the arm's target along a grasp's path. The hand's orientation follows from the joint.
#[derive(Clone, Debug)]
pub struct Servo {
    grasp: Grasp,
    /// These two are in path coordinates.
    target: Vector3<f64>,
    tool: Vector3<f64>,
    travel_m: f64,
    closing: bool,
    grasping: bool,
}

impl Servo {
    pub fn new(grasp: Grasp, state: &ArmState) -> Self {
        let tool = grasp.coordinates_of(&state.tool.translation.vector.into());
        Self { grasp, target: tool, tool, travel_m: 0.0, closing: false, grasping: false }
    }

    /// The hand hides the part from the camera, so the part is taken to move with the hand that holds it.
    pub fn observe(&mut self, state: &ArmState) -> Observation {
        let tool = self.grasp.coordinates_of(&state.tool.translation.vector.into());
        self.grasping = self.closing && state.grasping;
        if self.grasping {
            self.travel_m += tool.y - self.tool.y;
        }
        self.tool = tool;
        Observation {
            offset: tool - Vector3::y() * self.travel_m,
            lead: self.target - tool,
            velocity: self.grasp.frame_at(tool.y).inverse_transform_vector(&state.tool_velocity),
            full_step: self.full_step(),
            travel_m: self.travel_m,
            curvature: self.grasp.curvature(),
            thickness_m: self.grasp.thickness_m,
            open_width_m: self.grasp.open_width_m,
            gripper_width_m: state.gripper_width_m,
            closing: self.closing,
            grasping: self.grasping,
        }
    }

    pub fn act(&mut self, action: &Action) {
        let step =
            self.full_step().component_mul(&Vector3::from_fn(|axis, _| f64::from(action[axis].clamp(-1.0, 1.0))));
        let sideways_m = if self.grasping { MAX_SIDEWAYS_LEAD_M } else { MAX_LEAD_M };
        let max_lead = Vector3::new(sideways_m, MAX_LEAD_M, sideways_m);
        self.target = self.tool + (self.target + step - self.tool).inf(&max_lead).sup(&-max_lead);
        self.closing = action[3] > 0.0;
    }

    /// Makes the hand come to rest at this travel. Its target leads it, and would take it further.
    pub fn finish_at(&mut self, travel_m: f64) {
        self.target.y = self.target.y.min(self.tool.y + (travel_m - self.travel_m).max(0.0));
    }

    pub fn command(&self) -> ArmCommand {
        ArmCommand {
            tool: self.grasp.tool_at(&self.target),
            gripper_width_m: if self.closing { 0.0 } else { self.grasp.open_width_m },
            grip_force_n: self.grasp.force_n,
        }
    }

    pub fn grasp(&self) -> &Grasp {
        &self.grasp
    }

    pub fn travel_m(&self) -> f64 {
        self.travel_m
    }

    fn full_step(&self) -> Vector3<f64> {
        // Round a hinge, the hand may go no faster than it can turn.
        let along_m = (ROTATION.speed * PERIOD_S / self.grasp.curvature()).min(MAX_STEP_M);
        Vector3::new(MAX_STEP_M / 2.0, along_m, MAX_STEP_M)
    }
}
