//! Posing an annotated object on depth frames, and fitting a joint to several of them.

use std::f64::consts::TAU;

use akb_geometry::{Bounds, minimize};
use nalgebra::{DVector, Isometry3, Point3, Translation3, UnitQuaternion, UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use super::nearest::Nearest;
use super::{Placed, Sample};
use crate::{Joint, JointKind, Model};

const YAWS: u32 = 12;
const OPENINGS: u32 = 8;
const FINALISTS: usize = 4;
/// The distance from a sample counts this much beside that from its plane, so that nothing slides away.
const POINT_WEIGHT: f64 = 0.1;

#[derive(Clone, Copy)]
struct Effort {
    /// Of the cloud, and then of the object.
    points: usize,
    samples: usize,
    /// For each round, the share of the diagonal at which a match stops counting.
    reaches: &'static [f64],
}

const ROUGH: Effort = Effort { points: 120, samples: 700, reaches: &[0.2, 0.1, 0.05, 0.04] };
const FINE: Effort = Effort { points: 700, samples: 8000, reaches: &[0.06, 0.04, 0.03, 0.02, 0.02, 0.01, 0.01, 0.01] };

/// What a depth camera saw of the object, in its own frame.
pub struct Sighting<'a> {
    pub cloud: Vec<Point3<f64>>,
    /// A point of the surface that it stands on, and that surface's normal.
    pub support: Sample,
    /// Whether the camera saw something well behind a point.
    pub is_seen_through: Region<'a>,
}

type Region<'a> = Box<dyn Fn(&Point3<f64>) -> bool + Sync + 'a>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posed {
    /// From the `Object` frame to the camera's.
    pub pose: Isometry3<f64>,
    pub positions: Vec<f64>,
}

/// A model's joints, with the shapes of its parts.
#[derive(Clone)]
pub struct Rig {
    pub model: Model,
    pub parts: Vec<Placed>,
}

impl Rig {
    /// Upright on the support, at any yaw and opening.
    pub fn find(&self, sighting: &Sighting) -> Posed {
        let (foot, up) = sighting.support;
        let table =
            Isometry3::from_parts(foot.into(), UnitQuaternion::face_towards(&up, &Vector3::ith(up.iamin(), 1.0)));
        let seen = Bounds::around(sighting.cloud.iter().map(|point| table.inverse_transform_point(point)));
        let (samples, floor) = (Placed::samples_of_each(&self.parts, 300), self.parts[0].bounds().min.z);
        let start = |yaw: u32, positions: Vec<f64>| {
            let turn = Isometry3::rotation(Vector3::z() * TAU * f64::from(yaw) / f64::from(YAWS));
            let motions = self.model.part_motions(&positions);
            let points =
                samples.iter().zip(&motions).flat_map(|(own, motion)| own.iter().map(move |one| turn * motion * one.0));
            let shift = (seen.center() - Bounds::around(points).center()).xy().push(-floor);
            Posed { pose: table * Translation3::from(shift) * turn, positions }
        };
        let best = |starts: Vec<Posed>, effort: Effort, count: usize| {
            let settled = starts.into_iter().map(|posed| self.settle(sighting, posed, effort));
            let mut rated: Vec<_> = settled.map(|posed| (self.misfit_with(sighting, &posed, effort), posed)).collect();
            rated.sort_by(|a, b| a.0.total_cmp(&b.0));
            rated.into_iter().take(count).map(|one| one.1).collect::<Vec<_>>()
        };
        let shares = || (0..=OPENINGS).map(|step| f64::from(step) / f64::from(OPENINGS));
        let starts = (0..YAWS).flat_map(|yaw| shares().map(move |share| start(yaw, self.model.opened(share))));
        let mut finalists = best(starts.collect(), ROUGH, FINALISTS);
        // So far all joints have opened together.
        for (index, joint) in self.model.joints.iter().enumerate().filter(|(_, joint)| joint.is_free()) {
            for posed in &mut finalists {
                let mut starts = vec![posed.clone(); OPENINGS as usize + 2];
                starts.iter_mut().zip(shares()).for_each(|(start, share)| start.positions[index] = joint.opened(share));
                *posed = best(starts, ROUGH, 1).remove(0);
            }
        }
        best(finalists, FINE, 1).remove(0)
    }

    pub fn refine(&self, sighting: &Sighting, posed: Posed) -> Posed {
        self.settle(sighting, posed, FINE)
    }

    /// The mean distance of the cloud from the object, and more for what the camera has seen through.
    pub fn misfit(&self, sighting: &Sighting, posed: &Posed) -> f64 {
        self.misfit_with(sighting, posed, FINE)
    }

    /// Moves a joint's axis, and the object in each frame, until all frames agree.
    pub fn fit_joint(&mut self, joint: usize, sightings: &[Sighting], poses: &mut [Posed]) {
        for &reach in FINE.reaches.iter().flat_map(|reach| [reach, reach]) {
            self.model.joints = self.step(&sightings.iter().collect::<Vec<_>>(), poses, Some(joint), FINE, reach);
        }
    }

