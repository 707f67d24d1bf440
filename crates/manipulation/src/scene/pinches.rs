//! Where a part can be pinched: on a free edge or on a handle, each measured in the depth itself.

use std::f64::consts::{FRAC_PI_2, PI};

use akb_arm::MAX_GRIPPER_WIDTH_M;
use akb_objects::JointEstimate;
use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector2, Vector3};

use super::face::{FLATNESS_M, Face, Handle};
use super::selection::is_ajar;
use super::statistics::quantile;
use super::{Survey, Target};
use crate::Grasp;

/// From the tool to a fingertip, which is also half a pad's width.
const PAD_M: f64 = 0.009;
/// How far the middle of the pads goes past an edge. Deeper, they would miss a lid's thin rim.
const DEPTH_M: f64 = 0.005;
/// The fingertips are sent this far into a handle's face, so that they surely reach it.
const PRESS_M: f64 = 0.0015;
/// Between an edge and the fingertips that are about to press on it.
pub const TOUCH_GAP_M: f64 = 0.005;
/// What a finger takes up behind the part.
pub const FINGER_THICKNESS_M: f64 = 0.016;
/// Between each open finger and the part, there is at least the first and at most the second.
const FINGER_GAP_M: [f64; 2] = [0.003, 0.018];
/// The hand may lean about the line along which its fingers close, by these many degrees.
const EDGE_LEANS: [f64; 5] = [0.0, 18.0, -18.0, 35.0, -35.0];
const HANDLE_LEANS: [f64; 5] = [0.0, 25.0, -25.0, 48.0, -48.0];

