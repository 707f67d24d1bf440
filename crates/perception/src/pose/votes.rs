use std::ops::Range;

use akb_objects::JointKind;
use nalgebra::{DVector, Point3, SVector};

use super::{Category, Head, Heads, Input, NetworkConfig};

/// Below this an object is rigid. Up to far above it, its joints are only offered as doubtful.
const MIN_JOINT_PROBABILITY: f64 = 0.35;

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
            viewpoint: input.viewpoint.cast(),
            config,
            heads,
            values,
        }
    }

    /// How surely a centre lies on a part that is `depth` joints from the base.
    pub fn at_depth(&self, center: usize, depth: usize) -> f64 {
        self.labels[center][depth + 1]
    }

    pub fn on_object(&self, center: usize) -> f64 {
        1.0 - self.labels[center][0]
    }

    /// The likeliest; `None` is the background.
    pub fn depth(&self, center: usize) -> Option<usize> {
        self.labels[center].imax().checked_sub(1).filter(|_| self.on_object(center) > 0.5)
    }

    pub fn nearest(&self, point: &Point3<f64>) -> usize {
        (0..self.centers.len())
            .min_by_key(|&center| (self.centers[center] - point).norm_squared().to_bits())
            .unwrap_or(0)
    }

    pub fn of<const N: usize>(&self, center: usize, head: Head) -> SVector<f64, N> {
        self.vector(center, self.heads.channels(head))
    }

    /// Of a head that gives log-odds.
    pub fn probability(&self, center: usize, head: Head) -> f64 {
        1.0 / (1.0 + (-self.of::<1>(center, head).x).exp())
    }

    pub fn vector<const N: usize>(&self, center: usize, channels: Range<usize>) -> SVector<f64, N> {
        SVector::from_iterator(self.channels(center, channels).iter().copied().map(f64::from))
    }

    pub fn mean<const N: usize>(&self, head: Head, weight: impl Fn(usize) -> f64) -> SVector<f64, N> {
        self.average(weight, |center| self.of(center, head))
    }

    pub fn average<T: std::iter::Sum + std::ops::Mul<f64, Output = T>>(
        &self,
        weight: impl Fn(usize) -> f64,
        value: impl Fn(usize) -> T,
    ) -> T {
        let total: f64 = (0..self.centers.len()).map(&weight).sum();
        (0..self.centers.len()).map(|center| value(center) * (weight(center) / total.max(f64::MIN_POSITIVE))).sum()
    }

    /// The likeliest category, and the probability that it is any at all; `None` for a rigid object.
    pub fn category(&self) -> Option<(&'a Category, f64)> {
        let classes = self.classes(Head::Category, |_| 1.0);
        Some((&self.config.categories[classes.rows_range(1..).imax()], 1.0 - classes[0]))
            .filter(|(_, probability)| *probability > MIN_JOINT_PROBABILITY)
    }

    /// The likeliest kind of joint that moves, and its probability.
    pub fn joint_kind(&self, weight: impl Fn(usize) -> f64) -> (JointKind, f64) {
        let classes = self.classes(Head::JointType, weight);
        let (class, probability) = classes.rows_range(1..).argmax();
        (JointKind::ALL[class + 1], probability / (1.0 - classes[0]).max(1e-9))
    }

    fn classes(&self, head: Head, weight: impl Fn(usize) -> f64) -> DVector<f64> {
        self.average(weight, |center| softmax(self.channels(center, self.heads.channels(head))))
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
