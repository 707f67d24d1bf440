//! A closed object shows no joint, but its handle tells where one is.
//!
//! A lip high on a wall lifts a lid, a handle beside a wall's edge swings a door, and one in the middle pulls a drawer.

use std::marker::PhantomData;

use akb_geometry::Base;
use akb_objects::{Estimate, JointEstimate, JointKind, PartEstimate};
use nalgebra::{Isometry3, Point3, Translation3, UnitVector3, Vector2, Vector3};

use super::Survey;
use super::face::{Face, Handle};
use super::statistics::{densest, quantile, thinned};

/// This share of an object's readings must lie on an upright box, or on its handles.
const LEAST_EXPLAINED: f64 = 0.9;
const EXPLAINED_WITHIN_M: f64 = 0.006;
const LEAST_SIDE_M: f64 = 0.05;
/// A door's handle is within this of a side, and a lip within the next of the top.
const DOOR_MARGIN_M: f64 = 0.04;
const LIP_MARGIN_M: f64 = 0.042;
/// Unless the goal says that it is a hinge, a lip is no thicker and stands out no further.
const SURE_LIP_M: [f64; 2] = [0.006, 0.013];
/// A handle on top tells the hinge from this far off the middle, as a share of the way to the edge.
const LEAST_OFF_CENTRE: f64 = 0.2;
/// What a hinge lies behind the outside by, and what a closed part is taken to be thick.
const SKIN_M: f64 = 0.008;
/// A closed lid does not show how deep it is. Most are within this of this.
const LID_M: f64 = 0.017;

/// An upright box.
pub struct Casing {
    body: PartEstimate,
    pub handles: Vec<Handle>,
}

impl Casing {
    /// `None` unless the readings around `estimate` are those of a closed box.
    pub fn fit(estimate: &Estimate<Base>, survey: &Survey) -> Option<Self> {
        let points = survey.around(estimate, 0.03);
        let upper = quantile(points.iter().map(|point| point.z), 0.8)?;
        let top = upper + densest(points.iter().map(|point| point.z - upper).filter(|&rise| rise > -0.005)).0;
        let (lid, walls): (Vec<_>, Vec<_>) = points.iter().partition(|point| point.z > top - 0.003);
        let centre = Translation3::from(estimate.parts[0].pose.translation.vector.xy().push(0.0));
        let turned_by = |degrees: u32| centre * Isometry3::rotation(Vector3::z() * f64::from(degrees).to_radians());
        let squareness = |&degrees: &u32| {
            let local: Vec<_> = thinned(&walls, 400).map(|at| turned_by(degrees).inverse_transform_point(at)).collect();
            (0..2).map(|axis| densest(local.iter().map(|at| at[axis])).1).sum::<usize>()
        };
        let frame = turned_by((0..90).max_by_key(squareness)?);

        let lid: Vec<_> =
            lid.iter().map(|at| frame.inverse_transform_point(at)).filter(|at| at.z < top + 0.003).collect();
        let ends = |share| {
            Some(Vector3::new(
                quantile(lid.iter().map(|at| at.x), share)?,
                quantile(lid.iter().map(|at| at.y), share)?,
                0.0,
            ))
        };
        let (low, high) = (ends(0.002)? + Vector3::z() * survey.table_height, ends(0.998)? + Vector3::z() * top);
        let pose = frame * Translation3::from((low + high) / 2.0);
        let mut body = PartEstimate { name: "base".into(), pose, size: high - low };

        // The lid's outline holds a lip too, and the walls do not.
        let mut handles = Vec::new();
        for outward in [Vector3::x(), -Vector3::x(), Vector3::y(), -Vector3::y(), Vector3::z()] {
            let guess = side_of(&body, &outward);
            let is_in_view =
                guess.outward().dot(&(survey.camera.translation.vector - guess.middle().coords).normalize()) > 0.1;
            let Some(face) = guess.settled(&points, -0.025..0.012, [0.05; 2], survey).filter(|_| is_in_view) else {
                continue;
            };
            let shift = (face.middle() - guess.middle()).dot(&guess.outward());
            (body.pose, body.size) =
                (body.pose * Translation3::from(outward * shift / 2.0), body.size + outward.abs() * shift);
            handles.extend(face.handles(&points, survey));
        }
        // What reaches down to the table stands beside the object.
        handles.retain(|one| one.foot.middle().z - one.foot.half.y > survey.table_height + 0.02 || is_level(&one.foot));

        let solid = body.solid();
        let is_on = |handle: &Handle, point: &Point3<f64>| {
            !handle.foot.over(&[*point], 0.0..handle.reach_m + 0.005, 0.008).is_empty()
        };
        let is_explained = |point: &&Point3<f64>| {
            solid.distance(point).abs() < EXPLAINED_WITHIN_M || handles.iter().any(|handle| is_on(handle, point))
        };
        let sample = thinned(&points, 1000);
        let explained = sample.clone().filter(is_explained).count() as f64 / sample.count() as f64;
        let is_small = |handle: &Handle| handle.foot.half.min() < 0.02;
        (explained >= LEAST_EXPLAINED && body.size.min() > LEAST_SIDE_M && handles.iter().all(is_small))
            .then_some(Self { body, handles })
    }

