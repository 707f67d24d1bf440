use tch::Tensor;

use crate::{Checkpoint, CheckpointError, Parameters};

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// Adam over one network's flat parameters. Unlike tch's optimiser, its state can be saved.
pub struct Adam {
    weights: Tensor,
    mean: Tensor,
    square: Tensor,
    steps: i64,
}

impl Adam {
    pub fn new(parameters: &Parameters) -> Self {
        let weights = parameters.flat();
        Self { mean: weights.zeros_like(), square: weights.zeros_like(), weights, steps: 0 }
    }

    /// `gradient` comes from `Parameters::gradient`.
    pub fn step(&mut self, gradient: &Tensor, learning_rate: f64) {
        self.steps += 1;
        let _ = self.mean.lerp_(gradient, 1.0 - MEAN_DECAY);
        let _ = self.square.lerp_(&gradient.square(), 1.0 - SQUARE_DECAY);
        let [mean_bias, square_bias] = [MEAN_DECAY, SQUARE_DECAY].map(|decay| 1.0 - decay.powf(self.steps as f64));
        let mut divisor = self.square.sqrt();
        divisor += EPSILON * square_bias.sqrt();
        let _ = self.weights.addcdiv_(&(&self.mean * (-learning_rate * square_bias.sqrt() / mean_bias)), &divisor);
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

#[cfg(test)]
mod tests {
    use tch::{Device, Kind};

    use super::*;
    use crate::{Mlp, ParameterBuilder};

    struct Learner(Mlp, Parameters, Adam);

    impl Learner {
        fn new(seed: u64) -> Self {
            let mut builder = ParameterBuilder::new(seed, Device::Cpu);
            let network = Mlp::new(&mut builder, "curve", &[1, 32, 1]);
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
