use rayon::prelude::*;
use tch::Tensor;

use crate::{Checkpoint, CheckpointError, Parameters, training_precision};

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;
/// Orthogonalised steps never shrink by themselves, so without this the matrices would grow all through a training.
const WEIGHT_DECAY: f64 = 0.04;
/// Narrower matrices are taken for input and output layers.
const MIN_HIDDEN_WIDTH: i64 = 48;

/// Adam over one network's flat parameters. Unlike tch's optimiser, its state can be saved.
pub struct Adam {
    weights: Tensor,
    mean: Tensor,
    square: Tensor,
    steps: i64,
    /// The start and shape of each matrix whose step is orthogonalised.
    matrices: Vec<(i64, [i64; 2])>,
}

impl Adam {
    pub fn new(parameters: &Parameters) -> Self {
        let weights = parameters.flat();
        Self { mean: weights.zeros_like(), square: weights.zeros_like(), weights, steps: 0, matrices: Vec::new() }
    }

    /// With the Muon step for the hidden layers' matrices: the momentum, with its singular values made equal.
    pub fn orthogonalizing(parameters: &Parameters) -> Self {
        let hidden = |(start, shape): (i64, Vec<i64>)| match shape[..] {
            [rows, columns] if rows.min(columns) >= MIN_HIDDEN_WIDTH => Some((start, [rows, columns])),
            _ => None,
        };
        Self { matrices: parameters.layout().filter_map(hidden).collect(), ..Self::new(parameters) }
    }

    /// `gradient` comes from `Parameters::gradient`.
    pub fn step(&mut self, gradient: &Tensor, learning_rate: f64) {
        self.steps += 1;
        let _ = self.mean.lerp_(gradient, 1.0 - MEAN_DECAY);
        let _ = self.square.lerp_(&gradient.square(), 1.0 - SQUARE_DECAY);
        let [mean_bias, square_bias] = [MEAN_DECAY, SQUARE_DECAY].map(|decay| 1.0 - decay.powf(self.steps as f64));
        let mut divisor = self.square.sqrt();
        divisor += EPSILON * square_bias.sqrt();
        let mut step = &self.mean / divisor;
        step *= -learning_rate * square_bias.sqrt() / mean_bias;
        let views = |&(start, shape @ [rows, columns]): &(i64, [i64; 2])| {
            [&self.mean, gradient, &self.weights, &step].map(|flat| flat.narrow(0, start, rows * columns).view(shape))
        };
        self.matrices.iter().map(views).collect::<Vec<_>>().into_par_iter().for_each(
            |[mean, gradient, weights, mut step]| {
                // The factor gives it the size of a typical Adam step, so that one learning rate serves both.
                let gain = 0.2 * (mean.size()[0].max(mean.size()[1]) as f64).sqrt();
                let direction = orthogonalize(&mean.lerp(&gradient, 1.0 - MEAN_DECAY)) * gain;
                step.copy_(&((direction + weights * WEIGHT_DECAY) * -learning_rate));
            },
        );
        self.weights += step;
    }

    pub fn store(&self, checkpoint: &mut Checkpoint, prefix: &str) {
        checkpoint.insert(format!("{prefix}mean"), &self.mean);
        checkpoint.insert(format!("{prefix}square"), &self.square);
        checkpoint.set(&format!("{prefix}steps"), &self.steps);
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint, prefix: &str) -> Result<(), CheckpointError> {
        checkpoint.copy_into(&format!("{prefix}mean"), &self.mean)?;
        checkpoint.copy_into(&format!("{prefix}square"), &self.square)?;
        self.steps = checkpoint.get(&format!("{prefix}steps"))?;
        Ok(())
    }
}

/// Newton-Schulz iterations, which bring all singular values near 1.
fn orthogonalize(matrix: &Tensor) -> Tensor {
    if matrix.size()[0] > matrix.size()[1] {
        return orthogonalize(&matrix.tr()).tr();
    }
    let start = (matrix / (matrix.norm() + 1e-12)).to_kind(training_precision(matrix.device()));
    (0..5).fold(start, |x, _| {
        let gram = x.mm(&x.tr());
        (gram.mm(&gram) * 2.0315 - gram * 4.775).mm(&x) + x * 3.4445
    })
}

#[cfg(test)]
mod tests {
    use tch::{Device, Kind};

    use super::*;
    use crate::{Mlp, ParameterBuilder};

    struct Learner(Mlp, Parameters, Adam);

    impl Learner {
        fn new(seed: u64) -> Self {
            let mut builder = ParameterBuilder::new(seed, Device::Cpu);
            let network = Mlp::new(&mut builder, "curve", &[1, 64, 64, 1]);
            let parameters = builder.finish();
            let adam = Adam::new(&parameters);
            Self(network, parameters, adam)
        }

        /// Fits a parabola, and returns the last loss.
        fn train(&mut self, steps: usize) -> f64 {
            let input = Tensor::linspace(-1.0, 1.0, 32, (Kind::Float, Device::Cpu)).view([-1, 1]);
            (0..steps).fold(f64::NAN, |_, _| {
                let loss = (self.0.forward(&input) - input.square()).square().mean(None);
                self.2.step(&self.1.gradient(&loss), 0.01);
                loss.double_value(&[])
            })
        }
    }

    #[test]
    fn it_learns() {
        assert!(Learner::new(0).train(300) < 1e-3);
        let Learner(network, parameters, _) = Learner::new(0);
        let adam = Adam::orthogonalizing(&parameters);
        assert!(Learner(network, parameters, adam).train(300) < 1e-3);
    }

    #[test]
    fn a_resumed_run_equals_an_unbroken_one() {
        let (mut first, mut second, mut checkpoint) = (Learner::new(0), Learner::new(1), Checkpoint::new("test", 1));
        first.train(10);
        first.1.store(&mut checkpoint, "");
        first.2.store(&mut checkpoint, "adam.");
        second.1.restore(&checkpoint, "").unwrap();
        second.2.restore(&checkpoint, "adam.").unwrap();
        assert_eq!(first.train(10), second.train(10));
    }
}
