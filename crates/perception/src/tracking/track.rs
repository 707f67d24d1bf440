use akb_geometry::Camera;
use akb_objects::{Estimate, JointKind};
use akb_vision::ObjectCloud;
use nalgebra::{Isometry3, Point3, SVector};

use super::body::Body;
use super::hinge::Sightings;
use super::openings::{self, Opening};
use super::place::Place;
use super::smoother::Smoother;
use super::turns::Sighting;
use crate::Perceived;
use crate::pose::MIN_CONFIDENCE;

const PROBES: usize = 250;
/// Means run over about this many frames.
const MEMORY: f64 = 30.0;
/// It takes this many confident estimates in a row to overturn what is known, or to add a joint to it.
const PERSISTENCE: f64 = 4.0;
/// A base that has turned further between two sightings is another reading of the object, in radians.
const MAX_TURN: f64 = 0.5;
/// What noise makes of a base's pose in one frame, in metres and radians.
const POSE_NOISE: (f64, f64) = (0.008, 0.04);
/// A doubtful estimate of the same body still tells its openings, from this confidence on.
const MIN_WITNESS: f64 = 0.03;
const EXPLAINED_WITHIN: f64 = 0.01;

#[derive(Default)]
pub struct Track {
    /// Of its last cloud.
    pub place: Place,
    known: Option<Known>,
}

/// An object whose joints have been seen.
struct Known {
    body: Body,
    pose: Isometry3<f64>,
    pose_smoother: Smoother<6>,
    joints: Vec<JointState>,
    features: Vec<Vec<f32>>,
    /// How many confident estimates have agreed with it, and how many in a row have not or have had another joint.
    agreed: f64,
    contradicted: f64,
    exceeded: f64,
}

struct JointState {
    opening: Opening,
    seen: f64,
    sightings: Sightings,
}

impl JointState {
    fn new(opening: f64) -> Self {
        Self { opening: Opening::new(opening), seen: 1.0, sightings: Sightings::default() }
    }
}

impl Track {
    pub fn update(&mut self, Sighting { object, unchanged }: Sighting) -> Perceived {
        if let Some(known) = &mut self.known {
            let measured = if unchanged.is_none() { known.learn(&object) } else { vec![None; known.joints.len()] };
            let mut estimate = known.follow(&measured, unchanged.as_ref().unwrap_or(&object.cloud));
            if known.contradicted > 0.0 || !object.estimate.confident && measured.iter().all(Option::is_none) {
                estimate.confidence *= explained(&estimate, &object.cloud).powi(2);
            }
            estimate.confident = estimate.confidence >= MIN_CONFIDENCE;
            if known.contradicted < known.agreed.min(PERSISTENCE) && (estimate.confident || !object.estimate.confident)
            {
                // What the points no longer bear out is not passed on, even as a doubtful estimate.
                return if estimate.confident {
                    Perceived { estimate, features: known.features.clone(), ..object }
                } else {
                    object
                };
            }
        }
        if object.estimate.confident {
            self.known = Some(Known::new(&object));
        }
        object
    }
}

impl Known {
    fn new(Perceived { estimate, features, .. }: &Perceived) -> Self {
        let joints = estimate.joints.iter().map(|joint| JointState::new(joint.opening));
        let (body, pose) = (Body::of(estimate), estimate.parts[0].pose);
        Self {
            body,
            pose,
            pose_smoother: Smoother::default(),
            joints: joints.collect(),
            features: features.clone(),
            agreed: 1.0,
            contradicted: 0.0,
            exceeded: 0.0,
        }
    }

