//! One update of the critics, the actor and the temperature.

use akb_geometry::Random;
use tch::{Device, Tensor};

use super::actor::values_of;
use super::critics::Critics;
use super::{Actor, Batch, LearnerConfig, TaskShape};
use crate::{Adam, Checkpoint, CheckpointError, ParameterBuilder, Parameters};

pub struct Learner {
    config: LearnerConfig,
    shape: TaskShape,
    device: Device,
    actor: Actor,
    critics: Critics,
    target_critics: Critics,
    log_temperature: Parameters,
    actor_adam: Adam,
    critics_adam: Adam,
    temperature_adam: Adam,
}

impl Learner {
    pub fn new(config: &LearnerConfig, shape: TaskShape, seed: u64, device: Device) -> Self {
        let actor = Actor::new(shape.features, shape.actions, &config.hidden, seed, device);
        let [critics, target_critics] = [(); 2].map(|()| Critics::new(&shape, config, !seed, device));
        let mut builder = ParameterBuilder::new(seed, device);
        let _ = builder.constant("log_temperature".into(), &[1], config.initial_temperature.ln());
        let log_temperature = builder.finish();
        Self {
            actor_adam: Adam::new(&actor.parameters),
            critics_adam: Adam::new(&critics.parameters),
            temperature_adam: Adam::new(&log_temperature),
            config: config.clone(),
            shape,
            device,
            actor,
            critics,
            target_critics,
            log_temperature,
        }
    }

    pub fn update(&mut self, batch: &Batch, random: &mut Random) {
        let LearnerConfig { algorithm, learning_rate, discount, target_rate, imitation, .. } = self.config;
        let rows = |values: &[f32]| Tensor::from_slice(values).view([batch.rewards.len() as i64, -1]).to(self.device);
        let (inputs, next_inputs) = (rows(&batch.inputs), rows(&batch.next_inputs));
        let (temperature, precision) = (self.temperature(), self.config.precision(self.device));

        let next_atoms = tch::no_grad(|| {
            let (actions, log_probabilities) = self.actor.sample(&next_inputs, precision, random);
            self.target_critics.atoms(&next_inputs, &actions) - log_probabilities.unsqueeze(-1) * temperature
        });
        let targets = algorithm.targets(batch, values_of(&next_atoms), discount);
        let atoms = self.critics.atoms(&inputs, &rows(&batch.actions));
        let slopes = rows(&algorithm.loss_gradient(&values_of(&atoms), &targets));
        self.critics_adam.step(&self.critics.parameters.gradient(&(atoms * slopes).sum(None)), learning_rate);
        self.target_critics.parameters.blend_from(&self.critics.parameters, target_rate);

        let (actions, log_probabilities) = self.actor.sample(&inputs, precision, random);
        let entropy = -log_probabilities.mean(None);
        let value = algorithm.value(&self.critics.atoms(&inputs, &actions)).mean(None);
        let straying = (actions - rows(&batch.advice)).square().sum(None) / batch.rewards.len() as f64;
        let loss = straying * imitation - value - &entropy * temperature;
        self.actor_adam.step(&self.actor.parameters.gradient(&loss), learning_rate);

        // The temperature falls while the entropy is above -1 for each action, and rises while it is below.
        self.temperature_adam.step(&(entropy.detach() + self.shape.actions as f64).view([1]), learning_rate);
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// The weight of entropy against reward.
    pub fn temperature(&self) -> f64 {
        self.log_temperature.flat().double_value(&[0]).exp()
    }

    pub fn store(&self, checkpoint: &mut Checkpoint) {
        for (prefix, parameters) in self.parameters() {
            parameters.store(checkpoint, prefix);
        }
        self.actor_adam.store(checkpoint, "adam.actor.");
        self.critics_adam.store(checkpoint, "adam.critics.");
        self.temperature_adam.store(checkpoint, "adam.temperature.");
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        for (prefix, parameters) in self.parameters() {
            parameters.restore(checkpoint, prefix)?;
        }
        self.actor_adam.restore(checkpoint, "adam.actor.")?;
        self.critics_adam.restore(checkpoint, "adam.critics.")?;
        self.temperature_adam.restore(checkpoint, "adam.temperature.")
    }

    fn parameters(&self) -> [(&str, &Parameters); 4] {
        [
            ("", &self.actor.parameters),
            ("", &self.critics.parameters),
            ("target.", &self.target_critics.parameters),
            ("", &self.log_temperature),
        ]
    }
}
