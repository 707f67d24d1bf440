//! Where to pinch a lid or a drawer, and how that place moves with the joint.

use std::f64::consts::PI;

use akb_arm::MAX_GRIPPER_WIDTH_M;
use akb_geometry::Base;
use akb_objects::{Estimate, JointEstimate, JointKind, PartEstimate, PartPhysics};
use nalgebra::{Isometry3, Point3, Rotation3, Translation3, UnitQuaternion, Vector3};

use crate::Failure;

/// How far the middle of the finger pads goes past the edge. Deeper, they would miss a lid's thin rim.
const DEPTH_M: f64 = 0.005;
/// What a finger takes up behind the part.
const FINGER_THICKNESS_M: f64 = 0.016;
/// Between each open finger and the part, there is at least the first and at most the second.
const FINGER_GAP_M: [f64; 2] = [0.003, 0.025];
/// The camera cannot measure a drawer's front panel, so a common one is assumed.
const PANEL_THICKNESS_M: f64 = 0.007;
/// Friction should carry this many times the part's weight, since the joint resists too.
const GRIP_MARGIN: f64 = 6.0;
const GRIP_FORCE_N: [f64; 2] = [15.0, 40.0];

/// A pinch on the free edge of a lid, or on the top of a drawer's front panel.
///
/// Both have the same *grasp frame*: y is the way that the part opens, along which the fingers close; z leads into
/// the edge; x runs along it. *Travel* is the distance that the grasp has moved along its path since the estimate.
#[derive(Clone, Debug, PartialEq)]
pub struct Grasp {
    joint: JointEstimate,
    /// The grasp frame at no travel.
    frame: Isometry3<f64>,
    /// The hand is symmetric, so it may be turned half round.
    pub flipped: bool,
    pub thickness_m: f64,
    pub open_width_m: f64,
    pub force_n: f64,
}

impl Grasp {
    /// For the object's first joint. `physics` is that of its parts.
    pub fn plan(estimate: &Estimate<Base>, physics: &[PartPhysics]) -> Result<Self, Failure> {
        let joint = estimate.joints.first().ok_or(Failure::NoObject)?;
        let part = estimate.parts.get(joint.child).ok_or(Failure::NoObject)?;
        let edge = match joint.kind {
            JointKind::Revolute => Edge::of_lid(part, joint),
            JointKind::Prismatic => Edge::of_drawer(part, joint),
            kind => return Err(Failure::NoGrasp(format!("a {} joint cannot be opened", kind.name()))),
        };
        let outer_gap_m = ((MAX_GRIPPER_WIDTH_M - edge.thickness_m) / 2.0).min(FINGER_GAP_M[1]);
        if outer_gap_m < FINGER_GAP_M[0] {
            let thickness_mm = edge.thickness_m * 1e3;
            return Err(Failure::NoGrasp(format!("the {} is {thickness_mm:.0} mm thick", part.name)));
        }
        // The inner finger goes midway between the part and the base.
        let inner_gap_m = ((edge.room_m - FINGER_THICKNESS_M) / 2.0).min(outer_gap_m);
        if inner_gap_m < FINGER_GAP_M[0] {
            let (name, opening) = (&part.name, joint.opening_text());
            return Err(Failure::NoGrasp(format!(
                "the {name} is open by {opening}, which leaves no room for a finger"
            )));
        }
        let axes = [edge.opening.cross(&edge.inward), edge.opening, edge.inward];
        let origin = edge.middle + edge.inward * DEPTH_M + edge.opening * (outer_gap_m - inner_gap_m) / 2.0;
        let frame = Isometry3::from_parts(origin.into(), Rotation3::from_basis_unchecked(&axes).into());
        if !frame.to_homogeneous().iter().chain([&edge.room_m, &edge.thickness_m]).all(|value| value.is_finite()) {
            return Err(Failure::NoGrasp(format!("the estimate of the {} has no edge that can be held", part.name)));
        }
        Ok(Self {
            joint: joint.clone(),
            frame,
            flipped: false,
            thickness_m: edge.thickness_m,
            open_width_m: inner_gap_m + edge.thickness_m + outer_gap_m,
            force_n: physics.get(joint.child).map_or(GRIP_FORCE_N[0], grip_force_n),
        })
    }

    pub fn joint(&self) -> &JointEstimate {
        &self.joint
    }

    pub fn position(&self) -> Point3<f64> {
        self.frame.translation.vector.into()
    }