    /// Takes in a frame's own estimate, if it is of the same body. Returns the openings that it gives.
    fn learn(&mut self, Perceived { estimate, features, .. }: &Perceived) -> Vec<Option<f64>> {
        let mut measured = vec![None; self.joints.len()];
        if estimate.confidence < MIN_WITNESS {
            return measured;
        }
        let (seen, pose) = (Body::of(estimate), estimate.parts[0].pose);
        let turn = pose.rotation.angle_to(&self.pose.rotation);
        let found: Vec<_> =
            seen.0.joints.iter().map(|joint| self.body.find(&seen, joint).filter(|_| turn < MAX_TURN)).collect();
        if !estimate.confident {
            let known = estimate.joints.iter().zip(found).filter_map(|(joint, index)| Some((index?, joint.opening)));
            known.for_each(|(index, opening)| measured[index] = Some(opening));
            return measured;
        }
        if found.iter().all(Option::is_none) {
            self.contradicted += 1.0;
            return measured;
        }
        (self.agreed, self.contradicted) = (self.agreed + 1.0, 0.0);
        self.exceeded = if found.contains(&None) { self.exceeded + 1.0 } else { 0.0 };
        let share = self.agreed.min(MEMORY).recip();
        let shift = (pose.translation.vector - self.pose.translation.vector) / POSE_NOISE.0;
        let twist = (pose.rotation * self.pose.rotation.inverse()).scaled_axis() / POSE_NOISE.1;
        let gain = self.pose_smoother.gain(SVector::from_iterator(shift.iter().chain(&twist).copied()));
        self.pose = self.pose.lerp_slerp(&pose, gain);
        let Estimate { parts, confidence, .. } = &mut self.body.0;
        parts[0].size = parts[0].size.lerp(&seen.0.parts[0].size, share);
        *confidence += (estimate.confidence - *confidence) * share;
        self.features[0].clone_from(&features[0]);
        for ((joint, open), index) in seen.0.joints.iter().zip(&estimate.joints).zip(found) {
            let Some(index) = index else {
                if self.exceeded >= PERSISTENCE && joint.parent == 0 {
                    self.body.adopt(&seen, joint);
                    self.joints.push(JointState::new(open.opening));
                    self.features.push(features[joint.child].clone());
                    measured.push(Some(open.opening));
                }
                continue;
            };
            let state = &mut self.joints[index];
            state.seen += 1.0;
            self.body.blend(index, &seen, joint, state.seen.min(MEMORY).recip());
            if joint.kind == JointKind::Revolute {
                state.sightings.add(joint, &seen.0.parts[joint.child], open.opening);
            }
            self.features[self.body.0.joints[index].child].clone_from(&features[joint.child]);
            measured[index] = Some(open.opening);
        }
        measured
    }

    /// Moves each joint to where the points, and the openings that were `measured`, put it.
    fn follow(&mut self, measured: &[Option<f64>], cloud: &ObjectCloud) -> Estimate<Camera> {
        let mut body = self.body.clone();
        for (joint, state) in body.0.joints.iter_mut().zip(&self.joints) {
            state.sightings.sharpen(joint, &mut body.0.parts[joint.child]);
        }
        let points = probes(cloud);
        let mut fitted: Vec<_> = self.joints.iter().map(|state| state.opening.expected()).collect();
        for (index, joint) in body.0.joints.iter().enumerate().filter(|(_, joint)| joint.kind != JointKind::Screw) {
            fitted[index] = openings::fit(&body.posed(&self.pose, &fitted), index, &points);
            self.joints[index].opening.update(joint.kind, fitted[index], measured[index]);
        }
        body.posed(&self.pose, &self.joints.iter().map(|state| state.opening.value).collect::<Vec<_>>())
    }
}

/// The share of a cloud that lies in or near an estimate's boxes.
pub fn explained(estimate: &Estimate<Camera>, cloud: &ObjectCloud) -> f64 {
    let (points, boxes) = (probes(cloud), estimate.parts.iter().map(|part| part.solid()).collect::<Vec<_>>());
    let inside = points.iter().filter(|point| boxes.iter().any(|solid| solid.distance(point) < EXPLAINED_WITHIN));
    inside.count() as f64 / points.len().max(1) as f64
}

fn probes(cloud: &ObjectCloud) -> Vec<Point3<f64>> {
    cloud.points.iter().step_by(cloud.points.len() / PROBES + 1).map(|point| point.cast()).collect()
}