    /// For each handle that tells of a joint, the highest first: the object with that joint alone.
    pub fn readings(&self, wanted: Option<JointKind>) -> Vec<(Estimate<Base>, Handle)> {
        let read = |handle: &Handle| Some((self.reading(handle, wanted)?, *handle));
        let mut readings: Vec<_> = self.handles.iter().filter_map(read).collect();
        // Above a door, a bar is a drawer's. And a lid with both a lip and a handle is one lid.
        let is_lid = |(estimate, _): &(Estimate<Base>, Handle)| estimate.category == "box";
        let best_lid = readings.iter().filter(|one| is_lid(one)).max_by_key(|one| is_level(&one.1.foot)).cloned();
        readings.retain(|one| !is_lid(one));
        if readings.iter().all(|one| one.0.category != "cabinet") {
            readings.extend(best_lid);
        }
        // The posts of a door's bar may look like two handles.
        readings.sort_by(|a, b| b.1.foot.half.norm().total_cmp(&a.1.foot.half.norm()));
        let mut hinges = Vec::new();
        readings.retain(|(estimate, _)| {
            let JointEstimate { kind, point, .. } = estimate.joints[0];
            let is_new = !kind.turns() || !hinges.contains(&point);
            hinges.push(point);
            is_new
        });
        let place =
            |handle: &Handle| ((-handle.foot.middle().z / 0.02).round() as i64, (handle.foot.middle().x * 1e3) as i64);
        readings.sort_by_key(|(_, handle)| place(handle));
        readings
    }

    fn reading(&self, handle: &Handle, wanted: Option<JointKind>) -> Option<Estimate<Base>> {
        let PartEstimate { pose, size, .. } = self.body;
        let (half, at) = (size / 2.0, pose.inverse_transform_point(&handle.foot.middle()).coords);
        let axis_along = |way: Vector3<f64>| Vector3::ith(way.iamax(), way[way.iamax()].signum());
        let (outward, up) = (axis_along(pose.inverse_transform_vector(&handle.foot.outward())), Vector3::z());
        let to_side = |way: &Vector3<f64>| way * way.abs().dot(&half);
        let lid = |front: Vector3<f64>, height: f64| {
            ("box", "lid", JointKind::Revolute, up, front.cross(&up), up * height - to_side(&front))
        };
        let aside = axis_along(at - outward * at.dot(&outward) - up * at.z);
        let is_lip = half.z - at.z < LIP_MARGIN_M.min(0.6 * half.z)
            && handle.foot.half.x > handle.foot.half.y
            && wanted
                .map_or(2.0 * handle.foot.half.y < SURE_LIP_M[0] && handle.reach_m < SURE_LIP_M[1], JointKind::turns);
        let (category, name, kind, way, axis, point) = if outward == up {
            let off_centre = at.component_div(&half).xy().push(0.0);
            (off_centre.amax() > LEAST_OFF_CENTRE).then(|| lid(axis_along(off_centre), half.z - LID_M))?
        } else if (to_side(&aside) - at).dot(&aside) < DOOR_MARGIN_M && at.dot(&aside) > DOOR_MARGIN_M {
            let hinge = to_side(&outward) - outward * SKIN_M - to_side(&aside);
            ("cabinet", "door", JointKind::Revolute, outward, aside.cross(&outward), hinge)
        } else if is_lip {
            lid(outward, at.z)
        } else {
            ("drawer", "drawer", JointKind::Prismatic, outward, outward, Vector3::zeros())
        };
        let part = PartEstimate {
            name: name.into(),
            pose: pose * Translation3::from(to_side(&way) - way * SKIN_M / 2.0),
            size: size - way.abs() * (way.abs().dot(&size) - SKIN_M),
        };
        let (axis, point) = (UnitVector3::new_normalize(pose * axis), pose * Point3::from(point));
        Some(Estimate {
            category: category.into(),
            confidence: 1.0,
            confident: true,
            parts: vec![self.body.clone(), part],
            joints: vec![JointEstimate { kind, parent: 0, child: 1, axis, point, opening: 0.0 }],
            frame: PhantomData,
        })
    }
}

/// `outward` is along an axis of the box.
pub fn side_of(body: &PartEstimate, outward: &Vector3<f64>) -> Face {
    let up = if outward.z == 0.0 { Vector3::z() } else { Vector3::x() };
    let half = |way: &Vector3<f64>| way.abs().dot(&body.size) / 2.0;
    let middle = body.pose * Point3::from(outward * half(outward));
    Face::new(middle, body.pose * outward, body.pose * up, Vector2::new(half(&outward.cross(&up)), half(&up)))
}

fn is_level(face: &Face) -> bool {
    face.outward().z > 0.7
}
