//! From an estimate and the frame's points to a closed shape for each part.

use std::path::Path;

use akb_geometry::{Camera, Solid, seeded};
use akb_learn::CheckpointError;
use akb_objects::modelling::Lattice;
use akb_objects::{Estimate, JointEstimate, JointKind};
use akb_vision::ObjectCloud;
use nalgebra::Point3;
use tch::{Device, Kind, Tensor};

use super::places::distance_of;
use super::{Correction, PartView, Places, ShapeNetwork, corrected, points_near};
use crate::pose::floats;

/// The decoder is asked about this many places at a time, whose features fit into the cache.
const PLACES_AT_ONCE: usize = 1024;
/// A drawer's channel leaves this much of its case's other sides, in metres.
const THINNEST_WALL: f64 = 0.0025;
/// A part's code is the mean over so many draws of its points.
const LOOKS: u64 = 4;

pub struct ShapeEstimator {
    network: ShapeNetwork,
}

pub struct Reconstruction {
    /// With the boxes and joints that the shapes belong to, which lie a little apart from the pose module's.
    pub estimate: Estimate<Camera>,
    /// Each part's signed distances, in the frame of its box.
    pub shapes: Vec<Lattice>,
    /// The measured points that it was made from.
    pub points: Vec<Point3<f32>>,
}

impl ShapeEstimator {
    pub fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        Ok(Self { network: ShapeNetwork::load(path, device)? })
    }

    pub fn trained_on(&self) -> &[String] {
        &self.network.trained_on
    }

    /// `clouds` are all that the frame gave.
    pub fn reconstruct(&self, estimate: &Estimate<Camera>, clouds: &[ObjectCloud]) -> Reconstruction {
        let _no_gradients = tch::no_grad_guard();
        let points = points_near(estimate, clouds.iter().flat_map(|cloud| cloud.points.iter().copied()));
        let parts = 0..estimate.parts.len();
        let codes_from = |look: u64| {
            // Fixed seeds: the same frame always gives the same shapes.
            let view = |index| PartView::new(estimate, index, &points, &self.network.config, &mut seeded(0, look));
            self.network.encode(&parts.clone().map(view).collect::<Vec<_>>(), Kind::Float, None)
        };
        let codes = (0..LOOKS).map(codes_from).sum::<Tensor>() / LOOKS as f64;
        let corrections = self.network.corrections(&codes);
        let decode = |(part, row)| Correction::decode(&floats(&corrections.get(row)), part);
        let result = corrected(estimate, &estimate.parts.iter().zip(0..).map(decode).collect::<Vec<_>>());
        let shape = |index: usize| {
            let (part, code) = (&result.parts[index], codes.narrow(0, index as i64, 1));
            let places = Places::new(estimate, index, part);
            let channels = channels(&result, index);
            Lattice::around_box(&part.size, |nodes| {
                let hollowed = |(distance, node): (f32, _)| {
                    channels.iter().map(|channel| -channel.distance(node) as f32).fold(distance, f32::max)
                };
                self.distances(&code, &places, nodes).into_iter().zip(nodes).map(hollowed).collect()
            })
        };
        Reconstruction { shapes: parts.map(shape).collect(), estimate: result, points }
    }

    fn distances(&self, code: &Tensor, places: &Places, nodes: &[Point3<f64>]) -> Vec<f32> {
        let answer = |nodes: &[Point3<f64>]| {
            let mut values = Vec::new();
            nodes.iter().for_each(|node| places.describe(node, &mut values));
            floats(&self.network.decode(code, &values))
        };
        nodes.chunks(PLACES_AT_ONCE).flat_map(answer).map(distance_of).collect()
    }
}

/// Where a part must be hollow for others to slide out of it, in the frame of its box.
fn channels(estimate: &Estimate<Camera>, index: usize) -> Vec<Solid> {
    let (to_part, inner) = (estimate.parts[index].pose.inverse(), estimate.parts[index].size / 2.0);
    let inner = inner.add_scalar(-THINNEST_WALL);
    let channel = |joint: &JointEstimate| {
        let closed = estimate.parts[joint.child].solid().moved(&(to_part * joint.motion(-joint.opening))).bounds();
        let (mut min, mut max, way) =
            (closed.min.coords.sup(&-inner), closed.max.coords.inf(&inner), to_part * joint.axis);
        let has_room = min < max;
        let axis = way.iamax();
        if way[axis] > 0.0 {
            max[axis] += 1.0
        } else {
            min[axis] -= 1.0
        }
        has_room.then(|| Solid::between(min, max))
    };
    let slides = estimate.joints.iter().filter(|joint| joint.parent == index && joint.kind == JointKind::Prismatic);
    slides.filter_map(channel).collect()
}
