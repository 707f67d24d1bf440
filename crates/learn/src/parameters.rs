use akb_geometry::{Random, seeded};
use rand::RngExt;
use tch::{Device, Tensor};

use crate::{Checkpoint, CheckpointError};

/// Collects a network's parameters while its layers are made.
pub struct ParameterBuilder {
    named: Vec<(String, Tensor)>,
    random: Random,
    device: Device,
}

/// A network's parameters, as views of one flat tensor: an optimiser's step is then a handful of operations.
pub struct Parameters {
    named: Vec<(String, Tensor)>,
    flat: Tensor,
}

impl ParameterBuilder {
    pub fn new(seed: u64, device: Device) -> Self {
        Self { named: Vec::new(), random: seeded(seed, 0), device }
    }

    /// Uniform within `bound` of zero.
    pub fn uniform(&mut self, name: String, shape: &[i64], bound: f32) -> Tensor {
        let values: Vec<_> =
            (0..shape.iter().product()).map(|_: i64| self.random.random_range(-bound..=bound)).collect();
        self.add(name, shape, &values)
    }

    pub fn constant(&mut self, name: String, shape: &[i64], value: f32) -> Tensor {
        self.add(name, shape, &vec![value; shape.iter().product::<i64>() as usize])
    }

    fn add(&mut self, name: String, shape: &[i64], values: &[f32]) -> Tensor {
        let tensor = Tensor::from_slice(values).view(shape).to(self.device).detach().set_requires_grad(true);
        self.named.push((name, tensor.shallow_clone()));
        tensor
    }

    pub fn finish(mut self) -> Parameters {
        let flat = flatten(self.named.iter().map(|(_, tensor)| tensor.detach()));
        let mut start = 0;
        for (_, tensor) in &mut self.named {
            let length = tensor.numel() as i64;
            tensor.set_data(&flat.narrow(0, start, length).view_as(tensor));
            start += length;
        }
        Parameters { named: self.named, flat }
    }
}

impl Parameters {
    /// Changing it in place changes the layers.
    pub fn flat(&self) -> Tensor {
        self.flat.shallow_clone()
    }

    /// Where each tensor starts in `flat`, and its shape.
    pub fn layout(&self) -> impl Iterator<Item = (i64, Vec<i64>)> {
        self.named
            .iter()
            .scan(0, |end, (_, tensor)| Some((std::mem::replace(end, *end + tensor.numel() as i64), tensor.size())))
    }

    /// The gradient of `loss`, laid out like `flat`. Other networks' parameters are not differentiated.
    pub fn gradient(&self, loss: &Tensor) -> Tensor {
        let tensors: Vec<_> = self.named.iter().map(|(_, tensor)| tensor).collect();
        flatten(Tensor::run_backward(&[loss], &tensors, false, false))
    }

    /// Moves `share` of the way towards a network of the same layout.
    pub fn blend_from(&self, other: &Self, share: f64) {
        let _ = self.flat().lerp_(&other.flat, share);
    }

    pub fn store(&self, checkpoint: &mut Checkpoint, prefix: &str) {
        for (name, tensor) in &self.named {
            checkpoint.insert(format!("{prefix}{name}"), tensor);
        }
    }

    pub fn restore(&self, checkpoint: &Checkpoint, prefix: &str) -> Result<(), CheckpointError> {
        self.named.iter().try_for_each(|(name, tensor)| checkpoint.copy_into(&format!("{prefix}{name}"), tensor))
    }
}

fn flatten(tensors: impl IntoIterator<Item = Tensor>) -> Tensor {
    Tensor::cat(&tensors.into_iter().map(|tensor| tensor.reshape(-1)).collect::<Vec<_>>(), 0)
}
