use akb_geometry::seeded;
use rand::RngExt;
use tch::{Device, Kind, Tensor};

use super::actor::{squash, values_of};
use super::*;
use crate::Checkpoint;

const SHAPE: TaskShape = TaskShape { features: 1, actions: 1, max_steps: 15, goal_tolerance: 0.1 };
const TQC: Algorithm = Algorithm::Tqc { quantiles: 5, dropped: 1 };

/// A point on a line, which must go to its goal. The script only stands still, so it teaches nothing.
struct Line {
    position: f32,
    goal: f32,
}

impl Line {
    fn new(seed: u64) -> Self {
        let mut random = seeded(seed, 7);
        Self { position: 0.0, goal: random.random_range(0.6..1.5) * if random.random() { 1.0 } else { -1.0 } }
    }
}

impl Environment for Line {
    fn goal(&self) -> f32 {
        self.goal
    }

    fn features(&self) -> Vec<f32> {
        vec![self.position]
    }

    fn step(&mut self, action: &[f32]) -> Step {
        self.position += 0.2 * action[0];
        Step { features: self.features(), achieved: Some(self.position), penalty: 0.0 }
    }

    fn scripted_action(&self) -> Vec<f32> {
        vec![0.0]
    }
}

fn trainer(algorithm: Algorithm, warm_up_episodes: usize) -> Trainer {
    tch::set_num_threads(1);
    let learner = LearnerConfig {
        algorithm,
        hidden: vec![32, 32],
        batch: 64,
        learning_rate: 3e-3,
        discount: 0.9,
        target_rate: 0.05,
        initial_temperature: 0.1,
        imitation: 0.0,
    };
    let config = TrainerConfig {
        learner,
        updates_per_step: 1.0,
        warm_up_episodes,
        scripted_share: 0.0,
        scripted_noise: 1.0,
        hindsight_share: 0.8,
        replay_steps: 10_000,
    };
    assert_eq!(config.check(), Ok(()));
    Trainer::new(&config, SHAPE, 3, Device::Cpu)
}

fn train(trainer: &mut Trainer, episodes: usize) {
    for _ in 0..episodes {
        trainer.train_on(Line::new(trainer.counts.episodes));
    }
}

fn successes_of_50(actor: &Actor) -> usize {
    let play = |seed| Episode::play(Line::new(seed), &SHAPE, |line| actor.best_action(&line.features(), line.goal));
    (10_000..10_050).filter(|&seed| play(seed).is_success(&SHAPE)).count()
}

#[test]
fn both_algorithms_learn() {
    for algorithm in [Algorithm::Sac, TQC] {
        let mut trainer = trainer(algorithm, 20);
        let before = successes_of_50(trainer.learner.actor());
        train(&mut trainer, 120);
        let after = successes_of_50(trainer.learner.actor());
        assert!(before < 25 && after >= 48, "{algorithm:?}: from {before} to {after}");
    }
}

fn episode(goal: f32, features: &[f32], achieved: &[Option<f32>]) -> Episode {
    let zeros = vec![0.0; achieved.len()];
    Episode {
        goal,
        features: features.into(),
        actions: zeros.clone(),
        advice: zeros.clone(),
        achieved: achieved.into(),
        penalties: zeros,
    }
}

/// One step, from 0 to 1.
fn replay_of_one_step(goal: f32, achieved: Option<f32>) -> Replay {
    let mut replay = Replay::new(SHAPE, 100);
    replay.push(episode(goal, &[0.0, 1.0], &[achieved]));
    replay
}

#[test]
fn her_done_flag() {
    let outcome = |batch: Batch| (batch.rewards[0], batch.terminated[0]);
    let sample = |replay: &Replay, share| replay.sample(1, share, &mut seeded(0, 0)).unwrap();
    let failed = replay_of_one_step(5.0, Some(1.0));
    assert_eq!((outcome(sample(&failed, 0.0)), outcome(sample(&failed, 1.0))), ((-1.0, false), (0.0, true)));
    assert_eq!(outcome(sample(&replay_of_one_step(5.0, None), 1.0)), (-1.0, false));

    // The first step met the episode's own goal, but does not meet the one that was achieved after it.
    let mut passed = Replay::new(SHAPE, 100);
    passed.push(episode(1.0, &[0.0, 1.0, 2.0], &[Some(1.0), Some(2.0)]));
    let batch = passed.sample(50, 1.0, &mut seeded(0, 0)).unwrap();
    let row = batch.inputs.chunks(2).position(|input| input == [0.0, 2.0]).unwrap();
    assert_eq!((batch.rewards[row], batch.terminated[row]), (-1.0, false));
}

#[test]
fn truncation_bootstraps() {
    let mut replay = replay_of_one_step(5.0, Some(1.0));
    replay.push(episode(5.0, &[7.0, 8.0], &[None]));
    let batch = replay.sample(20, 0.0, &mut seeded(0, 0)).unwrap();
    for (input, next) in batch.inputs.chunks(2).zip(batch.next_inputs.chunks(2)) {
        assert_eq!(next[0], input[0] + 1.0, "the next state is from another episode");
    }
    assert_eq!(Algorithm::Sac.targets(&batch, [-3.0, -10.0].repeat(20), 0.95), [-10.5; 20]);
}

