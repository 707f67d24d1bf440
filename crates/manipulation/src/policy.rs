//! What chooses the hand's next step: a trained actor, or a script.

use std::path::Path;

use akb_learn::rl::Actor;
use akb_learn::{Checkpoint, CheckpointError};
use nalgebra::Vector3;

use crate::{ACTION_COUNT, Action, FEATURE_COUNT, Observation, TRAVEL_SCALE_M};

pub const POLICY_KIND: &str = "policy";
/// Stands for the layout and units of observations and actions, and for their rate.
pub const POLICY_VERSION: u32 = 1;

pub enum Policy {
    Trained(Actor),
    Scripted,
}

impl Policy {
    /// `scripted`, `tqc` for the shipped weights, or the path of others.
    pub fn named(name: &str) -> Result<Self, CheckpointError> {
        match name {
            "scripted" => Ok(Self::Scripted),
            "tqc" => Self::load(&akb_files::share_dir().join("models/policy.safetensors")),
            path => Self::load(Path::new(path)),
        }
    }

    fn load(path: &Path) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, POLICY_KIND, POLICY_VERSION)?;
        Ok(Self::Trained(Actor::restored(&checkpoint, FEATURE_COUNT, ACTION_COUNT)?))
    }

    /// `goal_m` is the travel that is wanted.
    pub fn action(&self, observation: &Observation, goal_m: f64) -> Action {
        match self {
            Self::Trained(actor) => {
                let action = actor.best_action(&observation.features(), (goal_m / TRAVEL_SCALE_M) as f32);
                std::array::from_fn(|index| action[index])
            }
            Self::Scripted => scripted_action(observation, goal_m),
        }
    }
}

/// Goes to the estimated grasp, closes, and follows the estimated path while giving way to sideways forces.
pub fn scripted_action(observation: &Observation, goal_m: f64) -> Action {
    const NEAR_M: f64 = 0.006;
    const COMPLIANCE: f64 = 0.3;
    let Observation { offset, lead, .. } = observation;
    let (step, close) = if observation.grasping {
        let remaining_m = goal_m - observation.travel_m;
        (Vector3::new(-lead.x * COMPLIANCE, remaining_m, -lead.z * COMPLIANCE), true)
    } else {
        (-(offset + lead), offset.norm() < NEAR_M || (observation.closing && offset.z.abs() < NEAR_M))
    };
    let [x, y, z] = step.component_div(&observation.full_step).map(|share| share.clamp(-1.0, 1.0) as f32).into();
    [x, y, z, if close { 1.0 } else { -1.0 }]
}
