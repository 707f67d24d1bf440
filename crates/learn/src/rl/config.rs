use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "lowercase", deny_unknown_fields)]
pub enum Algorithm {
    Sac,
    /// Each critic predicts this many quantiles of the return, and its `dropped` highest are left out of the targets.
    Tqc {
        quantiles: usize,
        dropped: usize,
    },
}

impl Algorithm {
    /// With the sizes of its paper.
    pub const TQC: Self = Self::Tqc { quantiles: 25, dropped: 2 };

    pub fn name(self) -> &'static str {
        if self == Self::Sac { "sac" } else { "tqc" }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LearnerConfig {
    pub algorithm: Algorithm,
    /// The hidden layers of the actor and of each critic.
    pub hidden: Vec<i64>,
    pub batch: usize,
    pub learning_rate: f64,
    pub discount: f32,
    /// The share by which the target critics approach the critics in an update.
    pub target_rate: f64,
    pub initial_temperature: f32,
    /// What the actor pays for the square of its distance from the script's action, in rewards. Zero is plain SAC or TQC.
    pub imitation: f64,
}

impl LearnerConfig {
    /// Of the hidden layers in an update. Narrow ones would lose more by converting than they gain.
    pub(super) fn precision(&self, device: tch::Device) -> tch::Kind {
        if self.hidden.iter().all(|&width| width >= 128) { crate::training_precision(device) } else { tch::Kind::Float }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainerConfig {
    pub learner: LearnerConfig,
    pub updates_per_step: f64,
    /// Updates wait until the replay buffer holds this many episodes, and these are scripted.
    pub warm_up_episodes: usize,
    /// The share of later episodes that are scripted too.
    pub scripted_share: f64,
    /// The standard deviation of the noise on a script's actions.
    pub scripted_noise: f32,
    /// The share of each batch whose goal is replaced by one that was achieved later in its episode.
    pub hindsight_share: f64,
    pub replay_steps: usize,
}

impl TrainerConfig {
    /// Names the first setting that cannot work.
    pub fn check(&self) -> Result<(), &'static str> {
        let learner = &self.learner;
        let is_share = |value: f64| (0.0..=1.0).contains(&value);
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        let keeps_a_quantile =
            !matches!(learner.algorithm, Algorithm::Tqc { quantiles, dropped } if dropped >= quantiles);
        let rules = [
            (keeps_a_quantile, "dropped must be less than quantiles"),
            (learner.hidden.iter().all(|width| (1..=8192).contains(width)), "hidden widths must be from 1 to 8192"),
            (learner.batch > 0, "batch must be positive"),
            (is_positive(learner.learning_rate), "learning_rate must be positive"),
            ((0.0..1.0).contains(&learner.discount), "discount must be at least 0 and less than 1"),
            (is_share(learner.target_rate), "target_rate must be from 0 to 1"),
            (is_positive(learner.initial_temperature.into()), "initial_temperature must be positive"),
            ((0.0..=1e3).contains(&learner.imitation), "imitation must be from 0 to 1000"),
            (is_positive(self.updates_per_step), "updates_per_step must be positive"),
            (is_share(self.scripted_share), "scripted_share must be from 0 to 1"),
            (is_share(self.scripted_noise.into()), "scripted_noise must be from 0 to 1"),
            (is_share(self.hindsight_share), "hindsight_share must be from 0 to 1"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(rule))
    }
}
