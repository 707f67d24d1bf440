use std::path::Path;

use akb_geometry::{Camera, Cloud, Support};
use akb_learn::CheckpointError;
use akb_objects::Estimate;
use akb_vision::ObjectCloud;
use nalgebra::{DMatrixView, DVector};
use tch::{Device, Kind, Tensor};

use super::{Input, PoseNetwork, Votes, rigid, solve};

/// A point further than this from every part's box, in metres, is shown as background.
const LABEL_REACH: f64 = 0.02;

/// What was made of one cloud.
#[derive(Clone, Debug, PartialEq)]
pub struct Perceived {
    /// The index of that cloud.
    pub cloud: usize,
    pub estimate: Estimate<Camera>,
    /// The part of each of the cloud's points; `None` is background.
    pub labels: Vec<Option<u8>>,
    /// For each part, what the physics network reads: the network's pooled features, then its fingerprint.
    pub features: Vec<Vec<f32>>,
}

pub struct PoseEstimator {
    network: PoseNetwork,
    fingerprint: f32,
}

impl PoseEstimator {
    pub fn load(path: &Path) -> Result<Self, CheckpointError> {
        Ok(Self::new(PoseNetwork::load(path, Device::Cpu)?))
    }

    pub fn new(network: PoseNetwork) -> Self {
        let hash = floats(&network.parameters.flat())
            .iter()
            .fold(0u32, |hash, weight| hash.wrapping_mul(31).wrapping_add(weight.to_bits()));
        // 24 bits, which a float holds exactly.
        Self { fingerprint: (hash >> 8) as f32, network }
    }

    /// The most confident come first. Clouds that are nearly empty give nothing.
    pub fn estimate(&self, clouds: &[ObjectCloud]) -> Vec<Perceived> {
        let config = &self.network.config;
        let (indices, inputs): (Vec<_>, Vec<_>) =
            clouds.iter().enumerate().filter_map(|(index, cloud)| Some((index, Input::new(cloud, config)?))).unzip();
        if inputs.is_empty() {
            return Vec::new();
        }
        let output = tch::no_grad(|| self.network.forward(&inputs, Kind::Float));
        let perceive = |(row, (index, input)): (i64, (usize, &Input))| {
            let (values, features) = (floats(&output.votes.get(row)), floats(&output.features.get(row)));
            let (votes, cloud) =
                (Votes::new(config, input, &values), clouds[index].points.transformed(&input.to_support));
            let estimate = solve(&votes, &cloud).unwrap_or_else(|| rigid::enclose(&cloud, &votes.centers));
            Perceived {
                cloud: index,
                labels: labels(&estimate, &cloud),
                features: self.pool(&estimate, &votes, &features),
                estimate: estimate.transformed(&input.to_support.inverse()),
            }
        };
        let mut perceived: Vec<_> = (0..).zip(indices.into_iter().zip(&inputs)).map(perceive).collect();
        perceived.sort_by(|a, b| b.estimate.confidence.total_cmp(&a.estimate.confidence));
        perceived
    }

    /// The mean features of the centres on each part.
    fn pool(&self, estimate: &Estimate<Support>, votes: &Votes, features: &[f32]) -> Vec<Vec<f32>> {
        let by_center = DMatrixView::from_slice(features, self.network.config.vote_width, votes.centers.len());
        let labels = std::iter::once(0).chain(votes.moving_parts().into_iter().map(|(label, _)| label));
        let pooled = |label| {
            let weights = DVector::from_fn(votes.centers.len(), |center, _| votes.on_part(center, label) as f32 + 1e-6);
            (by_center * &weights / weights.sum()).iter().copied().chain([self.fingerprint]).collect()
        };
        labels.take(estimate.parts.len()).map(pooled).collect()
    }
}

/// Each point goes to the part whose box has the nearest surface. An open drawer lies partly within its base's box.
fn labels(estimate: &Estimate<Support>, cloud: &Cloud<Support>) -> Vec<Option<u8>> {
    let solids: Vec<_> = estimate.parts.iter().map(|part| part.solid()).collect();
    let label = |point: &nalgebra::Point3<f32>| {
        let near = (0..)
            .zip(&solids)
            .map(|(part, solid)| (part, solid.distance(&point.cast())))
            .filter(|(_, distance)| *distance < LABEL_REACH);
        near.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map(|(part, _)| part)
    };
    cloud.iter().map(label).collect()
}

pub(crate) fn floats(tensor: &Tensor) -> Vec<f32> {
    Vec::try_from(tensor.flatten(0, -1)).expect("a flat tensor converts to floats")
}