impl Target {
    /// The best first.
    pub(crate) fn grasps(&self, survey: &Survey) -> Vec<Grasp> {
        let points = survey.around(&self.object.estimate, 0.05);
        let (mut edges, mut handles) = (Vec::new(), Vec::from_iter(self.handle));
        let (face, thickness_m) = self.panel();
        if is_ajar(self.joint()) {
            let [level, top] = [Vector3::x(), Vector3::z()].map(|axis| (face.frame * axis).z);
            let mut places = vec![(Vector2::y() * face.half.y, Vector2::y())];
            // A door is also pinched from above.
            if level.abs() > 0.7 && top.abs() < 0.7 {
                let up = Vector2::x() * level.signum();
                // Halfway to the hinge is for an edge that swings out of reach.
                places.extend(
                    [face.half.y - 0.025, 0.1 * face.half.y].map(|along| (up * face.half.x + Vector2::y() * along, up)),
                );
            }
            edges.extend(
                places.into_iter().filter_map(|place| self.edge_grasp(&face, thickness_m, place, &points, survey)),
            );
            handles.extend(face.handles(&points, survey).into_iter().filter(|handle| handle.reach_m > 0.009));
        } else if face.outward().z > 0.7 && thickness_m > 0.006 {
            // A narrow lid is its own handle.
            let foot = Face { frame: face.frame * Translation3::new(0.0, -thickness_m + 2.0 * PRESS_M, 0.0), ..face };
            handles.push(Handle { foot, reach_m: thickness_m });
        }
        let leaning = |grasp: &Grasp, degrees: f64| Grasp {
            tool: grasp.tool * UnitQuaternion::from_axis_angle(&Vector3::y_axis(), degrees.to_radians()),
            ..grasp.clone()
        };
        let on_edges = edges.iter().enumerate().flat_map(|(place, grasp)| {
            EDGE_LEANS.map(|lean| (lean.abs() / 60.0 + 0.7 * (place / 2) as f64, leaning(grasp, lean)))
        });
        let on_handles = handles.iter().flat_map(|handle| {
            let ways = [0, 1].into_iter().flat_map(|across| HANDLE_LEANS.map(|lean| (across, lean)));
            ways.filter_map(|(across, lean)| Some((1.5 + lean.abs() / 150.0, self.handle_grasp(handle, across, lean)?)))
        });
        // The arm has the most room with its hand pointing down.
        let mut rated: Vec<_> =
            on_edges.chain(on_handles).map(|(cost, grasp)| (cost + (grasp.tool * Vector3::z()).z, grasp)).collect();
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let flip = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), PI);
        rated.into_iter().flat_map(|(_, grasp)| [Grasp { tool: grasp.tool * flip, ..grasp.clone() }, grasp]).collect()
    }

    /// For a lid or door that cannot be pinched. If it is closed, the sides of the fingertips go just beside its free
    /// edge. If not, they go behind it, with the hand along the hinge, where it has room over a low box's table.
    pub(crate) fn touches(&self) -> Vec<Grasp> {
        let ((face, thickness_m), joint) = (self.panel(), self.joint());
        let (behind_m, beyond_m, inward) = match is_ajar(joint) {
            true => (PAD_M, 0.0, face.frame * -Vector3::z()),
            false => (-PAD_M, PAD_M + TOUCH_GAP_M, -face.outward()),
        };
        let place = face.frame * Point3::new(0.0, -thickness_m - 0.004 - behind_m, face.half.y + beyond_m);
        let touch = |sign: f64| Grasp {
            tool: tool_pose(place, face.frame * Vector3::x() * sign, inward),
            ..Grasp::new(self, 0.0, 0.02)
        };
        let room_m = (2.0 * face.half.y - 2.0 * PAD_M) * joint.opening.min(FRAC_PI_2).sin();
        if is_ajar(joint) && room_m < 2.0 * PAD_M + 0.008 { Vec::new() } else { vec![touch(1.0), touch(-1.0)] }
    }

    /// `place` is on the face's edge, in its x and z, with the direction out of that edge.
    fn edge_grasp(
        &self,
        face: &Face,
        thickness_m: f64,
        (place, beyond): (Vector2<f64>, Vector2<f64>),
        points: &[Point3<f64>],
        survey: &Survey,
    ) -> Option<Grasp> {
        let (outward, beyond) = (face.outward(), face.frame * Vector3::new(beyond.x, 0.0, beyond.y));
        let strip =
            Face::new(face.frame * Point3::new(place.x, 0.0, place.y), outward, beyond, Vector2::new(0.012, 0.04));
        let near = strip.over(points, -0.06..0.03, 0.0);
        let on_face: Vec<_> = near.iter().filter(|at| at.y.abs() < FLATNESS_M).map(|at| at.z).collect();
        let edge = quantile(on_face.iter().copied(), 0.99).filter(|_| survey.is_enough(on_face.len())).unwrap_or(0.0);

        // A rim, a lip or a handle there goes between the fingers too.
        let rim: Vec<_> = near.iter().filter(|at| (edge - 0.012..edge + 0.025).contains(&at.z)).collect();
        let reach = |sign: f64| {
            let layer =
                |index: &u32| rim.iter().filter(|at| (sign * at.y / 0.004 - f64::from(*index)).abs() <= 0.5).count();
            0.004 * (1..).take_while(|index| layer(index) >= 2 * survey.frames).count() as f64
        };
        let (outer, inner) = (reach(1.0), if self.joint().kind.turns() { reach(-1.0) } else { 0.0 });
        let wall = quantile(rim.iter().filter(|at| (-inner..-FLATNESS_M).contains(&at.y)).map(|at| at.z), 0.5);
        let (inner, edge) = (inner.max(thickness_m), wall.map_or(edge, |wall| wall.max(edge)));

        let (joint, thickness_m) = (self.joint(), outer + inner);
        let middle = strip.frame * Point3::new(0.0, (outer - inner) / 2.0, edge - DEPTH_M);
        let radius_m = if joint.kind.turns() { (middle - joint.point).cross(&joint.axis).norm() } else { 1.0 };
        let room_m = match joint.kind.turns() {
            true => (radius_m - PAD_M) * joint.opening.min(FRAC_PI_2).sin(),
            false => joint.opening - thickness_m,
        };
        // The inner finger goes midway between the part and the base.
        let outer_gap_m = ((MAX_GRIPPER_WIDTH_M - thickness_m) / 2.0).min(FINGER_GAP_M[1]);
        let inner_gap_m = ((room_m - FINGER_THICKNESS_M) / 2.0).min(outer_gap_m);
        let (shift_m, open_width_m) = ((outer_gap_m - inner_gap_m) / 2.0, inner_gap_m + thickness_m + outer_gap_m);
        let needed_m = FINGER_THICKNESS_M + (open_width_m - thickness_m) / 2.0 + FINGER_GAP_M[0];
        (inner_gap_m >= FINGER_GAP_M[0]).then(|| Grasp {
            joint: JointEstimate { opening: joint.opening + shift_m / radius_m, ..joint.clone() },
            tool: tool_pose(middle + outward * shift_m, outward, -beyond),
            least_opening: Some(if joint.kind.turns() { needed_m / radius_m } else { needed_m + thickness_m }),
            ..Grasp::new(self, thickness_m, open_width_m)
        })
    }

    /// The fingers close along the x or z of the handle's foot, as `across` says.
    fn handle_grasp(&self, handle: &Handle, across: usize, lean_deg: f64) -> Option<Grasp> {
        let Handle { foot, reach_m } = handle;
        let thickness_m = 2.0 * foot.half[across];
        let open_width_m = (thickness_m + 2.0 * 0.014).min(MAX_GRIPPER_WIDTH_M);
        let (closing, lean) = (foot.frame * Vector3::ith(2 * across, 1.0), lean_deg.to_radians());
        let inward = UnitQuaternion::from_scaled_axis(closing * lean) * -foot.outward();
        let height_m = (PAD_M * (lean.cos() + lean.sin().abs()) - PRESS_M).max(reach_m - PAD_M - 0.003);
        (open_width_m - thickness_m >= 2.0 * FINGER_GAP_M[0]).then(|| Grasp {
            tool: tool_pose(foot.middle() + foot.outward() * height_m, closing, inward),
            ..Grasp::new(self, thickness_m, open_width_m)
        })
    }
}

fn tool_pose(position: Point3<f64>, closing: Vector3<f64>, inward: Vector3<f64>) -> Isometry3<f64> {
    Face::new(position, closing, inward, Vector2::zeros()).frame
}
