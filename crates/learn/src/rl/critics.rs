//! Two critics, their targets and their loss.
//!
//! Each predicts *atoms* of the return: its mean in SAC, and its quantiles in TQC. Both algorithms pool the two
//! critics' atoms and drop the highest, which for SAC leaves the lesser of two.

use tch::{Device, Kind, Tensor};

use super::{Algorithm, Batch, LearnerConfig, TaskShape};
use crate::{Mlp, ParameterBuilder, Parameters};

const CRITIC_COUNT: usize = 2;

pub(super) struct Critics {
    networks: [Mlp; CRITIC_COUNT],
    precision: Kind,
    pub parameters: Parameters,
}

impl Critics {
    pub fn new(shape: &TaskShape, config: &LearnerConfig, seed: u64, device: Device) -> Self {
        let mut builder = ParameterBuilder::new(seed, device);
        let (inputs, atoms) = (shape.features + 1 + shape.actions, config.algorithm.pooled_atoms() / CRITIC_COUNT);
        let widths = [&[inputs as i64], &config.hidden[..], &[atoms as i64]].concat();
        // LayerNorm bounds what a critic can make of actions that it has never seen.
        let networks = std::array::from_fn(|index| Mlp::normalized(&mut builder, &format!("critic{index}"), &widths));
        Self { networks, precision: config.precision(device), parameters: builder.finish() }
    }

    /// The pooled atoms, a row for each input.
    pub fn atoms(&self, inputs: &Tensor, actions: &Tensor) -> Tensor {
        let joined = Tensor::cat(&[inputs, actions], -1);
        Tensor::cat(&self.networks.each_ref().map(|network| network.forward_through(&joined, self.precision)), -1)
    }
}

impl Algorithm {
    fn pooled_atoms(self) -> usize {
        match self {
            Self::Sac => CRITIC_COUNT,
            Self::Tqc { quantiles, .. } => CRITIC_COUNT * quantiles,
        }
    }

    fn kept_atoms(self) -> usize {
        match self {
            Self::Sac => 1,
            Self::Tqc { quantiles, dropped } => CRITIC_COUNT * (quantiles - dropped),
        }
    }

    /// What the actor maximises.
    pub(super) fn value(self, atoms: &Tensor) -> Tensor {
        match self {
            Self::Sac => atoms.amin(-1, false),
            Self::Tqc { .. } => atoms.mean_dim(-1, false, None),
        }
    }

    /// The kept atoms of each transition's return, given the next state's atoms with their entropy bonus.
    pub(super) fn targets(self, batch: &Batch, mut next_atoms: Vec<f32>, discount: f32) -> Vec<f32> {
        // No return lies outside this range, and clipping to it stops errors from feeding on themselves.
        let lowest = -2.0 / (1.0 - discount);
        let mut targets = Vec::with_capacity(batch.rewards.len() * self.kept_atoms());
        for (row, atoms) in next_atoms.chunks_exact_mut(self.pooled_atoms()).enumerate() {
            atoms.select_nth_unstable_by(self.kept_atoms() - 1, f32::total_cmp);
            let (reward, weight) = (batch.rewards[row], if batch.terminated[row] { 0.0 } else { discount });
            targets.extend(atoms[..self.kept_atoms()].iter().map(|atom| (reward + weight * atom).clamp(lowest, 0.0)));
        }
        targets
    }

    /// The gradient of the mean loss by `atoms`: half the squared error in SAC, the quantile Huber loss in TQC.
    ///
    /// It is worked out here because TQC's loss has a term for every pair of atom and target, and as tensors those
    /// would cost more than the networks do.
    pub(super) fn loss_gradient(self, atoms: &[f32], targets: &[f32]) -> Vec<f32> {
        let (pooled, kept) = (self.pooled_atoms(), self.kept_atoms());
        let scale = 1.0 / (atoms.len() * kept) as f32;
        let per_critic = pooled / CRITIC_COUNT;
        let levels: Vec<_> = (0..pooled).map(|atom| ((atom % per_critic) as f32 + 0.5) / per_critic as f32).collect();
        let mut gradient = vec![0.0; atoms.len()];
        let rows = gradient.chunks_exact_mut(pooled).zip(atoms.chunks_exact(pooled)).zip(targets.chunks_exact(kept));
        for ((slopes, atoms), targets) in rows {
            for target in targets {
                for ((slope, atom), level) in slopes.iter_mut().zip(atoms).zip(&levels) {
                    let excess = atom - target;
                    let weight = if excess > 0.0 { 1.0 - level } else { *level };
                    *slope += scale * if matches!(self, Self::Sac) { excess } else { weight * excess.clamp(-1.0, 1.0) };
                }
            }
        }
        gradient
    }
}
