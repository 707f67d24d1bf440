//! A hinge's place from the places that its part has been seen in. One view hardly shows it, since it is mostly hidden.

use std::collections::BTreeMap;

use akb_geometry::minimize;
use akb_objects::{JointEstimate, PartEstimate};
use nalgebra::{DVector, Point3, UnitQuaternion, Vector3};

/// Views within this angle err alike, and count as one.
const SECTOR_RAD: f64 = 0.2;
/// Standard deviations, in metres. A lid's plane is measured well, and its extent in that plane is not.
const ACROSS_THE_FACE: f64 = 0.0015;
const ALONG_THE_FACE: f64 = 0.008;
const FROM_ONE_VIEW: f64 = 0.006;

/// By sector: the sums of the part's centre and of the opening, and their count.
#[derive(Default)]
pub struct Sightings(BTreeMap<i32, (Vector3<f64>, f64, f64)>);

impl Sightings {
    /// `joint` and `part` are closed.
    pub fn add(&mut self, joint: &JointEstimate, part: &PartEstimate, opening: f64) {
        let sums = self.0.entry((opening / SECTOR_RAD) as i32).or_default();
        *sums = (sums.0 + (joint.motion(opening) * part.pose).translation.vector, sums.1 + opening, sums.2 + 1.0);
    }

    /// Moves the hinge and the closed part so that the part would pass through where it was seen.
    pub fn sharpen(&self, joint: &mut JointEstimate, part: &mut PartEstimate) {
        if self.0.len() < 3 {
            return;
        }
        let (hinge, center) = (joint.point.coords, part.pose.translation.vector);
        let deviations =
            Vector3::from_fn(|axis, _| if axis == part.size.imin() { ACROSS_THE_FACE } else { ALONG_THE_FACE });
        let shifts = minimize(DVector::zeros(6), 2, |shifts, residuals| {
            let [hinge, center] = [hinge + shifts.fixed_rows::<3>(0), center + shifts.fixed_rows::<3>(3)];
            residuals.extend(shifts.iter().map(|shift| shift / FROM_ONE_VIEW));
            for (seen, opening, count) in self.0.values() {
                let turn = UnitQuaternion::from_axis_angle(&joint.axis, opening / count);
                let miss = turn.inverse_transform_vector(&(seen / *count - hinge)) - (center - hinge);
                residuals.extend(miss.component_div(&deviations).iter());
            }
        });
        joint.point = Point3::from(hinge + shifts.fixed_rows::<3>(0));
        part.pose.translation.vector += shifts.fixed_rows::<3>(3);
    }
}

#[cfg(test)]
mod tests {
    use akb_objects::JointKind;
    use nalgebra::Isometry3;

    use super::*;

    #[test]
    fn a_hinge_that_each_view_puts_too_low_is_raised_once_the_lid_has_swung() {
        let joint = JointEstimate {
            kind: JointKind::Revolute,
            parent: 0,
            child: 1,
            axis: -Vector3::y_axis(),
            point: Point3::origin(),
            opening: 0.0,
        };
        let lid = PartEstimate {
            name: "lid".into(),
            pose: Isometry3::translation(0.05, 0.0, 0.002),
            size: Vector3::new(0.1, 0.2, 0.004),
        };
        let error_after = |sectors: u32| {
            let mut sightings = Sightings::default();
            (0..sectors).for_each(|sector| sightings.add(&joint, &lid, 0.5 + 0.2 * f64::from(sector)));
            let (mut believed, mut part) =
                (JointEstimate { point: Point3::new(0.004, 0.0, -0.005), ..joint.clone() }, lid.clone());
            sightings.sharpen(&mut believed, &mut part);
            believed.point.coords.norm()
        };
        assert!(error_after(1) > 0.006 && error_after(10) < 0.002, "{}", error_after(10));
    }
}
