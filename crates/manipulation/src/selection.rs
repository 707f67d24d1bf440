//! From a few frames of estimates to the one estimate that is acted on.

use akb_arm::{ArmState, Panda};
use akb_geometry::Base;
use akb_objects::{Estimate, JointEstimate, JointKind, PartPhysics};

use crate::{Failure, Grasp};

/// A goal acts on this many frames, taken while the arm is still out of the way.
pub const FRAMES_PER_GOAL: usize = 5;
/// Frames agree when they put the grasp within this of each other.
const AGREEMENT_M: f64 = 0.02;

#[derive(Clone, Debug, PartialEq)]
pub struct SeenObject {
    /// The tracker's, or 0.
    pub id: u32,
    pub estimate: Estimate<Base>,
    /// Of each part.
    pub physics: Vec<PartPhysics>,
}

/// The most typical view of the one articulated object, provided that most of the `frames` agree on it.
pub fn select_target(frames: &[Vec<SeenObject>], state: &ArmState) -> Result<SeenObject, Failure> {
    let (mut views, mut failures) = (Vec::new(), Vec::new());
    for objects in frames {
        match sole_target(objects, state) {
            Ok(view) => views.push(view),
            Err(failure) => failures.push(failure),
        }
    }
    let is_most = |count: usize| 2 * count > frames.len();
    if !is_most(views.len()) {
        return Err(failures.pop().unwrap_or(Failure::NoObject));
    }
    let distances = |from: &Grasp| -> Vec<f64> {
        views.iter().map(|(_, grasp)| (grasp.position() - from.position()).norm()).collect()
    };
    let spread = |grasp: &Grasp| distances(grasp).iter().sum::<f64>();
    (views.iter())
        .min_by(|a, b| spread(&a.1).total_cmp(&spread(&b.1)))
        .filter(|(_, grasp)| is_most(distances(grasp).iter().filter(|&&distance| distance < AGREEMENT_M).count()))
        .map(|(object, _)| object.clone())
        .ok_or_else(|| Failure::NotConfident("it changes from frame to frame".into()))
}

/// With only the joint that is to be opened.
fn sole_target(objects: &[SeenObject], state: &ArmState) -> Result<(SeenObject, Grasp), Failure> {
    let (confident, doubtful): (Vec<_>, Vec<_>) = (objects.iter())
        .filter(|object| !object.estimate.joints.is_empty() && !is_the_robot(&object.estimate, state))
        .partition(|object| object.estimate.confident);
    let listed = |objects: &[&SeenObject]| {
        objects.iter().map(|object| describe(&object.estimate)).collect::<Vec<_>>().join("; ")
    };
    let (openable, others): (Vec<_>, Vec<_>) = confident
        .into_iter()
        .partition(|object| object.estimate.joints.iter().any(|joint| can_open(&object.estimate, joint)));
    match openable[..] {
        [object] => sole_joint(object),
        [] if !others.is_empty() => {
            Err(Failure::NoGrasp(format!("only lids and drawers can be opened, not {}", listed(&others))))
        }
        [] if doubtful.is_empty() => Err(Failure::NoObject),
        [] => Err(Failure::NotConfident(listed(&doubtful))),
        _ => Err(Failure::Ambiguous(listed(&openable))),
    }
}

/// Perception knows more kinds than the policy does. It would take a cutter's blade for a drawer.
fn can_open(estimate: &Estimate<Base>, joint: &JointEstimate) -> bool {
    let kinds: &[_] = match joint.kind {
        JointKind::Revolute => &["box", "bin", "laptop", "book"],
        JointKind::Prismatic => &["drawer", "cabinet"],
        _ => &[],
    };
    kinds.contains(&&*estimate.category) && joint.parent == 0
}

fn sole_joint(object: &SeenObject) -> Result<(SeenObject, Grasp), Failure> {
    let plans = object.estimate.joints.iter().filter(|joint| can_open(&object.estimate, joint)).map(|joint| {
        let target = SeenObject {
            estimate: Estimate { joints: vec![joint.clone()], ..object.estimate.clone() },
            ..object.clone()
        };
        Grasp::plan(&target.estimate, &target.physics).map(|grasp| (target, grasp))
    });
    let (mut possible, mut impossible): (Vec<_>, Vec<_>) = plans.partition(Result::is_ok);
    match possible.len() {
        0 | 1 => possible.pop().or(impossible.pop()).unwrap_or(Err(Failure::NoObject)),
        count => Err(Failure::Ambiguous(format!("{count} open parts of {}", describe(&object.estimate)))),
    }
}

/// The camera sees the robot too, and perception makes what it can of it.
fn is_the_robot(estimate: &Estimate<Base>, state: &ArmState) -> bool {
    let boxes: Vec<_> = estimate.parts.iter().map(|part| part.solid()).collect();
    Panda::get().clearance_m(&state.joints, state.gripper_width_m, 0, &boxes) <= 0.0
}

fn describe(estimate: &Estimate<Base>) -> String {
    let at = estimate.joints[0].point;
    format!("a {} at ({:.2}, {:.2}) m with confidence {:.2}", estimate.category, at.x, at.y, estimate.confidence)
}
