//! Fitting a primitive to a scan, which gives the object its frame.

use std::f64::consts::{FRAC_PI_2, PI};

use akb_geometry::{Bounds, fit_rotation};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::fitting::{facing_alike, fit};
use super::spread::Spread;
use super::{Placed, Primitive, PrimitiveKind, Sample};
use crate::PartEstimate;

/// A surface that is further from the primitive, as a share of its diagonal, is something else.
const FOLLOWING: f64 = 0.05;
/// Below it, a kind of primitive does not suit the scan.
const MIN_MERIT: f64 = 0.2;
/// The cosine of 10°.
const NEARLY_ALONG: f64 = 0.985;

#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    pub primitive: Primitive,
    pub pose: Isometry3<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Residual {
    /// The mean distance of the surface that follows the primitive, and the share of the scan that does so.
    pub distance: f64,
    pub share_near: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Bottom,
    Front,
}

impl Residual {
    pub fn of(scan: &Placed, primitive: &Primitive) -> Self {
        let (samples, size): (Vec<_>, _) = (scan.samples(3000).collect(), primitive.size.norm());
        let all = facing_alike(&samples, &Alignment { primitive: *primitive, pose: Isometry3::identity() }, size);
        let near: Vec<_> = all.map(|(_, distance)| distance.abs()).filter(|&distance| distance < FOLLOWING).collect();
        let mean = if near.is_empty() { FOLLOWING } else { near.iter().sum::<f64>() / near.len() as f64 };
        Self { distance: mean * size, share_near: near.len() as f64 / samples.len() as f64 }
    }
}

/// The best of these kinds in any pose. A shape that fits equally well in several stands on its largest flat end.
pub fn align(scan: &Placed, kinds: &[PrimitiveKind]) -> Alignment {
    let samples: Vec<_> = scan.samples(3000).collect();
    let mut stances = stances(&samples);
    // A round thing may have no flat end that tells its axis.
    let axes = Spread::of(&samples.iter().map(|sample| sample.0).collect::<Vec<_>>()).axes;
    stances.extend([axes[0], -axes[0], axes[2], -axes[2]].map(|down| turned_to(Side::Bottom, &down)));
    let mut best = (f64::MIN, kinds[0], stances[0]);
    for &kind in kinds {
        let (count, yaws, handicap): (_, &[f64], _) = match kind {
            PrimitiveKind::Box => (1, &[0.0], 0.0),
            PrimitiveKind::Cylinder => (stances.len(), &[0.0], 0.02),
            // Most things are boxes or cylinders with something sticking out, which these may happen to pass through.
            PrimitiveKind::Wedge => (6, &[0.0, FRAC_PI_2, PI, -FRAC_PI_2], 0.15),
            _ => (stances.len(), &[0.0], 0.08),
        };
        let ways = stances[..count]
            .iter()
            .flat_map(|up| yaws.iter().map(move |yaw| up * UnitQuaternion::new(Vector3::z() * *yaw)));
        for turn in ways {
            let (found, merit) = fit(&samples[..300], scan.shell.area, kind, &turn);
            // What nothing suits gets a box, which is the first kind.
            let is_suited = merit > MIN_MERIT || kind == kinds[0];
            if is_suited && merit - handicap > best.0 + 0.03 {
                best = (merit - handicap, kind, found.pose.rotation);
            }
        }
    }
    realign(scan, best.1, &best.2)
}

/// With its axes kept near those of `turn`.
pub fn realign(scan: &Placed, kind: PrimitiveKind, turn: &UnitQuaternion<f64>) -> Alignment {
    fit(&scan.samples(3000).collect::<Vec<_>>(), scan.shell.area, kind, turn).0
}

/// The axes that have a face with this normal at that side. They are the present ones, renamed, if it lies along one.
pub fn turned_to(side: Side, normal: &Vector3<f64>) -> UnitQuaternion<f64> {
    let axis = normal.iamax();
    let normal = if normal[axis].abs() > NEARLY_ALONG { Vector3::ith(axis, normal[axis].signum()) } else { *normal };
    let level = Vector3::new(normal.x, normal.y, 0.0);
    match side {
        Side::Front if axis != 2 => UnitQuaternion::new(Vector3::z() * level.y.atan2(level.x)),
        Side::Front => UnitQuaternion::rotation_between(&Vector3::x(), &normal).unwrap_or_default(),
        Side::Bottom => {
            UnitQuaternion::rotation_between(&-Vector3::z(), &normal).unwrap_or(UnitQuaternion::new(Vector3::x() * PI))
        }
    }
}

/// The axes along which most normals lie, named so that they are nearest to the present ones.
pub fn dominant_axes(samples: &[Sample]) -> UnitQuaternion<f64> {
    let along = |turn: &UnitQuaternion<f64>, least: f64, most: usize| {
        let local = samples.iter().take(most).map(|(_, normal)| (turn.inverse_transform_vector(normal), *normal));
        let near = local.filter(|(local, _)| local.amax() > least);
        near.map(|(local, normal)| (Vector3::ith(local.iamax(), local[local.iamax()].signum()), normal))
            .collect::<Vec<_>>()
    };
    let pairs = samples.iter().zip(&samples[1..]).filter(|(one, other)| one.1.dot(&other.1).abs() < 0.2);
    let drafts = pairs.take(200).map(|(one, other)| UnitQuaternion::face_towards(&one.1, &other.1));
    let flat = || UnitQuaternion::rotation_between(&Vector3::z(), &samples[0].1).unwrap_or_default();
    let mut turn = drafts.max_by_key(|turn| along(turn, NEARLY_ALONG, 800).len()).unwrap_or_else(flat);
    for degrees in [12.0f64, 12.0, 8.0, 8.0, 5.0, 5.0] {
        // The present axes count a little, for a shape that leaves one free.
        let present = [0, 1].map(|axis| Vector3::ith(axis, 0.01)).map(|axis| (axis, turn * axis));
        turn = fit_rotation(along(&turn, degrees.to_radians().cos(), usize::MAX).into_iter().chain(present))
            .unwrap_or(turn);
    }
    let mut named = PartEstimate {
        name: String::new(),
        pose: Isometry3::from_parts(Default::default(), turn),
        size: Vector3::zeros(),
    };
    named.relabel_axes(&UnitQuaternion::identity());
    named.pose.rotation
}

/// The ways to stand it on one of its six ends, the likeliest first.
fn stances(samples: &[Sample]) -> Vec<UnitQuaternion<f64>> {
    let axes = dominant_axes(samples);
    let downs = (0..3).rev().flat_map(|axis| [-1.0, 1.0].map(|sign| Vector3::ith(axis, sign)));
    let rated = downs.enumerate().map(|(index, down)| {
        let turn = axes * turned_to(Side::Bottom, &down);
        let local = || samples.iter().map(|(point, normal)| (turn.inverse() * point, turn.inverse() * normal));
        let bounds = Bounds::around(local().map(|sample| sample.0));
        let floor = bounds.min.z + 0.015 * bounds.size().norm();
        let sole = local().filter(|(point, normal)| point.z < floor && normal.z < -NEARLY_ALONG).count();
        // A scan whose axes are square with its own faces has probably been stood up already.
        (if index == 0 && axes.angle().cos() > NEARLY_ALONG { 3 * sole + samples.len() / 15 } else { sole }, turn)
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by_key(|stance| std::cmp::Reverse(stance.0));
    rated.into_iter().map(|stance| stance.1).collect()
}
