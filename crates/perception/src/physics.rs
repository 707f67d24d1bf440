//! The physics module: an MLP from a part's pooled features and size to its mass, inertia and friction.
//!
//! A shape does not show its material, so each comes as a likeliest value between two quantiles.

use std::path::Path;

use akb_learn::{Checkpoint, CheckpointError, Mlp, ParameterBuilder, Parameters};
use akb_objects::{Estimate, PartPhysics, PhysicsEstimate};
use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};
use tch::{Device, Tensor};

use crate::pose::floats;

const FILE_KIND: &str = "physics";
const FILE_VERSION: u32 = 2;
pub const MAX_WIDTH: usize = 4096;
pub const QUANTILES: [f32; 3] = [0.1, 0.5, 0.9];
/// The quantiles of the mass, of the inertia's size and of the friction, and the six values of the inertia's form.
const BRANCHES: [i64; 4] = [3, 3, 3, 6];
/// What follows the pooled features in the input: the part's size, and whether it is the base.
const SIZE_INPUTS: usize = 4;

#[derive(Debug, thiserror::Error)]
#[error(
    "the physics model was trained on the features of another pose model: run `akb train physics --pose` with the one in use"
)]
pub struct ForeignFeatures;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Layout {
    features: usize,
    width: usize,
    /// That of the pose network whose features it reads.
    fingerprint: f32,
}

pub struct PhysicsEstimator {
    pub parameters: Parameters,
    layout: Layout,
    network: Mlp,
    device: Device,
}

// SAFETY: libtorch lets threads read a tensor at the same time, and only a training, on one thread, changes these.
unsafe impl Sync for PhysicsEstimator {}

impl PhysicsEstimator {
    /// An untrained one, for features like `example`.
    pub fn new(example: &[f32], width: usize, seed: u64, device: Device) -> Self {
        let (fingerprint, features) = example.split_last().map_or((0.0, 0), |(last, rest)| (*last, rest.len()));
        Self::with_layout(Layout { features, width, fingerprint }, seed, device)
    }

    fn with_layout(layout: Layout, seed: u64, device: Device) -> Self {
        let (mut builder, width) = (ParameterBuilder::new(seed, device), layout.width as i64);
        let widths = [(layout.features + SIZE_INPUTS) as i64, width, width, width, BRANCHES.iter().sum()];
        Self { network: Mlp::new(&mut builder, "physics", &widths), parameters: builder.finish(), layout, device }
    }

    pub fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, FILE_KIND, FILE_VERSION)?;
        let layout: Layout = checkpoint.get("layout")?;
        if ![layout.features, layout.width].iter().all(|width| (1..=MAX_WIDTH).contains(width)) {
            return Err(checkpoint.unusable(format!("has a layer that is not from 1 to {MAX_WIDTH} wide")));
        }
        let estimator = Self::with_layout(layout, 0, device);
        estimator.parameters.restore(&checkpoint, "")?;
        Ok(estimator)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(FILE_KIND, FILE_VERSION);
        checkpoint.set("layout", &self.layout);
        self.parameters.store(&mut checkpoint, "");
        checkpoint
    }

    /// The likeliest values. `features` are those that the pose estimator gave with `estimate`.
    pub fn estimate<F>(
        &self,
        estimate: &Estimate<F>,
        features: &[Vec<f32>],
    ) -> Result<Vec<PartPhysics>, ForeignFeatures> {
        Ok(self.with_intervals(estimate, features)?.iter().map(|part| part.physics).collect())
    }

    pub fn with_intervals<F>(
        &self,
        estimate: &Estimate<F>,
        features: &[Vec<f32>],
    ) -> Result<Vec<PhysicsEstimate>, ForeignFeatures> {
        let part = |index: usize| {
            let size = estimate.parts[index].size;
            let input = self.input(features.get(index).ok_or(ForeignFeatures)?, &size, index == 0)?;
            Ok(decode(&floats(&tch::no_grad(|| self.forward(&Tensor::from_slice(&input).to(self.device)))), &size))
        };
        (0..estimate.parts.len()).map(part).collect()
    }

    pub fn input(&self, features: &[f32], size: &Vector3<f64>, is_base: bool) -> Result<Vec<f32>, ForeignFeatures> {
        match features.split_last() {
            Some((&fingerprint, pooled))
                if fingerprint == self.layout.fingerprint && pooled.len() == self.layout.features =>
            {
                let size = size.iter().map(|side| (side / 0.1).ln() as f32);
                Ok(pooled.iter().copied().chain(size).chain([f32::from(is_base)]).collect())
            }
            _ => Err(ForeignFeatures),
        }
    }

    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        self.network.forward(inputs)
    }
}

/// A batch's outputs, by branch.
pub fn branches(outputs: &Tensor) -> [Tensor; 4] {
    let mut branches = outputs.split_with_sizes(BRANCHES, 1).into_iter();
    [(); 4].map(|()| branches.next().expect("there are four"))
}

