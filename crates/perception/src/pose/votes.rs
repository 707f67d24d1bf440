use std::ops::Range;

use akb_objects::JointKind;
use nalgebra::{DVector, Point3, SVector};

use super::{Head, Heads, Input, NetworkConfig};

/// What the network said at each centre of one cloud.
pub struct Votes<'a> {
    pub config: &'a NetworkConfig,
    pub heads: Heads,
    /// Metres in a unit of the votes.
    pub scale: f64,
    /// In metres, in the `Support` frame, like `centers`.
    pub viewpoint: Point3<f64>,
    pub centers: Vec<Point3<f64>>,
    values: &'a [f32],
    /// For each centre, the probability of each label.
    labels: Vec<DVector<f64>>,
}

impl<'a> Votes<'a> {
    pub fn new(config: &'a NetworkConfig, input: &Input, values: &'a [f32]) -> Self {
        let heads = Heads::new(config);
        Self {
            labels: values.chunks(heads.width()).map(|vote| softmax(&vote[heads.channels(Head::Label)])).collect(),
            centers: input.centers.iter().map(|center| (center * input.scale).cast()).collect(),
            scale: input.scale.into(),
            viewpoint: input.viewpoint().cast().into(),
            config,
            heads,
            values,
        }
    }

    /// How surely a centre lies on `part`.
    pub fn on_part(&self, center: usize, part: usize) -> f64 {
        self.labels[center][part + 1]
    }

    pub fn on_object(&self, center: usize) -> f64 {
        1.0 - self.labels[center][0]
    }

    /// The label of the centre nearest to a point; `None` is background.
    pub fn part_near(&self, point: &Point3<f64>) -> Option<usize> {
        let nearest =
            (0..self.centers.len()).min_by_key(|&center| (self.centers[center] - point).norm_squared().to_bits())?;
        self.labels[nearest].imax().checked_sub(1)
    }

    pub fn vector<const N: usize>(&self, center: usize, channels: Range<usize>) -> SVector<f64, N> {
        SVector::from_iterator(self.channels(center, channels).iter().copied().map(f64::from))
    }

    pub fn mean<const N: usize>(&self, head: Head, weight: impl Fn(usize) -> f64) -> SVector<f64, N> {
        self.average(weight, |center| self.vector(center, self.heads.channels(head)))
    }

    pub fn average<T: std::iter::Sum + std::ops::Mul<f64, Output = T>>(
        &self,
        weight: impl Fn(usize) -> f64,
        value: impl Fn(usize) -> T,
    ) -> T {
        let total: f64 = (0..self.centers.len()).map(&weight).sum();
        (0..self.centers.len()).map(|center| value(center) * (weight(center) / total.max(f64::MIN_POSITIVE))).sum()
    }

    /// An index into the configured categories, with its probability; `None` for a rigid object.
    pub fn category(&self) -> Option<(usize, f64)> {
        let (class, probability) = self.likeliest(Head::Category, |center| self.on_object(center));
        Some((class.checked_sub(1)?, probability))
    }

    /// The parts after the base that some centre lies on, with the kinds of their joints.
    pub fn moving_parts(&self) -> Vec<(usize, JointKind)> {
        let is_seen = |part: &usize| self.labels.iter().any(|label| label.imax() == part + 1);
        let kind =
            |part| JointKind::ALL[self.likeliest(Head::JointType, |center| self.on_part(center, part).powi(4)).0];
        (1..self.config.parts)
            .filter(is_seen)
            .map(|part| (part, kind(part)))
            .filter(|(_, kind)| *kind != JointKind::Fixed)
            .collect()
    }

    fn likeliest(&self, head: Head, weight: impl Fn(usize) -> f64) -> (usize, f64) {
        self.average(weight, |center| softmax(self.channels(center, self.heads.channels(head)))).argmax()
    }

    fn channels(&self, center: usize, channels: Range<usize>) -> &[f32] {
        &self.values[center * self.heads.width()..][channels]
    }
}

fn softmax(logits: &[f32]) -> DVector<f64> {
    let logits = DVector::from_iterator(logits.len(), logits.iter().copied().map(f64::from));
    let powers = logits.add_scalar(-logits.max()).map(f64::exp);
    &powers / powers.sum()
}
