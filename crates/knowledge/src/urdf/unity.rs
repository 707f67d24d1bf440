//! AKB-48's files were written for Unity: what they give as (x, y, z) is (z, x, y) of the meshes' frame, and the signs
//! differ from object to object.

use std::path::Path;

use akb_files::Element;
use akb_geometry::Shape;
use akb_objects::{Joint, JointKind, Model};
use nalgebra::{Isometry3, Point3, UnitVector3, Vector3};

use super::inertial::is_placeholder;
use super::{OWN, UNITY_FILE_NAME};
use crate::fit::Fit;

/// What each sign that is not as written adds to a joint's misfit. It decides where the shapes do not.
const AXIS_DOUBT: f64 = 0.002;
const ORIGIN_DOUBT: f64 = 0.015;
/// By how much a joint must fit better for a file that does not say that it is AKB-48's to be taken as such.
const EVIDENCE: f64 = 0.05;

/// Corrects a model that was read as plain URDF, if it is not. The result is in the meshes' frame.
pub fn reread(model: &Model, robot: &Element, path: &Path) -> Option<Model> {
    let is_named =
        path.file_name()?.eq_ignore_ascii_case(UNITY_FILE_NAME) || robot.attribute("name") == Some("AKB_Object");
    let mut solids = model.parts.iter().flat_map(|part| part.solids());
    let is_alike = robot.all("link").all(is_placeholder)
        && solids.all(|solid| {
            matches!(solid.shape, Shape::Mesh(_))
                && solid.pose.translation.vector.norm() + solid.pose.rotation.angle() < 1e-5
        });
    if robot.child(OWN).is_some() || !(is_named || is_alike) {
        return None;
    }
    let to_mesh = Isometry3::rotation(Vector3::repeat(-1.0).normalize() * std::f64::consts::TAU / 3.0);
    let mut unity = model.clone();
    for part in &mut unity.parts {
        part.all_pieces().for_each(|piece| piece.solid.pose = to_mesh * piece.solid.pose * to_mesh.inverse());
        part.fit_bounds();
    }
    let (fit, mut gain) = (Fit::new(&unity), 0.0);
    let settle = |written: &Joint| {
        let orientation = to_mesh.rotation * written.orientation * to_mesh.rotation.inverse();
        let joint =
            Joint { axis: to_mesh * written.axis, point: to_mesh * written.point, orientation, ..written.clone() };
        let rated = with_other_signs(&joint).into_iter().map(|(joint, doubt)| (misfit(&fit, &joint) + doubt, joint));
        let (least, best) = rated.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, joint));
        // A plain file with its axis the wrong way round is still plain.
        let reversed = Joint { axis: -written.axis, ..written.clone() };
        gain += misfit(&fit, written).min(misfit(&fit, &reversed)) - least;
        best
    };
    let joints: Vec<_> = model.joints.iter().map(settle).collect();
    (is_named || gain > EVIDENCE * joints.len() as f64).then(|| Model { joints, ..unity.clone() })
}

/// A right joint lies on both parts, moves neither through the other, and brings them together at one of its ends.
fn misfit(fit: &Fit, joint: &Joint) -> f64 {
    if joint.kind == JointKind::Fixed {
        return 0.0;
    }
    let ends = if joint.is_continuous() { [0.0, 2.0] } else { joint.limits };
    let [a, b] = ends.map(|end| fit.looseness(joint, end));
    2.0 * fit.miss(joint) + 0.5 * fit.crossing(joint).sqrt() + 2.0 * a.min(b)
}

/// The joint first as it is, and each that differs from those before it, with the doubt about it.
fn with_other_signs(joint: &Joint) -> Vec<(Joint, f64)> {
    let mut flips: Vec<u32> = (0..64).collect();
    flips.sort_by_key(|flips| flips.count_ones());
    let mut found: Vec<(Joint, f64)> = Vec::new();
    for flips in flips {
        let flip = |vector: &Vector3<f64>, first: usize| {
            Vector3::from_fn(|n, _| if flips >> (first + n) & 1 == 1 { -vector[n] } else { vector[n] })
        };
        let (axis, point) =
            (UnitVector3::new_unchecked(flip(&joint.axis, 0)), Point3::from(flip(&joint.point.coords, 3)));
        let is_same = |(other, _): &(Joint, f64)| {
            other.axis.dot(&axis) > 0.995 && (!joint.kind.turns() || (other.point - point).cross(&axis).norm() < 0.002)
        };
        if !found.iter().any(is_same) {
            found.push((
                Joint { axis, point, ..joint.clone() },
                AXIS_DOUBT * f64::from((flips % 8).count_ones()) + ORIGIN_DOUBT * f64::from((flips / 8).count_ones()),
            ));
        }
    }
    found
}
