//! Which objects get a twin.

use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, PartEstimate};

const MAX_PARTS: usize = 16;
/// In metres.
const LONGEST: f64 = 3.0;

/// The indices of the objects that are meant, among those in view with their ids and whether each is confident: the
/// one that is `wanted`, or else all confident ones. A measured mass can be that of only one. `how` tells the
/// user how to name one, such as "by its id".
pub fn choose(objects: &[(u32, bool)], wanted: Option<u32>, is_weighed: bool, how: &str) -> Result<Vec<usize>, String> {
    let is_meant = |&index: &usize| wanted.map_or(objects[index].1, |id| objects[index].0 == id);
    let chosen: Vec<_> = (0..objects.len()).filter(is_meant).collect();
    let ids = objects.iter().map(|(id, _)| id.to_string()).collect::<Vec<_>>().join(", ");
    match (chosen.len(), wanted) {
        _ if objects.is_empty() => Err("no object is in view".into()),
        (0, Some(id)) => Err(format!("no object has the id {id}: those in view are {ids}")),
        (0, None) => Err(format!("no object is confident: open one a little, or choose among {ids} {how}")),
        (2.., _) if is_weighed => Err(format!("several objects are in view: choose the weighed one among {ids} {how}")),
        _ => Ok(chosen),
    }
}

/// Refuses an estimate that the pose module would not have given, as another node might.
pub fn check(estimate: &Estimate<Camera>) -> Result<(), String> {
    let in_order = |(index, joint): (usize, &JointEstimate)| joint.child == index + 1 && joint.parent <= index;
    if estimate.joints.len() + 1 != estimate.parts.len() || !estimate.joints.iter().enumerate().all(in_order) {
        return Err("an object's joints do not form a tree in the order of its parts".into());
    }
    let is_sized =
        |part: &PartEstimate| part.size.max() <= LONGEST && part.pose.translation.vector.norm() <= 10.0 * LONGEST;
    match estimate.parts.len() <= MAX_PARTS && estimate.parts.iter().all(is_sized) {
        true => Ok(()),
        false => Err(format!("a twin may have {MAX_PARTS} parts, each up to {LONGEST} m long and near the camera")),
    }
}
