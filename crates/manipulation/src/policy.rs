//! What chooses the hand's next step: a trained actor, or a script.

use std::path::{Path, PathBuf};

use akb_learn::rl::Actor;
use akb_learn::{Checkpoint, CheckpointError, Device};
use nalgebra::Vector3;

use crate::servo::OBSERVATION_LAYOUT;
use crate::{ACTION_COUNT, Action, FEATURE_COUNT, Observation, PERIOD_S};

const FILE_KIND: &str = "policy";
const FILE_VERSION: u32 = 1;
/// The policies that ship.
const SHIPPED: [&str; 2] = ["tqc", "sac"];

pub enum Policy {
    Trained(Actor),
    Scripted,
}

impl Policy {
    /// `scripted`, `tqc` or `sac` for shipped weights, or the path of others.
    pub fn named(name: &str, device: Device) -> Result<Self, CheckpointError> {
        Self::file(name).map_or(Ok(Self::Scripted), |path| Self::load(&path, device))
    }

    pub fn file(name: &str) -> Option<PathBuf> {
        match name {
            "scripted" => None,
            name if SHIPPED.contains(&name) => Some(akb_files::shipped_model(&format!("{name}.safetensors"))),
            path => Some(path.into()),
        }
    }

    fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, FILE_KIND, FILE_VERSION)?;
        let (layout, period_s): (String, f64) = (checkpoint.get("observation")?, checkpoint.get("period_s")?);
        if layout != OBSERVATION_LAYOUT {
            return Err(checkpoint.unusable(format!("observes {layout:?}, not {OBSERVATION_LAYOUT:?}")));
        }
        if period_s != PERIOD_S {
            return Err(checkpoint.unusable(format!("acts every {period_s} s, not every {PERIOD_S} s")));
        }
        Ok(Self::Trained(Actor::restored(&checkpoint, FEATURE_COUNT, ACTION_COUNT, device)?))
    }

    /// `goal_m` is the travel that is wanted.
    pub fn action(&self, observation: &Observation, goal_m: f64) -> Action {
        match self {
            Self::Trained(actor) => {
                let action = actor.best_action(&observation.features(), observation.aim(goal_m));
                std::array::from_fn(|index| action[index])
            }
            Self::Scripted => scripted_action(observation, goal_m),
        }
    }
}

/// The file of a trained policy. It says what the actor was trained to see, and how often.
pub fn policy_checkpoint(actor: &Actor) -> Checkpoint {
    let mut checkpoint = Checkpoint::new(FILE_KIND, FILE_VERSION);
    actor.store(&mut checkpoint);
    checkpoint.set("observation", &OBSERVATION_LAYOUT);
    checkpoint.set("period_s", &PERIOD_S);
    checkpoint
}

/// Goes to the grasp, closes, and follows the track as far as the servo's give lets it.
pub fn scripted_action(observation: &Observation, goal_m: f64) -> Action {
    const PRESS_M: f64 = 0.0015;
    const NEAR_M: f64 = 0.004;
    const AT_REST_M_PER_S: f64 = 0.01;
    let Observation { offset, lead, .. } = observation;
    let back_on_course = -(offset + lead);
    let (step, close) = if observation.grasping {
        // Pressed down a little, a light chest stays where it is.
        let press = Vector3::y() * if observation.curvature == 0.0 { PRESS_M } else { 0.0 };
        ((back_on_course - press).xy().push(goal_m - observation.travel_m), true)
    } else {
        let is_stopped = back_on_course.norm() < NEAR_M && observation.velocity.norm() < AT_REST_M_PER_S;
        (
            back_on_course,
            offset.norm() < NEAR_M || (offset.norm() < 3.0 * NEAR_M && (is_stopped || observation.closing)),
        )
    };
    let [x, y, z] = step.component_div(&observation.full_step).map(|share| share.clamp(-1.0, 1.0) as f32).into();
    [x, y, z, if close { 1.0 } else { -1.0 }]
}