#[test]
fn the_oldest_episodes_make_room() {
    let mut replay = Replay::new(SHAPE, 3);
    for goal in 0..10_u8 {
        replay.push(episode(goal.into(), &[0.0; 2], &[None]));
    }
    let batch = replay.sample(50, 0.0, &mut seeded(0, 0)).unwrap();
    assert_eq!(batch.inputs.chunks(2).map(|input| input[1] as u8).min(), Some(7));
}

#[test]
fn sample_before_episode() {
    assert_eq!(Replay::new(SHAPE, 100).sample(8, 0.8, &mut seeded(0, 0)), None);
    let mut trainer = trainer(TQC, 0);
    train(&mut trainer, 1);
    assert_eq!(trainer.counts.updates, trainer.counts.steps);
}

#[test]
fn resume_without_buffer() {
    let folder = tempfile::tempdir().unwrap();
    let action = |trainer: &Trainer| trainer.learner.actor().best_action(&[0.3], 1.0);
    let [mut unbroken, mut resumed, mut refilled] = [(); 3].map(|()| trainer(TQC, 3));
    assert_eq!(unbroken.resume(folder.path()).unwrap(), Resumed::No);
    train(&mut unbroken, 6);
    unbroken.save(folder.path()).unwrap();
    let (saved_counts, saved_action) = (unbroken.counts, action(&unbroken));

    assert_eq!(resumed.resume(folder.path()).unwrap(), Resumed::Fully);
    train(&mut unbroken, 3);
    train(&mut resumed, 3);
    assert_eq!((resumed.counts, action(&resumed)), (unbroken.counts, action(&unbroken)));
    assert!(trainer(Algorithm::Sac, 3).resume(folder.path()).unwrap_err().to_string().contains("another config"));

    std::fs::remove_file(folder.path().join(super::trainer::REPLAY_FILE)).unwrap();
    assert_eq!(refilled.resume(folder.path()).unwrap(), Resumed::WithoutReplay);
    train(&mut refilled, 3);
    assert_eq!((refilled.counts.updates, action(&refilled)), (saved_counts.updates, saved_action));
    train(&mut refilled, 1);
    assert!(refilled.counts.updates > saved_counts.updates);
}

#[test]
fn normaliser_missing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("actor.safetensors");
    let mut trainer = trainer(TQC, 0);
    train(&mut trainer, 2);
    let mut checkpoint = Checkpoint::new("actor", 1);
    trainer.learner.actor().store(&mut checkpoint);
    checkpoint.save(&path).unwrap();
    let checkpoint = Checkpoint::load(&path, "actor", 1).unwrap();
    let loaded = Actor::restored(&checkpoint, 1, 1, Device::Cpu).unwrap();
    assert_eq!(loaded.best_action(&[0.3], 1.0), trainer.learner.actor().best_action(&[0.3], 1.0));
    assert!(Actor::restored(&checkpoint, 2, 1, Device::Cpu).is_err());
}

#[test]
fn squash_saturation() {
    let [mean, log_deviation] = [20_f32, 100.0].map(|value| Tensor::from_slice(&[value; 3]).set_requires_grad(true));
    let (actions, log_probability) = squash(&mean, &log_deviation, &Tensor::from_slice(&[-4_f32, 0.0, 4.0]));
    assert!(values_of(&actions).iter().all(|action| action.abs() <= 1.0));
    let gradients = Tensor::run_backward(&[&log_probability], &[mean, log_deviation], false, false);
    assert!(gradients.iter().chain([&log_probability]).flat_map(values_of).all(f32::is_finite));
}

#[test]
fn the_quantile_gradient_is_that_of_the_papers_loss() {
    let mut random = seeded(0, 0);
    let [atoms, targets] =
        [30, 24].map(|count| (0..count).map(|_| random.random_range(-3.0..0.0)).collect::<Vec<f32>>());
    let predicted = Tensor::from_slice(&atoms).set_requires_grad(true);
    let error = Tensor::from_slice(&targets).view([3, 1, 1, 8]) - predicted.view([3, 2, 5, 1]);
    let levels = Tensor::from_slice(&[0.1_f32, 0.3, 0.5, 0.7, 0.9]).view([5, 1]);
    let huber = (error.abs() - 0.5).where_self(&error.abs().gt(1.0), &(error.square() / 2.0));
    let loss = ((levels - error.lt(0.0).to_kind(Kind::Float)).abs() * huber).mean(None);
    let expected = values_of(&Tensor::run_backward(&[loss], &[predicted], false, false)[0]);
    assert!(
        TQC.loss_gradient(&atoms, &targets).iter().zip(expected).all(|(ours, torchs)| (ours - torchs).abs() < 1e-6)
    );
}
