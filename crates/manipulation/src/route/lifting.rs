//! The way to an object that is lifted whole.

use akb_arm::{ArmState, MAX_GRIPPER_WIDTH_M, Workspace};
use nalgebra::{Isometry3, Translation3};

use super::{Moment, Obstacles, along, backed_off, check, detours, direct_routes, is_within};
use crate::scene::Survey;
use crate::{Failure, SeenObject};

/// The first of the `pinches` that can be reached and raised by `height_m`, with the approach to above it.
pub fn way_to_lift(
    object: &SeenObject,
    mut pinches: Vec<Isometry3<f64>>,
    height_m: f64,
    survey: &Survey,
    state: &ArmState,
    workspace: &Workspace,
) -> Result<(Isometry3<f64>, Vec<Isometry3<f64>>), Failure> {
    // Of the two ways round, the hand takes the one that it turns less for.
    let turn = |pinch: &Isometry3<f64>| pinch.rotation.angle_to(&state.tool.rotation).to_bits();
    pinches.chunks_mut(2).for_each(|pair| pair.sort_by_key(turn));
    let obstacles = Obstacles::new(object, 0, survey, state, workspace);
    let mut failure = Failure::OutOfReach;
    for pinch in pinches.into_iter().filter(|pinch| is_within(workspace, pinch)) {
        let (above, rise) = (backed_off(&pinch, height_m), Translation3::new(0.0, 0.0, height_m).into());
        let mut work = along(&above, &[pinch], Isometry3::identity(), true);
        work.push(Moment { tool: above, motion: rise, is_engaged: true });
        if !work.iter().all(|moment| obstacles.leave_room_for_hand(moment, MAX_GRIPPER_WIDTH_M)) {
            failure = Failure::PathBlocked;
            continue;
        }
        for route in direct_routes(&state.tool, &above).into_iter().chain(detours(&state.tool, &above)) {
            let way = along(&state.tool, &route, Isometry3::identity(), false);
            match check(&way, &work, MAX_GRIPPER_WIDTH_M, &obstacles, state) {
                Ok(()) => return Ok((pinch, route)),
                Err(Failure::OutOfReach) => {}
                Err(other) => failure = other,
            }
        }
    }
    Err(failure)
}
