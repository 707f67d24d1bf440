//! How fast the learners and the training environment run.

use std::time::{Duration, Instant};

use akb_geometry::seeded;
use akb_learn::Device;
use akb_learn::rl::{Algorithm, Environment, Episode, Learner, LearnerConfig, Replay, TaskShape};
use akb_manipulation::PERIOD_S;
use rand::RngExt;
use serde::Serialize;

use super::cases::Cases;
use super::environment::{HandEpisode, PerceptionError, SHAPE};

const DURATION: Duration = Duration::from_secs(5);

#[derive(Debug, Serialize)]
pub struct LearnerSpeeds {
    pub sac_updates_per_s: f64,
    pub tqc_updates_per_s: f64,
}

#[derive(Debug, Serialize)]
pub struct SimulatorSpeed {
    /// Simulated seconds in a second, on one core.
    pub real_time: f64,
}

/// At the paper's shapes: three hidden layers of 256, batches of 512 and four actions. Sampling is included.
pub fn bench_learners() -> LearnerSpeeds {
    LearnerSpeeds { sac_updates_per_s: updates_per_s(Algorithm::Sac), tqc_updates_per_s: updates_per_s(Algorithm::TQC) }
}

/// Scripted training episodes of both tasks, with the making of each scene. As in training, grasps are planned once.
pub fn bench_simulator() -> SimulatorSpeed {
    const CASES: usize = 40;
    let (cases, error) =
        (Cases::new(0, CASES, None), PerceptionError { angle_deg: 2.0, grasp_m: 0.0015, hinge_m: 0.006, physics: 0.7 });
    (0..CASES as u64).for_each(|number| _ = cases.get(number));
    let play = |seed| Episode::play(HandEpisode::draw(&cases, seed, &error), &SHAPE, HandEpisode::scripted_action);
    SimulatorSpeed { real_time: per_second(|round| play(round).steps() as f64 * PERIOD_S) }
}

fn updates_per_s(algorithm: Algorithm) -> f64 {
    let shape = TaskShape { features: 25, actions: 4, max_steps: 50, goal_tolerance: 0.05 };
    let config = LearnerConfig {
        algorithm,
        hidden: vec![256; 3],
        batch: 512,
        learning_rate: 1e-3,
        discount: 0.99,
        target_rate: 0.005,
        initial_temperature: 1.0,
        imitation: 0.0,
    };
    let mut random = seeded(0, 0);
    let mut replay = Replay::new(shape, 10_000);
    for _ in 0..40 {
        let mut numbers = |count| (0..count).map(|_| random.random_range(-1.0..1.0)).collect::<Vec<f32>>();
        replay.push(Episode {
            goal: 0.5,
            features: numbers((shape.max_steps + 1) * shape.features),
            actions: numbers(shape.max_steps * shape.actions),
            advice: numbers(shape.max_steps * shape.actions),
            achieved: numbers(shape.max_steps).into_iter().map(Some).collect(),
            penalties: vec![0.0; shape.max_steps],
        });
    }
    let mut learner = Learner::new(&config, shape, 0, Device::Cpu);
    per_second(|_| {
        let batch = replay.sample(config.batch, 0.8, &mut random).expect("the buffer was filled");
        learner.update(&batch, &mut random);
        1.0
    })
}

/// Repeats `work`, which says how much it did. The first round only warms up.
fn per_second(mut work: impl FnMut(u64) -> f64) -> f64 {
    work(0);
    let start = Instant::now();
    let done: f64 = (1..).take_while(|_| start.elapsed() < DURATION).map(work).sum();
    done / start.elapsed().as_secs_f64()
}