    /// Metres of travel for one unit of the joint's opening: a lid's radius, or 1.
    pub fn travel_per_opening(&self) -> f64 {
        if self.joint.kind.turns() { self.radial(&self.position()).norm() } else { 1.0 }
    }

    /// Radians that the hand turns in a metre of travel.
    pub fn curvature(&self) -> f64 {
        if self.joint.kind.turns() { self.travel_per_opening().recip() } else { 0.0 }
    }

    pub fn frame_at(&self, travel_m: f64) -> Isometry3<f64> {
        self.joint.motion(travel_m / self.travel_per_opening()) * self.frame
    }

    /// The tool's pose at *path coordinates*: y is the travel, and x and z are offsets in the grasp frame there.
    pub fn tool_at(&self, coordinates: &Vector3<f64>) -> Isometry3<f64> {
        let turn = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), if self.flipped { PI } else { 0.0 });
        self.frame_at(coordinates.y) * Translation3::new(coordinates.x, 0.0, coordinates.z) * turn
    }

    /// The inverse of [`Grasp::tool_at`], for a position.
    pub fn coordinates_of(&self, point: &Point3<f64>) -> Vector3<f64> {
        let travel_m = if self.joint.kind.turns() {
            // Angles are measured to the line along which z runs, which passes the hinge at this height.
            let [inward, opening] = [Vector3::z(), Vector3::y()].map(|axis| self.frame * axis);
            let height_m = self.radial(&self.position()).dot(&opening);
            let radial = self.radial(point);
            let bearing = radial.dot(&opening).atan2(-radial.dot(&inward));
            let rise = (height_m / radial.norm().max(f64::EPSILON)).clamp(-1.0, 1.0).asin();
            (bearing - rise) * self.travel_per_opening()
        } else {
            (point - self.position()).dot(&self.joint.axis)
        };
        let offset = self.frame_at(travel_m).inverse_transform_point(point);
        Vector3::new(offset.x, travel_m, offset.z)
    }

    fn radial(&self, point: &Point3<f64>) -> Vector3<f64> {
        perpendicular_part(&(point - self.joint.point), &self.joint.axis)
    }
}

/// The edge of a sheet.
struct Edge {
    middle: Point3<f64>,
    opening: Vector3<f64>,
    inward: Vector3<f64>,
    thickness_m: f64,
    /// Free space between the sheet and the base.
    room_m: f64,
}

impl Edge {
    fn of_lid(lid: &PartEstimate, hinge: &JointEstimate) -> Self {
        let centre = Point3::from(lid.pose.translation.vector);
        let (outward, length_m) = box_axis_along(lid, &perpendicular_part(&(centre - hinge.point), &hinge.axis));
        let outward = perpendicular_part(&outward, &hinge.axis).normalize();
        let opening = hinge.axis.cross(&outward);
        Self {
            middle: centre + outward * length_m / 2.0,
            opening,
            inward: -outward,
            thickness_m: box_axis_along(lid, &opening).1,
            room_m: length_m * hinge.opening.clamp(0.0, PI / 2.0).sin(),
        }
    }

    fn of_drawer(drawer: &PartEstimate, slide: &JointEstimate) -> Self {
        let opening = slide.axis.into_inner();
        let (up, height_m) = box_axis_along(drawer, &Vector3::z());
        let up = perpendicular_part(&up, &opening).normalize();
        let to_panel = opening * (box_axis_along(drawer, &opening).1 - PANEL_THICKNESS_M) / 2.0;
        Self {
            middle: (drawer.pose.translation.vector + to_panel + up * height_m / 2.0).into(),
            opening,
            inward: -up,
            thickness_m: PANEL_THICKNESS_M,
            room_m: slide.opening - PANEL_THICKNESS_M,
        }
    }
}

/// The axis of a part's box that points most nearly in `direction`, and the box's size along it.
fn box_axis_along(part: &PartEstimate, direction: &Vector3<f64>) -> (Vector3<f64>, f64) {
    let local = part.pose.inverse_transform_vector(direction);
    let axis = local.iamax();
    (part.pose * Vector3::ith(axis, local[axis].signum()), part.size[axis])
}

fn perpendicular_part(vector: &Vector3<f64>, unit: &Vector3<f64>) -> Vector3<f64> {
    vector - unit * vector.dot(unit)
}

fn grip_force_n(part: &PartPhysics) -> f64 {
    let force_n = GRIP_MARGIN * part.mass * 9.81 / (2.0 * part.friction);
    if force_n.is_nan() { GRIP_FORCE_N[1] } else { force_n.clamp(GRIP_FORCE_N[0], GRIP_FORCE_N[1]) }
}
