//! The policy: a Gaussian over actions, squashed by tanh.

use std::f64::consts::{LN_2, TAU};

use akb_geometry::Random;
use rand::RngExt;
use rand_distr::StandardNormal;
use tch::{Device, Kind, Tensor};

use crate::{Checkpoint, CheckpointError, Mlp, ParameterBuilder, Parameters};

const LOG_DEVIATION_RANGE: [f64; 2] = [-5.0, 2.0];

pub struct Actor {
    network: Mlp,
    pub(super) parameters: Parameters,
    device: Device,
}

// SAFETY: libtorch lets threads read a tensor at the same time, and only a training, on one thread, changes these.
unsafe impl Sync for Actor {}

impl Actor {
    pub(super) fn new(features: usize, actions: usize, hidden: &[i64], seed: u64, device: Device) -> Self {
        let mut builder = ParameterBuilder::new(seed, device);
        let network =
            Mlp::new(&mut builder, "actor", &[&[features as i64 + 1], hidden, &[2 * actions as i64]].concat());
        Self { network, parameters: builder.finish(), device }
    }

    /// Refuses an actor for another number of features or actions.
    pub fn restored(
        checkpoint: &Checkpoint,
        features: usize,
        actions: usize,
        device: Device,
    ) -> Result<Self, CheckpointError> {
        // The widths are read off the weights, so a file cannot ask for more memory than it fills.
        let biases = (0..).map_while(|layer| checkpoint.tensor(&format!("actor.{layer}.bias")).ok());
        let mut hidden: Vec<_> = biases.map(|bias| bias.numel().max(1) as i64).collect();
        hidden.pop();
        let actor = Self::new(features, actions, &hidden, 0, device);
        actor.parameters.restore(checkpoint, "")?;
        // A GPU loads its kernels at their first use, which can take longer than a moving arm waits for a command.
        actor.best_action(&vec![0.0; features], 0.0);
        Ok(actor)
    }

    pub fn store(&self, checkpoint: &mut Checkpoint) {
        self.parameters.store(checkpoint, "");
    }

    /// The action without exploration.
    pub fn best_action(&self, features: &[f32], goal: f32) -> Vec<f32> {
        tch::no_grad(|| values_of(&self.network.forward(&self.input(features, goal)).chunk(2, -1)[0].tanh()))
    }

    pub(super) fn exploring_action(&self, features: &[f32], goal: f32, random: &mut Random) -> Vec<f32> {
        tch::no_grad(|| values_of(&self.sample(&self.input(features, goal), Kind::Float, random).0))
    }

    /// Differentiable actions for a batch, and their log-probabilities.
    pub(super) fn sample(&self, inputs: &Tensor, precision: Kind, random: &mut Random) -> (Tensor, Tensor) {
        let outputs = self.network.forward_through(inputs, precision).chunk(2, -1);
        let noise: Vec<f32> = (0..outputs[0].numel()).map(|_| random.sample(StandardNormal)).collect();
        squash(&outputs[0], &outputs[1], &Tensor::from_slice(&noise).view_as(&outputs[0]).to(self.device))
    }

    fn input(&self, features: &[f32], goal: f32) -> Tensor {
        Tensor::from_slice(&[features, &[goal]].concat()).unsqueeze(0).to(self.device)
    }
}

pub(super) fn squash(mean: &Tensor, log_deviation: &Tensor, noise: &Tensor) -> (Tensor, Tensor) {
    let log_deviation = log_deviation.clamp(LOG_DEVIATION_RANGE[0], LOG_DEVIATION_RANGE[1]);
    let raw = mean.addcmul(&log_deviation.exp(), noise);
    // log(1 - tanh²), in a form that stays finite where tanh has rounded to 1.
    let log_slope = ((&raw * -2.0).softplus() + &raw - LN_2) * -2.0;
    let log_density = noise.square() * -0.5 - TAU.ln() / 2.0 - log_deviation - log_slope;
    (raw.tanh(), log_density.sum_dim_intlist(-1, false, None))
}

pub(super) fn values_of(tensor: &Tensor) -> Vec<f32> {
    Vec::try_from(tensor.detach().reshape(-1)).expect("the tensor is flat, and of floats")
}
