use std::path::Path;

use akb_geometry::{Camera, Cloud};
use akb_learn::CheckpointError;
use akb_objects::Estimate;
use akb_vision::ObjectCloud;
use nalgebra::{DMatrixView, DVector};
use tch::{Device, Kind, Tensor};

use super::segments::Segment;
use super::{Input, PoseNetwork, Votes, rigid, solve};

/// A point further than this from every part's box, in metres, is shown as background.
const LABEL_REACH: f64 = 0.02;
/// With this share of its voters on the background, a cloud is taken apart and looked at again.
const SHARED_CLOUD: f64 = 0.12;
const MIN_FAINT_CONFIDENCE: f64 = 0.15;
const MAX_PIECES: usize = 4;
/// The confidence that a piece must gain over the whole, for the cloud to be left in pieces.
const BETTER_APART: f64 = 0.1;

/// What was made of one object.
#[derive(Clone, Debug, PartialEq)]
pub struct Perceived {
    /// Its own points, without those of a neighbour that touches it.
    pub cloud: ObjectCloud,
    pub estimate: Estimate<Camera>,
    /// The part of each of the cloud's points; `None` is background.
    pub labels: Vec<Option<u8>>,
    /// For each part, what the physics network reads: the network's pooled features, then its fingerprint.
    pub features: Vec<Vec<f32>>,
}

/// If much of a cloud is something else, an object comes with which points those are.
type Look = (Perceived, Option<Vec<bool>>);

pub struct PoseEstimator {
    network: PoseNetwork,
    fingerprint: f32,
}

impl PoseEstimator {
    pub fn load(path: &Path) -> Result<Self, CheckpointError> {
        Ok(Self::new(PoseNetwork::load(path, Device::Cpu)?))
    }

    pub fn new(network: PoseNetwork) -> Self {
        Self { fingerprint: network.fingerprint(), network }
    }

    pub fn trained_on(&self) -> &[String] {
        &self.network.trained_on
    }

    /// The most confident come first. Clouds that are nearly empty give nothing, and faint ones only a likely joint.
    pub fn estimate(&self, clouds: &[ObjectCloud]) -> Vec<Perceived> {
        let mut perceived: Vec<_> = self.look(clouds).into_iter().flat_map(|first| self.take_apart(first)).collect();
        perceived.retain(|one| one.estimate.confidence >= MIN_FAINT_CONFIDENCE || !one.cloud.is_faint);
        perceived.sort_by(|a, b| b.estimate.confidence.total_cmp(&a.estimate.confidence));
        perceived
    }

    /// The objects in a cloud, which may hold several: by what the network calls background, or else by narrow gaps.
    fn take_apart(&self, (first, background): Look) -> Vec<Perceived> {
        let firsts = |clouds: &[ObjectCloud]| self.look(clouds).into_iter().map(|(found, _)| found).collect::<Vec<_>>();
        let mut found = vec![first];
        if let Some(background) = background {
            let first = found.remove(0);
            let side = |side| {
                first.cloud.points.iter().zip(&background).filter(move |(_, is_background)| **is_background == side)
            };
            let [own, rest] =
                [false, true].map(|which| first.cloud.with(side(which).map(|(point, _)| *point).collect()));
            let labels = labels(&first.estimate, &own.points);
            let again = firsts(std::slice::from_ref(&own))
                .pop()
                .filter(|again| again.estimate.confidence > first.estimate.confidence);
            found.push(Perceived {
                cloud: ObjectCloud { is_faint: first.cloud.is_faint, ..own },
                ..again.unwrap_or(Perceived { labels, ..first.clone() })
            });
            found.extend(firsts(&[rest]));
        }
        let by_gaps = |whole: Perceived| {
            let mut pieces = if whole.estimate.confident { Vec::new() } else { whole.cloud.pieces() };
            pieces.truncate(MAX_PIECES);
            let pieces = if pieces.len() > 1 { firsts(&pieces) } else { Vec::new() };
            let is_better =
                pieces.iter().any(|piece| piece.estimate.confidence > whole.estimate.confidence + BETTER_APART);
            if is_better { pieces } else { vec![whole] }
        };
        found.into_iter().flat_map(by_gaps).collect()
    }

    /// One object in each cloud.
    fn look(&self, clouds: &[ObjectCloud]) -> Vec<Look> {
        let config = &self.network.config;
        let (clouds, inputs): (Vec<_>, Vec<_>) =
            clouds.iter().filter_map(|cloud| Some((cloud, Input::new(cloud, config)?))).unzip();
        if inputs.is_empty() {
            return Vec::new();
        }
        let output = tch::no_grad(|| self.network.forward(&inputs, Kind::Float, false));
        let perceive = |(row, (cloud, input)): (i64, (&ObjectCloud, &Input))| {
            let (values, features) = (floats(&output.votes.get(row)), floats(&output.features.get(row)));
            let (votes, points) = (Votes::new(config, input, &values), cloud.points.transformed(&input.to_support));
            let everything = || vec![Segment { depth: 0, weights: vec![1.0; votes.centers.len()] }];
            let (estimate, segments) =
                solve(&votes, &points).unwrap_or_else(|| (rigid::enclose(&points), everything()));
            let foreign = (0..votes.centers.len()).filter(|&center| votes.depth(center).is_none()).count();
            let is_shared = !estimate.joints.is_empty() && foreign as f64 > SHARED_CLOUD * votes.centers.len() as f64;
            let background = is_shared
                .then(|| points.iter().map(|point| votes.depth(votes.nearest(&point.cast())).is_none()).collect());
            let (labels, features) =
                (labels(&estimate, &points), segments.iter().map(|segment| self.pool(segment, &features)).collect());
            (
                Perceived {
                    cloud: cloud.clone(),
                    labels,
                    features,
                    estimate: estimate.transformed(&input.to_support.inverse()),
                },
                background,
            )
        };
        (0..).zip(clouds.into_iter().zip(&inputs)).map(perceive).collect()
    }

    /// The mean features of the voters on a part.
    fn pool(&self, Segment { weights, .. }: &Segment, features: &[f32]) -> Vec<f32> {
        let by_voter = DMatrixView::from_slice(features, features.len() / weights.len(), weights.len());
        let weights = DVector::from_iterator(weights.len(), weights.iter().map(|&weight| weight as f32 + 1e-6));
        (by_voter * &weights / weights.sum()).iter().copied().chain([self.fingerprint]).collect()
    }
}

/// Each point goes to the part whose box has the nearest surface. An open drawer lies partly within its base's box.
pub(crate) fn labels<F>(estimate: &Estimate<F>, cloud: &Cloud<F>) -> Vec<Option<u8>> {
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