    fn settle(&self, sighting: &Sighting, posed: Posed, effort: Effort) -> Posed {
        let mut poses = [posed];
        effort.reaches.iter().for_each(|&reach| _ = self.step(&[sighting], &mut poses, None, effort, reach));
        let [posed] = poses;
        posed
    }

    fn size(&self) -> f64 {
        self.parts[0].shell.coarse.bounds.size().norm()
    }

    /// For each of those that face the camera: its part, the sample, and where it is now.
    fn facing(&self, posed: &Posed, count: usize) -> Vec<(usize, Sample, Point3<f64>)> {
        let (motions, mut facing) = (self.model.part_motions(&posed.positions), Vec::new());
        for (part, samples) in Placed::samples_of_each(&self.parts, count).into_iter().enumerate() {
            let pose = posed.pose * motions[part];
            let placed = samples.into_iter().map(|sample| (part, sample, pose * sample.0));
            facing.extend(placed.filter(|(_, sample, at)| (pose * sample.1).dot(&at.coords) < 0.0));
        }
        facing
    }

    /// For points of the cloud: each with the nearest part and sample, and the distance from that sample's plane.
    fn matches(&self, sighting: &Sighting, posed: &Posed, effort: Effort) -> Vec<(Point3<f64>, usize, Sample, f64)> {
        let facing = self.facing(posed, effort.samples);
        if facing.is_empty() {
            return Vec::new();
        }
        let (nearest, motions) =
            (Nearest::new(facing.iter().map(|one| one.2)), self.model.part_motions(&posed.positions));
        let points = sighting.cloud.iter().step_by(sighting.cloud.len().div_ceil(effort.points).max(1));
        let matched = points.map(|point| {
            let (index, distance) = nearest.one(point);
            let (part, sample, at) = facing[index];
            let height = (posed.pose * motions[part] * sample.1).dot(&(point - at));
            (*point, part, sample, height.abs().max(distance / 3.0))
        });
        matched.collect()
    }

    fn misfit_with(&self, sighting: &Sighting, posed: &Posed, effort: Effort) -> f64 {
        let (matches, facing, far) =
            (self.matches(sighting, posed, effort), self.facing(posed, 700), 0.1 * self.size());
        let through = facing.iter().filter(|one| (sighting.is_seen_through)(&one.2)).count();
        let apart = (far + matches.iter().map(|one| one.3.min(far)).sum::<f64>()) / (1 + matches.len()) as f64;
        apart + 0.3 * far * through as f64 / facing.len().max(1) as f64
    }

    /// One round of matching and moving. Gives the joints, of which the `loose` one has moved too.
    fn step(
        &self,
        sightings: &[&Sighting],
        poses: &mut [Posed],
        loose: Option<usize>,
        effort: Effort,
        reach: f64,
    ) -> Vec<Joint> {
        let matches: Vec<_> =
            sightings.iter().zip(&*poses).map(|(one, posed)| self.matches(one, posed, effort)).collect();
        let (each, reach) = (6 + self.model.joints.len(), reach * self.size());
        let vector = |values: &[f64], at: usize| Vector3::from_column_slice(&values[at..at + 3]);
        let unpack = |state: &DVector<f64>| {
            let (mut model, (frames, axis)) = (self.model.clone(), state.as_slice().split_at(each * poses.len()));
            if let Some(joint) = loose.map(|index| &mut model.joints[index]) {
                let across = |change: Vector3<f64>| change - joint.axis.scale(joint.axis.dot(&change));
                let shift = across(vector(axis, 3)) * f64::from(joint.kind != JointKind::Prismatic);
                (joint.axis, joint.point) =
                    (UnitVector3::new_normalize(*joint.axis + across(vector(axis, 0))), joint.point + shift);
            }
            let moved = poses.iter().zip(frames.chunks(each)).map(|(posed, change)| Posed {
                pose: posed.pose * Isometry3::new(vector(change, 0), vector(change, 3)),
                positions: posed
                    .positions
                    .iter()
                    .zip(&change[6..])
                    .map(|(position, change)| position + change)
                    .collect(),
            });
            (model, moved.collect::<Vec<_>>())
        };
        let unknowns = each * poses.len() + if loose.is_some() { 6 } else { 0 };
        let state = minimize(DVector::zeros(unknowns), 1, |state, out| {
            let (model, poses) = unpack(state);
            for (posed, matches) in poses.iter().zip(&matches) {
                let to_parts: Vec<_> =
                    model.part_motions(&posed.positions).iter().map(|motion| (posed.pose * motion).inverse()).collect();
                for (point, part, (at, normal), distance) in matches {
                    let miss = (to_parts[*part] * point - at) / (1.0 + (distance / reach).powi(2));
                    out.extend([
                        normal.dot(&miss),
                        POINT_WEIGHT * miss.x,
                        POINT_WEIGHT * miss.y,
                        POINT_WEIGHT * miss.z,
                    ]);
                }
            }
            // What nothing decides stays where it is.
            out.extend(state.iter().map(|change| 0.01 * change));
        });
        let (model, moved) = unpack(&state);
        poses.clone_from_slice(&moved);
        model.joints
    }
}
