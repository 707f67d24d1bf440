//! The objects that the arm is trained and tested on.

use akb_geometry::Bounds;
use akb_objects::{Family, JointKind, Model, Part, Split, Variety, generate};

use super::Task;

/// As in the paper.
const TRAINING_OBJECTS: [u64; 2] = [68, 32];
/// Each object is the first that suits among this many.
const NUMBERS_EACH: u64 = 10_000;
/// The hand is 0.204 m long, so it can close from above and below only on what is this far above the table.
const LEAST_LEVEL_HEIGHT_M: f64 = 0.125;
const WIDEST_PINCH_M: f64 = 0.06;
/// Of two of a part's sides. A smaller one is a latch, a pedal or a blade.
const LEAST_PANEL_M: f64 = 0.056;
const LEAST_LIP_M: f64 = 0.008;

/// With the joint that is to be moved.
pub(super) fn generated(task: Task, split: Split, seed: u64, has_handle: bool) -> (Model, usize) {
    let index = if split == Split::Train { seed % TRAINING_OBJECTS[task as usize] } else { seed };
    let family = match (task, has_handle) {
        (Task::Opening, false) => [Family::Box, Family::Cabinet, Family::Bin][(index / 2 % 3) as usize],
        (Task::Opening, true) => [Family::Box, Family::Cabinet][(index / 2 % 2) as usize],
        (Task::Pulling, _) => Family::Drawer,
    };
    let (smallest, largest) = match family {
        Family::Box => ([0.12, 0.14, 0.08], [0.24, 0.3, 0.17]),
        Family::Cabinet => ([0.14, 0.16, 0.16], [0.24, 0.32, 0.3]),
        Family::Bin => ([0.12, 0.12, 0.14], [0.2, 0.24, 0.28]),
        _ => ([0.18, 0.14, 0.08], [0.3, 0.3, 0.26]),
    };
    let variety = Variety { smallest, largest, plain: false };
    let first = index % (u64::MAX / 5 / NUMBERS_EACH) * NUMBERS_EACH;
    let suitable = (first..first + NUMBERS_EACH).find_map(|number| {
        let model = generate(family, split.number(number), &variety);
        let joint = main_joint(&model).filter(|&joint| suits(&model, joint, task, has_handle))?;
        Some((model, joint))
    });
    suitable.expect("about one in ten suits")
}

/// That of the largest part on the base, or of the highest drawer.
pub(super) fn main_joint(model: &Model) -> Option<usize> {
    let bounds = |joint: usize| model.parts[model.joints[joint].child].bounds;
    let on_the_base = (0..model.joints.len()).filter(|&index| {
        let joint = &model.joints[index];
        let is_a_panel = bounds(index).size().iter().filter(|&&side| side > LEAST_PANEL_M).count() >= 2;
        is_a_panel && joint.parent == 0 && joint.is_free() && !joint.is_continuous() && joint.kind != JointKind::Screw
    });
    let is_drawer = |joint: &usize| model.joints[*joint].kind == JointKind::Prismatic;
    let hinge = on_the_base.clone().filter(|joint| !is_drawer(joint));
    let largest_hinged = hinge.max_by(|&a, &b| bounds(a).size().norm().total_cmp(&bounds(b).size().norm()));
    largest_hinged.or(on_the_base.max_by(|&a, &b| bounds(a).max.z.total_cmp(&bounds(b).max.z)))
}

fn suits(model: &Model, index: usize, task: Task, has_handle: bool) -> bool {
    let (joint, part) = (&model.joints[index], &model.parts[model.joints[index].child]);
    // That leaves out flaps, which fold down to the table.
    let has_room = task == Task::Pulling || joint.limits[1] > 90_f64.to_radians();
    // Of a closed object, a goal could otherwise mean either of two parts.
    let is_sole = model.joints.iter().filter(|other| other.kind == joint.kind).count() == 1;
    has_room && if has_handle { is_sole && can_be_held_closed(model, part) } else { trims(part).next().is_none() }
}

/// Whether it has a handle or lip that the Panda's hand fits round, and that tells where the joint is.
fn can_be_held_closed(model: &Model, part: &Part) -> bool {
    let body = part.bounds;
    let front = Bounds::enclosing(trims(part).filter(|trim| trim.max.x >= body.max.x + LEAST_LIP_M));
    let is_in_front =
        front.min < front.max && (front.size().y < WIDEST_PINCH_M || front.center().z > LEAST_LEVEL_HEIGHT_M);
    let top = Bounds::enclosing(trims(part).filter(|trim| trim.max.z > body.max.z + LEAST_LIP_M));
    let is_on_top = top.min < top.max && top.center().x - body.center().x > 0.15 * body.size().x;
    if model.category == "box" {
        is_in_front && front.center().z > LEAST_LEVEL_HEIGHT_M || is_on_top
    } else {
        is_in_front
    }
}

/// The bounds of what sticks out of a part's body.
fn trims(part: &Part) -> impl Iterator<Item = Bounds> {
    let sticks_out = |piece: &Bounds| (piece.max - part.bounds.max).max() > 1e-3;
    part.solids().map(|solid| solid.bounds()).filter(sticks_out)
}