/// What each branch should say of a part of this size. Mass and the inertia's size are per surface area. The inertia's
/// form is the Cholesky factor of the mass's spread within the box, so that every output is a valid body.
pub fn encode(physics: &PartPhysics, size: &Vector3<f64>) -> Option<[f32; 9]> {
    let factor = physics.spread().component_div(&(size * size.transpose() / 12.0)).cholesky()?.unpack();
    let scalars = [physics.mass, physics.inertia_matrix().trace(), physics.friction];
    let [mass, moment, friction] = std::array::from_fn(|n| (scalars[n] / units(size)[n]).ln());
    let [xx, yy, zz] = factor.diagonal().map(f64::ln).into();
    Some([mass, moment, friction, xx, yy, zz, factor.m21, factor.m31, factor.m32].map(|value| value as f32))
}

fn decode(output: &[f32], size: &Vector3<f64>) -> PhysicsEstimate {
    let [mass, moment, friction] = std::array::from_fn(|n| {
        let mut quantiles: [f64; 3] =
            std::array::from_fn(|rank| f64::from(output[3 * n + rank]).exp() * units(size)[n]);
        quantiles.sort_by(f64::total_cmp);
        quantiles
    });
    let [xx, yy, zz, yx, zx, zy] = std::array::from_fn(|n| f64::from(output[9 + n]));
    let factor = Matrix3::new(xx.exp(), 0.0, 0.0, yx, yy.exp(), 0.0, zx, zy, zz.exp());
    let spread = (factor * factor.transpose()).component_mul(&(size * size.transpose() / 12.0));
    let physics = PartPhysics::from_spread(mass[1], &spread, friction[1]);
    let own_moment = physics.inertia_matrix().trace();
    PhysicsEstimate {
        physics,
        mass_interval: Some([mass[0], mass[2]]),
        inertia_interval: Some([moment[0].min(own_moment), moment[2].max(own_moment)]),
        friction_interval: [friction[0], friction[2]],
    }
}

/// Typical of the mass, the sum of the moments of inertia and the friction.
fn units(size: &Vector3<f64>) -> [f64; 3] {
    [area(size), area(size) * size.norm_squared() / 6.0, 0.5]
}

fn area(size: &Vector3<f64>) -> f64 {
    2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
}

#[cfg(test)]
mod tests {
    use akb_objects::{Family, generate};
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_output_can_say_any_generated_parts_physics() {
        for part in Family::ALL.into_iter().flat_map(|family| generate(family, 1, &family.variety()).parts) {
            let target = encode(&part.physics, &part.bounds.size()).unwrap();
            let quantiles = target[..3].iter().flat_map(|middle| [middle - 1.0, *middle, middle + 1.0]);
            let estimate =
                decode(&quantiles.chain(target[3..].iter().copied()).collect::<Vec<_>>(), &part.bounds.size());
            let (decoded, [low, high]) = (estimate.physics, estimate.inertia_interval.unwrap());
            assert!(((low * high).sqrt() / decoded.inertia_matrix().trace() - 1.0).abs() < 1e-5);
            assert!(
                (decoded.mass / part.physics.mass - 1.0).abs() < 1e-5
                    && (decoded.friction - part.physics.friction).abs() < 1e-5
            );
            assert!(
                (decoded.inertia_matrix() - part.physics.inertia_matrix()).norm()
                    < 1e-5 * decoded.inertia_matrix().norm()
            );
        }
    }

    #[test]
    fn any_output_is_a_possible_body_within_its_intervals() {
        let mut random = akb_geometry::seeded(0, 0);
        for _ in 0..500 {
            let output: [f32; 15] = std::array::from_fn(|_| random.random_range(-3.0..3.0));
            let estimate = decode(&output, &Vector3::from_fn(|_, _| random.random_range(0.002..0.5)));
            let PartPhysics { mass, friction, .. } = estimate.physics;
            let moments = estimate.physics.inertia_matrix().symmetric_eigenvalues();
            assert!(moments.min() > 0.0 && 2.0 * moments.max() <= moments.sum() * (1.0 + 1e-9));
            let intervals =
                [estimate.mass_interval.unwrap(), estimate.inertia_interval.unwrap(), estimate.friction_interval];
            for ([low, high], value) in
                intervals.into_iter().zip([mass, estimate.physics.inertia_matrix().trace(), friction])
            {
                assert!(0.0 < low && low <= value && value <= high);
            }
        }
    }

    #[test]
    fn features_of_another_pose_network_are_refused() {
        let (estimator, size) = (PhysicsEstimator::new(&[0.1, 0.2, 77.0], 8, 0, Device::Cpu), Vector3::repeat(0.1));
        assert!(estimator.input(&[0.3, 0.4, 77.0], &size, true).is_ok());
        assert!(
            estimator.input(&[0.3, 0.4, 78.0], &size, true).is_err()
                && estimator.input(&[0.4, 77.0], &size, true).is_err()
        );
    }
}
