//! The way that a hand goes while it holds a part. *Travel* is the distance along it.

use akb_geometry::minimize;
use akb_objects::JointEstimate;
use nalgebra::{DVector, Isometry3, Point3, Translation3, UnitQuaternion, UnitVector3, Vector3};

/// How far the estimate of a joint is trusted, and each place of the hand.
const HINGE_DEVIATION_M: f64 = 0.015;
const AXIS_DEVIATION_RAD: f64 = 0.04;
const HAND_DEVIATION_M: f64 = 0.012;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    /// With its opening at no travel.
    joint: JointEstimate,
    /// The tool, at no travel.
    start: Isometry3<f64>,
    /// Metres of travel for one unit of the opening: a radius or 1, and negative when closing.
    gearing: f64,
}

impl Track {
    pub fn new(joint: JointEstimate, start: Isometry3<f64>, opens: bool) -> Self {
        let radius_m = (start.translation.vector - joint.point.coords).cross(&joint.axis).norm().max(0.01);
        let gearing = if joint.kind.turns() { radius_m } else { 1.0 } * if opens { 1.0 } else { -1.0 };
        Self { joint, start, gearing }
    }

    pub fn opening_at(&self, travel_m: f64) -> f64 {
        self.joint.opening + travel_m / self.gearing
    }

    pub fn travel_at(&self, opening: f64) -> f64 {
        (opening - self.joint.opening) * self.gearing
    }

    /// Radians that the hand turns in a metre.
    pub fn curvature(&self) -> f64 {
        if self.joint.kind.turns() { self.gearing.abs().recip() } else { 0.0 }
    }

    /// The axis that the hand turns about on its way forward, or zero.
    pub fn turning(&self) -> Vector3<f64> {
        self.joint.axis.scale(if self.joint.kind.turns() { self.gearing.signum() } else { 0.0 })
    }

    /// Of the part, since no travel.
    pub fn motion(&self, travel_m: f64) -> Isometry3<f64> {
        self.joint.motion(travel_m / self.gearing)
    }

    pub fn tool_at(&self, travel_m: f64) -> Isometry3<f64> {
        self.motion(travel_m) * self.start
    }

    /// At the tool, with z forward along the track. For a hinge, y leads away from it.
    pub fn frame_at(&self, travel_m: f64) -> Isometry3<f64> {
        let (axis, position) = (self.joint.axis.into_inner(), self.start.translation);
        let (opening, up) = match self.joint.kind.turns() {
            true => (axis.cross(&self.radial(&position.vector.into())), self.radial(&position.vector.into())),
            false => (axis, if axis.z.abs() < 0.9 { Vector3::z() } else { Vector3::x() }),
        };
        self.motion(travel_m)
            * Isometry3::from_parts(position, UnitQuaternion::face_towards(&(opening * self.gearing), &up))
    }

    /// The offsets in the frame that is beside a point, and as z the travel there.
    pub fn coordinates_of(&self, point: &Point3<f64>) -> Vector3<f64> {
        let start = self.start.translation.vector.into();
        let change = if self.joint.kind.turns() {
            let (from, to) = (self.radial(&start), self.radial(point));
            from.cross(&to).dot(&self.joint.axis).atan2(from.dot(&to))
        } else {
            (point - start).dot(&self.joint.axis)
        };
        let travel_m = change * self.gearing;
        self.frame_at(travel_m).inverse_transform_point(point).xy().coords.push(travel_m)
    }

    /// The inverse of [`Track::coordinates_of`], with the tool's orientation.
    pub fn tool_with(&self, coordinates: &Vector3<f64>) -> Isometry3<f64> {
        Translation3::from(self.frame_at(coordinates.z) * coordinates.xy().push(0.0)) * self.tool_at(coordinates.z)
    }

    /// Moved so that at this travel it passes through `point`.
    pub fn through(&self, point: &Point3<f64>, travel_m: f64) -> Self {
        let start =
            Isometry3::from_parts(self.motion(travel_m).inverse_transform_point(point).into(), self.start.rotation);
        Self { start, ..self.clone() }
    }

    /// With the joint that best explains where the hand has been, given that this one was estimated.
    pub fn refitted(&self, places: &[Point3<f64>]) -> Self {
        let frame = self.frame_at(0.0).rotation;
        let changed = |change: &DVector<f64>| {
            let across = |a: f64, b: f64| {
                frame * if self.joint.kind.turns() { Vector3::new(0.0, a, b) } else { Vector3::new(a, b, 0.0) }
            };
            let point = self.joint.point + across(change[0], change[1]) * HINGE_DEVIATION_M;
            let axis = UnitVector3::new_normalize(*self.joint.axis + across(change[2], change[3]) * AXIS_DEVIATION_RAD);
            Self { joint: JointEstimate { point, axis, ..self.joint.clone() }, ..self.clone() }
        };
        changed(&minimize(DVector::zeros(4), 1, |change, residuals| {
            let track = changed(change);
            residuals.extend(change.iter());
            for place in places {
                residuals.extend((track.coordinates_of(place).xy() / HAND_DEVIATION_M).iter());
            }
        }))
    }

    fn radial(&self, point: &Point3<f64>) -> Vector3<f64> {
        let arm = point - self.joint.point;
        arm - self.joint.axis.scale(arm.dot(&self.joint.axis))
    }
}
