//! Where a whole object is held to be lifted: from above, over its centre of mass, across its narrower side.

use std::f64::consts::{FRAC_PI_2, PI};

use akb_arm::MAX_GRIPPER_WIDTH_M;
use akb_geometry::seeded;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

use crate::{Failure, SeenObject};

/// What the open fingers leave room for, when the estimate is a little off.
const WIDEST_M: f64 = MAX_GRIPPER_WIDTH_M - 0.01;
/// How far below the object's top the tool may go, the firmest hold first. The palm is 37 mm above it.
const DEPTHS_M: [f64; 2] = [0.024, 0.012];
/// The tool stays this far above the table.
const LOWEST_M: f64 = 0.032;
/// Half the width of the palm and of a finger, and how far a fingertip reaches beyond the tool.
const PALM_M: f64 = 0.035;
const FINGER_M: f64 = 0.012;
const TIP_M: f64 = 0.009;
/// The least overlap of a fingertip with the object.
const BITE_M: f64 = 0.006;
const POINTS_ON_A_BOX: usize = 4000;

/// The tool's poses, the narrowest hold first.
pub fn pinches(object: &SeenObject, table_height: f64) -> Result<Vec<Isometry3<f64>>, Failure> {
    let (estimate, center) = (&object.estimate, object.estimate.mass_moments(&object.physics).center());
    // Held by its lid alone, a box would open.
    let carries = |part: usize| estimate.joint_of(part).is_none_or(|joint| estimate.is_round(joint));
    let skin = |part: usize| estimate.parts[part].solid().mesh().sample(POINTS_ON_A_BOX, &mut seeded(0, 0));
    let points: Vec<_> =
        (0..estimate.parts.len()).flat_map(|part| skin(part).into_iter().map(move |at| (at, carries(part)))).collect();
    let front = estimate.parts[0].pose * Vector3::x();
    let across = |turn: f64| {
        let frame = Isometry3::new(center.coords.xy().push(0.0), Vector3::z() * (front.y.atan2(front.x) + turn));
        let local: Vec<_> = points.iter().map(|(at, carries)| (frame.inverse_transform_point(at), *carries)).collect();
        let (width_m, place) = DEPTHS_M.into_iter().find_map(|depth_m| hold(&local, depth_m, table_height))?;
        Some((width_m, frame * Isometry3::new(place.coords, Vector3::x() * PI)))
    };
    let mut holds: Vec<_> = [0.0, FRAC_PI_2].into_iter().filter_map(across).collect();
    holds.sort_by(|a, b| a.0.total_cmp(&b.0));
    if holds.is_empty() {
        let [widest, lowest] = [WIDEST_M, LOWEST_M - TIP_M + BITE_M].map(|meters| 1e3 * meters);
        return Err(Failure::NoGrasp(format!(
            "to be lifted, the top of an object must be at most {widest:.0} mm wide and at least {lowest:.0} mm high"
        )));
    }
    let half_turn = UnitQuaternion::new(Vector3::z() * PI);
    Ok(holds.into_iter().flat_map(|(_, tool)| [tool, tool * half_turn]).collect())
}

/// The width between fingers that close along y over the origin, and the tool's place.
fn hold(points: &[(Point3<f64>, bool)], depth_m: f64, table_height: f64) -> Option<(f64, Point3<f64>)> {
    let within = |reach_m: f64| points.iter().filter(move |(at, _)| at.x.abs() < reach_m);
    let top = within(PALM_M).map(|(at, _)| at.z).reduce(f64::max)?;
    let height = (top - depth_m).max(table_height + LOWEST_M);
    let sides = within(FINGER_M).filter(|(at, _)| at.z > height - TIP_M).map(|(at, _)| (at.y, at.y));
    let (left, right) = sides.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let bites = within(FINGER_M).any(|(at, carries)| *carries && at.z > height - TIP_M + BITE_M);
    (bites && right - left <= WIDEST_M).then(|| (right - left, Point3::new(0.0, (left + right) / 2.0, height)))
}
