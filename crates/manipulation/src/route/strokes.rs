//! What the hand does to a part without holding it.

use akb_arm::RETREAT_M;
use nalgebra::{Isometry3, Translation3, Vector3};

use super::backed_off;
use crate::scene::{FINGER_THICKNESS_M, TOUCH_GAP_M};
use crate::{GOAL_TOLERANCE_M, Grasp};

/// Prying lifts an edge this far, which leaves room for a finger.
const PRY_M: f64 = 0.055;
/// The fingertips press further in as they go, since a free object gives way.
const PRESS_M: [f64; 4] = [0.005, 0.008, 0.01, 0.012];

/// Closes the last of the way, where there is no room for a finger: with the back of one, from outside.
pub fn push(grasp: &Grasp, opening: f64) -> Vec<Isometry3<f64>> {
    const SPARE_M: f64 = 0.012;
    let (track, travel_m) = grasp.track_to(opening);
    let end_m = track.travel_at(opening);
    if end_m < travel_m + GOAL_TOLERANCE_M {
        return Vec::new();
    }
    let touching_m = (grasp.thickness_m + grasp.open_width_m) / 2.0 + FINGER_THICKNESS_M;
    let outside =
        |at_m: f64, by_m: f64| Translation3::from(track.frame_at(at_m) * Vector3::z() * -by_m) * track.tool_at(at_m);
    let (first, last) = (outside(travel_m, touching_m + SPARE_M), outside(end_m, touching_m + SPARE_M));
    let pushing = [outside((travel_m + end_m) / 2.0, touching_m), outside(end_m, touching_m - 0.003)];
    vec![backed_off(&first, RETREAT_M), first, pushing[0], pushing[1], last, backed_off(&last, RETREAT_M)]
}

/// What [`pry`] brings the joint to.
pub fn pried_opening(touch: &Grasp) -> f64 {
    touch.track_to(f64::INFINITY).0.opening_at(PRY_M)
}

/// Moves the fingertips towards the hinge, and lifts the part's edge: by friction, if it is closed.
pub fn pry(touch: &Grasp) -> Vec<Isometry3<f64>> {
    let (track, _) = touch.track_to(f64::INFINITY);
    let pressed = (0..).zip(PRESS_M).map(|(step, press_m)| {
        track.tool_with(&Vector3::new(
            0.0,
            -TOUCH_GAP_M - press_m,
            PRY_M * f64::from(step) / (PRESS_M.len() - 1) as f64,
        ))
    });
    let end = track.tool_at(PRY_M);
    [touch.tool].into_iter().chain(pressed).chain([end, backed_off(&end, RETREAT_M)]).collect()
}
