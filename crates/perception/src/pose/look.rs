//! One pass of the network and the solver, which takes each cloud for one object.

use akb_geometry::Camera;
use akb_objects::Estimate;
use akb_vision::ObjectCloud;
use nalgebra::{DMatrixView, DVector, Point3};
use tch::{Kind, Tensor};

use super::segments::Segment;
use super::{Head, Input, PoseNetwork, Votes, rigid, solve};

/// A point further than this from every part's box, in metres, is shown as background.
const LABEL_REACH: f64 = 0.02;

/// What was made of one object.
#[derive(Clone, Debug, PartialEq)]
pub struct Perceived {
    /// Its own points, without those of a neighbour that touches it.
    pub cloud: ObjectCloud,
    pub estimate: Estimate<Camera>,
    /// For each part, what the physics network reads: the network's pooled features, then its fingerprint.
    pub features: Vec<Vec<f32>>,
}

/// With what its voters say of the cloud's make-up.
pub struct Look {
    pub found: Perceived,
    pub input: Input,
    /// For each voter. A rigid object has no background.
    pub is_background: Vec<bool>,
    /// For each voter, the probability of `Head::Stray`.
    pub strays: Vec<f64>,
}

impl Perceived {
    /// For each of the cloud's points, the part whose box has the nearest surface, since an open drawer lies partly within
    /// its base's box. `None` is background.
    pub fn labels(&self) -> Vec<Option<u8>> {
        let solids: Vec<_> = self.estimate.parts.iter().map(|part| part.solid()).collect();
        let label = |point: &Point3<f32>| {
            let distances = (0..).zip(&solids).map(|(part, solid)| (part, solid.distance(&point.cast())));
            let near = distances.filter(|(_, distance)| *distance < LABEL_REACH);
            near.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map(|(part, _)| part)
        };
        self.cloud.points.iter().map(label).collect()
    }
}

impl Look {
    /// Clouds that are nearly empty give nothing.
    pub fn at(clouds: Vec<ObjectCloud>, network: &PoseNetwork, fingerprint: f32) -> Vec<Self> {
        let (inputs, clouds): (Vec<_>, Vec<_>) =
            clouds.into_iter().filter_map(|cloud| Some((Input::new(&cloud, &network.config)?, cloud))).unzip();
        if inputs.is_empty() {
            return Vec::new();
        }
        let output = tch::no_grad(|| network.forward(&inputs, Kind::Float, None));
        let look = |(row, (cloud, input)): (i64, (ObjectCloud, Input))| {
            let (values, features) = (floats(&output.votes.get(row)), floats(&output.features.get(row)));
            let votes = Votes::new(&network.config, &input, &values);
            let (points, voters) = (cloud.points.transformed(&input.to_support), 0..votes.centers.len());
            let everything = || vec![Segment { depth: 0, weights: vec![1.0; voters.len()] }];
            let (estimate, segments) =
                solve(&votes, &points).unwrap_or_else(|| (rigid::enclose(&points), everything()));
            let is_background = |voter| !estimate.joints.is_empty() && votes.depth(voter).is_none();
            let features = segments.iter().map(|segment| pool(segment, &features).chain([fingerprint]).collect());
            Self {
                is_background: voters.clone().map(is_background).collect(),
                strays: voters.map(|voter| votes.probability(voter, Head::Stray)).collect(),
                found: Perceived {
                    cloud,
                    estimate: estimate.transformed(&input.to_support.inverse()),
                    features: features.collect(),
                },
                input,
            }
        };
        (0..).zip(clouds.into_iter().zip(inputs)).map(look).collect()
    }

    pub fn confidence(&self) -> f64 {
        self.found.estimate.confidence
    }

    /// Of all voters.
    pub fn share(&self, is_chosen: impl Fn(usize) -> bool) -> f64 {
        (0..self.strays.len()).filter(|&voter| is_chosen(voter)).count() as f64 / self.strays.len() as f64
    }
}

/// The mean features of the voters on a part.
fn pool(Segment { weights, .. }: &Segment, features: &[f32]) -> impl Iterator<Item = f32> + use<> {
    let by_voter = DMatrixView::from_slice(features, features.len() / weights.len(), weights.len());
    let weights = DVector::from_iterator(weights.len(), weights.iter().map(|&weight| weight as f32 + 1e-6));
    Vec::from((by_voter * &weights / weights.sum()).data).into_iter()
}

pub(crate) fn floats(tensor: &Tensor) -> Vec<f32> {
    Vec::try_from(tensor.flatten(0, -1)).expect("a flat tensor converts to floats")
}
