//! What one attempt may set out to do. Where no one grasp lasts for a whole swing, another attempt follows it.

use super::strokes::pried_opening;
use crate::scene::{Survey, is_ajar};
use crate::{Goal, Grasp, Target};

/// A shorter swing is not worth two grasps.
const LEAST_HALVED_RAD: f64 = 0.5;

pub struct Stage {
    /// The best first. There is at least one.
    pub grasps: Vec<Grasp>,
    /// What it brings the joint to.
    pub reached: f64,
    pub pries: bool,
}

/// On the way to `opening`, the best first.
pub fn first_stages(goal: &Goal, target: &Target, survey: &Survey, opening: f64) -> Vec<Stage> {
    let (joint, grasps) = (target.joint(), target.grasps(survey));
    let mut stages = vec![Stage { grasps: grasps.clone(), reached: opening, pries: false }];
    if joint.kind.turns() && opening > joint.opening {
        // Only a model tells which edge of a closed, featureless part is free.
        let may_pry = is_ajar(joint) || goal.model.is_some() && grasps.is_empty();
        if opening > joint.opening + LEAST_HALVED_RAD {
            stages.push(Stage { grasps, reached: joint.opening.midpoint(opening), pries: false });
        }
        let grasps = if may_pry { target.touches() } else { Vec::new() };
        stages.extend(grasps.first().map(pried_opening).map(|reached| Stage { grasps, reached, pries: true }));
    }
    stages.retain(|stage| !stage.grasps.is_empty());
    stages
}
