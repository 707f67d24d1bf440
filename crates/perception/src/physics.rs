//! The physics module: an MLP from a part's pooled features and size to its mass, inertia and friction.

use std::path::Path;

use akb_learn::{Checkpoint, CheckpointError, Mlp, ParameterBuilder, Parameters};
use akb_objects::{Estimate, PartPhysics};
use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};
use tch::{Device, Tensor};

use crate::pose::floats;

const FILE_KIND: &str = "physics";
const FILE_VERSION: u32 = 1;
pub const MAX_WIDTH: usize = 4096;
/// The widths of the branches for mass, inertia and friction.
pub const BRANCHES: [i64; 3] = [1, 6, 1];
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
}

impl PhysicsEstimator {
    /// An untrained one, for features like `example`.
    pub fn new(example: &[f32], width: usize, seed: u64, device: Device) -> Self {
        let (fingerprint, features) = example.split_last().map_or((0.0, 0), |(last, rest)| (*last, rest.len()));
        Self::with_layout(Layout { features, width, fingerprint }, seed, device)
    }

    fn with_layout(layout: Layout, seed: u64, device: Device) -> Self {
        let (mut builder, width) = (ParameterBuilder::new(seed, device), layout.width as i64);
        let widths = [(layout.features + SIZE_INPUTS) as i64, width, width, width, BRANCHES.iter().sum()];
        Self { network: Mlp::new(&mut builder, "physics", &widths), parameters: builder.finish(), layout }
    }

    pub fn load(path: &Path) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, FILE_KIND, FILE_VERSION)?;
        let layout: Layout = checkpoint.get("layout")?;
        if ![layout.features, layout.width].iter().all(|width| (1..=MAX_WIDTH).contains(width)) {
            return Err(checkpoint.unusable(format!("has a layer that is not from 1 to {MAX_WIDTH} wide")));
        }
        let estimator = Self::with_layout(layout, 0, Device::Cpu);
        estimator.parameters.restore(&checkpoint, "")?;
        Ok(estimator)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(FILE_KIND, FILE_VERSION);
        checkpoint.set("layout", &self.layout);
        self.parameters.store(&mut checkpoint, "");
        checkpoint
    }

    /// `features` are those that the pose estimator gave with `estimate`.
    pub fn estimate<F>(
        &self,
        estimate: &Estimate<F>,
        features: &[Vec<f32>],
    ) -> Result<Vec<PartPhysics>, ForeignFeatures> {
        let part = |index: usize| {
            let size = estimate.parts[index].size;
            let input = self.input(features.get(index).ok_or(ForeignFeatures)?, &size, index == 0)?;
            Ok(decode(&floats(&tch::no_grad(|| self.forward(&Tensor::from_slice(&input)))), &size))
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

/// The output that stands for `physics`, for a part of this size. Mass is per surface area, and inertia is the
/// Cholesky factor of the mass's spread within the box, so that every output is a valid body.
pub fn encode(physics: &PartPhysics, size: &Vector3<f64>) -> Option<[f32; 8]> {
    let factor = physics.spread().component_div(&(size * size.transpose() / 12.0)).cholesky()?.unpack();
    let (mass, diagonal) = (physics.mass / area(size), factor.diagonal().map(f64::ln));
    Some(
        [
            mass.ln(),
            diagonal.x,
            diagonal.y,
            diagonal.z,
            factor.m21,
            factor.m31,
            factor.m32,
            (physics.friction / 0.5).ln(),
        ]
        .map(|value| value as f32),
    )
}

fn decode(output: &[f32], size: &Vector3<f64>) -> PartPhysics {
    let [mass, xx, yy, zz, yx, zx, zy, friction] = std::array::from_fn(|n| f64::from(output[n]));
    let factor = Matrix3::new(xx.exp(), 0.0, 0.0, yx, yy.exp(), 0.0, zx, zy, zz.exp());
    let spread = (factor * factor.transpose()).component_mul(&(size * size.transpose() / 12.0));
    PartPhysics::from_spread(mass.exp() * area(size), &spread, 0.5 * friction.exp())
}

fn area(size: &Vector3<f64>) -> f64 {
    2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
}

#[cfg(test)]
mod tests {
    use akb_objects::{Family, generate};

    use super::*;

    #[test]
    fn the_output_can_say_any_generated_parts_physics() {
        for part in Family::ALL.into_iter().flat_map(|family| generate(family, 1, &family.variety()).parts) {
            let decoded = decode(&encode(&part.physics, &part.bounds.size()).unwrap(), &part.bounds.size());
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
    fn features_of_another_pose_network_are_refused() {
        let (estimator, size) = (PhysicsEstimator::new(&[0.1, 0.2, 77.0], 8, 0, Device::Cpu), Vector3::repeat(0.1));
        assert!(estimator.input(&[0.3, 0.4, 77.0], &size, true).is_ok());
        assert!(
            estimator.input(&[0.3, 0.4, 78.0], &size, true).is_err()
                && estimator.input(&[0.4, 77.0], &size, true).is_err()
        );
    }
}
