//! The face of a part that leads as it opens: as the estimate has it, and as the depth shows it.

use akb_objects::{JointEstimate, PartEstimate};
use akb_vision::touching_groups;
use nalgebra::{Point3, Translation3, UnitQuaternion, UnitVector3, Vector2, Vector3};

use super::face::Face;
use super::statistics::quantile;
use super::{Survey, Target};

/// The camera cannot measure a drawer's front panel, so a common one is assumed.
const PANEL_THICKNESS_M: f64 = 0.007;
/// Readings that are further out of the base's box are surely not the base's.
const CLEAR_OF_BASE_M: f64 = 0.012;
/// How far beyond its estimate a face is sought.
const SEARCH_M: f64 = 0.04;

impl Target {
    /// Corrects an ajar part's opening and box by the depth. Returns whether its face shows there.
    pub(super) fn measure(&mut self, survey: &Survey) -> bool {
        let (joint, base) = (self.joint().clone(), self.object.estimate.parts[0].solid());
        let (guess, thickness_m) = &self.panel();
        let mut points = survey.around(&self.object.estimate, 0.05);
        points.retain(|point| base.distance(point) > CLEAR_OF_BASE_M);
        let (behind_m, slopes) = match joint.kind.turns() {
            true => (thickness_m + 0.025, [0.05, 0.2]),
            false => (0.03, [0.05, 0.0]),
        };
        let mut face = guess.settled(&points, -behind_m..0.035, slopes, survey).unwrap_or(*guess);
        if !joint.kind.turns() {
            // A front is too low to tell its tilt.
            let level = guess.frame.inverse_transform_vector(&face.outward());
            face.frame.rotation =
                guess.frame.rotation * UnitQuaternion::from_axis_angle(&Vector3::z_axis(), -level.x.atan2(level.y));
        }
        let edge = |face: &Face| face.frame * Point3::new(0.0, 0.0, face.half.y);
        let mut change = (edge(&face) - edge(guess)).dot(&guess.outward());
        if joint.kind.turns() {
            change /= (edge(guess) - joint.point).cross(&joint.axis).norm();
        }
        let seen = trimmed(&face, *thickness_m, joint.kind.turns(), &points, survey);
        let face = seen.unwrap_or(face);

        let estimate = &mut self.object.estimate;
        estimate.joints[self.index].opening += change;
        if !joint.kind.turns() {
            estimate.joints[self.index].axis = UnitVector3::new_normalize(face.outward());
        }
        let part = &mut estimate.parts[joint.child];
        let depth_m = part.size[part.pose.inverse_transform_vector(&guess.outward()).iamax()];
        part.pose = face.frame * Translation3::new(0.0, -depth_m / 2.0, 0.0);
        part.size = Vector3::new(2.0 * face.half.x, depth_m, 2.0 * face.half.y);
        seen.is_some()
    }

    /// With how thick the sheet behind it is.
    pub(super) fn panel(&self) -> (Face, f64) {
        panel_of(&self.object.estimate.parts[self.joint().child], self.joint())
    }
}

/// To the outline of the readings on it. The network often takes two doors, or a column of drawers, for one.
fn trimmed(face: &Face, thickness_m: f64, is_hinged: bool, points: &[Point3<f64>], survey: &Survey) -> Option<Face> {
    let sheet = face.over(points, -thickness_m.min(0.03) - 0.005..0.005, SEARCH_M);
    let sheet = touching_groups(sheet, |at| at.cast(), 0.012).into_iter().max_by_key(Vec::len)?;
    let ends = |share| {
        Some(Vector2::new(quantile(sheet.iter().map(|at| at.x), share)?, quantile(sheet.iter().map(|at| at.z), share)?))
    };
    let (mut low, high) = (ends(0.003)?, ends(0.997)?);
    if is_hinged {
        low.y = -face.half.y;
    }
    let (middle, half) = ((low + high) / 2.0, (high - low) / 2.0);
    let frame = face.frame * Translation3::new(middle.x, 0.0, middle.y);
    // Seen edge-on, a face shows its top edge and no more.
    (survey.is_enough(sheet.len() / 4) && half.max() > 0.025).then_some(Face { frame, half })
}

pub(super) fn panel_of(part: &PartEstimate, joint: &JointEstimate) -> (Face, f64) {
    let (centre, axis) = (Point3::from(part.pose.translation.vector), joint.axis.into_inner());
    let square_to_axis = |way: Vector3<f64>| way - axis * way.dot(&axis);
    let own_axis_along = |way: Vector3<f64>| {
        let local = part.pose.inverse_transform_vector(&way);
        square_to_axis(part.pose * Vector3::ith(local.iamax(), local[local.iamax()].signum())).normalize()
    };
    let up = own_axis_along(square_to_axis(if joint.kind.turns() { centre - joint.point } else { Vector3::z() }));
    let outward = if joint.kind.turns() { axis.cross(&up) } else { axis };
    let half = |way: Vector3<f64>| part.size[part.pose.inverse_transform_vector(&way).iamax()] / 2.0;
    let face =
        Face::new(centre + outward * half(outward), outward, up, Vector2::new(half(outward.cross(&up)), half(up)));
    (face, if joint.kind.turns() { 2.0 * half(outward) } else { PANEL_THICKNESS_M })
}
