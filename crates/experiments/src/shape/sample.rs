//! One estimated object, with what the shape network should say about it.

use akb_geometry::{Bounds, Camera, Random, Solid};
use akb_objects::{Estimate, JointEstimate, PartEstimate};
use akb_perception::shape::points_near;
use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::Body;
use crate::observation::{Observation, Pairing};
use crate::scenes::symmetry;

/// For each part: how many places are labelled about its surface, about its box's faces, and anywhere.
const PLACES: [usize; 3] = [520, 110, 200];
/// The standard deviations of their distances from a surface, and how far from the box any may lie, in metres.
const DEVIATIONS: [f64; 3] = [0.001, 0.0025, 0.007];
const MARGIN: f64 = 0.045;
/// A part that is turned further than this from the truth, in radians, is past correcting.
const MAX_TURN: f64 = 0.35;

#[derive(Clone)]
pub struct Sample {
    pub estimate: Estimate<Camera>,
    pub points: Vec<Point3<f32>>,
    /// The same parts and joints, as they truly are.
    pub wanted: Estimate<Camera>,
    /// For each part, places in the frame of its true box, with their signed distances.
    pub labels: Vec<Vec<(Point3<f32>, f32)>>,
}

impl Sample {
    /// `None` if the estimate is too wrong to be corrected.
    pub fn new(observation: &Observation, random: &mut Random) -> Option<Self> {
        let (estimate, pairing) = (&observation.perceived.estimate, observation.pairing()?);
        let (mut wanted, mut labels) = (estimate.clone(), Vec::new());
        for (index, part) in wanted.parts.iter_mut().enumerate() {
            let held = observation.parts_in(&pairing, index);
            let solids: Vec<_> = held.flat_map(|(part, motion)| part.solids().map(|one| one.moved(motion))).collect();
            *part = match pairing.truth.joints.is_empty() {
                true => rigid_box(part, &pairing.truth.parts[0], &solids),
                false => true_box(part, &pairing, index),
            };
            if part.pose.rotation.angle_to(&estimate.parts[index].pose.rotation) > MAX_TURN {
                return None;
            }
            labels.push(label(&Body::new(solids.iter().map(|solid| solid.moved(&part.pose.inverse()))), part, random));
        }
        for joint in &mut wanted.joints {
            let own = pairing.truth.joint_of(pairing.held[joint.child][0])?;
            if !pairing.truth.is_round(own) {
                let JointEstimate { axis, point, opening, .. } = *own;
                *joint =
                    (axis.angle(&joint.axis) < MAX_TURN).then_some(JointEstimate { axis, point, opening, ..*joint })?;
            }
        }
        let points = points_near(estimate, observation.clouds.iter().flat_map(|cloud| cloud.points.iter().copied()));
        Some(Self { estimate: estimate.clone(), points, wanted, labels })
    }

    /// With the camera's x and the parts' y reversed.
    pub fn mirror(&mut self) {
        symmetry::mirror(&mut self.estimate);
        symmetry::mirror(&mut self.wanted);
        self.points.iter_mut().for_each(|point| point.x = -point.x);
        self.labels.iter_mut().flatten().for_each(|(place, _)| place.y = -place.y);
    }

    /// Moves the estimate's faces a little, so that a scene that is used again is not quite the same.
    pub fn shake(&mut self, random: &mut Random) {
        for part in &mut self.estimate.parts {
            let reach = part.size.map(|side| (0.002 * random.random::<f64>()).min(0.2 * side));
            let [low, high] = [(); 2].map(|()| reach.map(|reach| reach * random.random_range(-1.0..1.0)));
            (part.pose, part.size) = (part.pose * Translation3::from((low + high) / 2.0), part.size + high - low);
        }
    }
}

/// Around all the true parts that `found` holds, with the axes that are nearest to its own.
fn true_box(found: &PartEstimate, Pairing { truth, held }: &Pairing, index: usize) -> PartEstimate {
    let relabelled = |&part: &usize| {
        let mut part = truth.parts[part].clone();
        part.relabel_axes(&found.pose.rotation);
        part
    };
    let parts: Vec<_> = held[index].iter().map(relabelled).collect();
    let is_round = truth.joint_of(held[index][0]).map_or(symmetry::has_no_front(truth), |joint| truth.is_round(joint));
    let axes = if is_round { found.pose.rotation } else { parts[0].pose.rotation };
    let bounds = parts.iter().map(|part| {
        let center = axes.inverse() * part.pose.translation.vector;
        Bounds::new(center - part.size / 2.0, center + part.size / 2.0)
    });
    boxed(found, &axes, &Bounds::enclosing(bounds))
}

/// Along the true axes or, for something round, along the estimated ones.
fn rigid_box(found: &PartEstimate, truth: &PartEstimate, solids: &[Solid]) -> PartEstimate {
    let mut truth = truth.clone();
    truth.relabel_axes(&found.pose.rotation);
    let [own, true_one] = [found.pose.rotation, truth.pose.rotation].map(|axes| {
        let unturn = Isometry3::from_parts(Translation3::identity(), axes.inverse());
        boxed(found, &axes, &Bounds::enclosing(solids.iter().map(|solid| solid.moved(&unturn).bounds())))
    });
    if own.size.product() < 1.03 * true_one.size.product() { own } else { true_one }
}

fn boxed(found: &PartEstimate, axes: &UnitQuaternion<f64>, bounds: &Bounds) -> PartEstimate {
    PartEstimate { name: found.name.clone(), pose: axes * Translation3::from(bounds.center()), size: bounds.size() }
}

fn label(body: &Body, part: &PartEstimate, random: &mut Random) -> Vec<(Point3<f32>, f32)> {
    let half = part.size / 2.0;
    // What sticks out of the box is small, and would hardly be met otherwise.
    let mut near = body.surface(3 * PLACES[0], random);
    near.retain(|(at, _)| random.random_bool(if (at.coords.abs() - half).max() > 0.002 { 1.0 } else { 0.35 }));
    near.extend(Solid::between(-half, half).mesh().sample_with_normals(PLACES[1], random));
    let off_surface = |(index, (at, _)): (usize, (Point3<f64>, _))| {
        at + Vector3::from_fn(|_, _| DEVIATIONS[index % 3] * random.sample::<f64, _>(StandardNormal))
    };
    let mut places: Vec<_> = near.into_iter().enumerate().map(off_surface).collect();
    for index in 0..PLACES[2] {
        let reach = half.add_scalar(if index % 2 == 0 { MARGIN } else { 0.0 });
        places.push(reach.map(|reach| reach * random.random_range(-1.0..1.0)).into());
    }
    places.iter().map(|place| (place.cast(), body.distance(place) as f32)).collect()
}
