//! Putting separately scanned parts together. Each function gives a motion for the part.

use std::f64::consts::PI;

use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use super::align::dominant_axes;
use super::{Placed, Sample, Side, turned_to};

/// The least turn that lays its faces along the axes.
fn squared_up(part: &Placed) -> Isometry3<f64> {
    let axes = dominant_axes(&part.samples(3000).collect::<Vec<_>>());
    Isometry3::rotation_wrt_point(axes.inverse(), part.bounds().center())
}

/// Square, and with the face that has this normal at that side.
pub fn with_face_to(part: &Placed, side: Side, normal: &Vector3<f64>) -> Isometry3<f64> {
    let square = squared_up(part);
    Isometry3::rotation_wrt_point(turned_to(side, &(square * normal)).inverse(), part.bounds().center()) * square
}

pub fn centered_on(part: &Placed, other: &Placed) -> Isometry3<f64> {
    (other.bounds().center() - part.bounds().center()).into()
}

/// Square, on the floor, and off a corner of the other, so that no standard view has one behind the other.
pub fn laid_beside(part: &Placed, other: &Placed) -> Isometry3<f64> {
    let square = squared_up(part);
    let (own, other) = (part.moved(&square).bounds(), other.bounds());
    Isometry3::translation(other.max.x - own.min.x, other.max.y - own.min.y, -own.min.z) * square
}

/// Brings a face into the plane of another: flush with it or against it, whichever takes the lesser turn.
pub fn mated((point, normal): Sample, onto: Sample) -> Isometry3<f64> {
    let wanted = onto.1 * normal.dot(&onto.1).signum();
    let turn = UnitQuaternion::rotation_between(&normal, &wanted).unwrap_or(UnitQuaternion::new(Vector3::z() * PI));
    Isometry3::from(onto.1 * onto.1.dot(&(onto.0 - point))) * Isometry3::rotation_wrt_point(turn, point)
}
