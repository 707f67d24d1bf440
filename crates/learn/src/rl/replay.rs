//! Whole episodes, sampled with goals from hindsight.

use std::collections::VecDeque;

use akb_geometry::Random;
use rand::RngExt;
use tch::Tensor;

use super::{Episode, TaskShape};
use crate::{Checkpoint, CheckpointError};

/// Transitions, row by row. An input is the features and then the goal.
#[derive(Debug, Default, PartialEq)]
pub struct Batch {
    pub inputs: Vec<f32>,
    pub actions: Vec<f32>,
    pub advice: Vec<f32>,
    pub next_inputs: Vec<f32>,
    pub rewards: Vec<f32>,
    /// The goal was reached. Running out of time is not this: the value of what would follow still counts.
    pub terminated: Vec<bool>,
}

pub struct Replay {
    shape: TaskShape,
    capacity_steps: usize,
    /// Each with the number of steps that were ever stored before it.
    episodes: VecDeque<(usize, Episode)>,
    stored_steps: usize,
}

impl Replay {
    pub fn new(shape: TaskShape, capacity_steps: usize) -> Self {
        Self { shape, capacity_steps, episodes: VecDeque::new(), stored_steps: 0 }
    }

    pub fn push(&mut self, episode: Episode) {
        let steps = episode.steps();
        self.episodes.push_back((self.stored_steps, episode));
        self.stored_steps += steps;
        while self.episodes.len() > 1 && self.stored_steps - self.episodes[0].0 > self.capacity_steps {
            self.episodes.pop_front();
        }
    }

    pub fn episode_count(&self) -> usize {
        self.episodes.len()
    }

    pub fn is_full(&self) -> bool {
        self.stored_steps > self.capacity_steps
    }

    /// `None` until there is an episode.
    pub fn sample(&self, size: usize, hindsight_share: f64, random: &mut Random) -> Option<Batch> {
        let first = self.episodes.front()?.0;
        let TaskShape { features, actions, .. } = self.shape;
        let mut batch = Batch::default();
        for _ in 0..size {
            let chosen = first + random.random_range(0..self.stored_steps - first);
            let (start, episode) = &self.episodes[self.episodes.partition_point(|(start, _)| *start <= chosen) - 1];
            let step = chosen - start;
            let hindsight = random.random_bool(hindsight_share).then(|| random.random_range(step..episode.steps()));
            let later = hindsight.and_then(|from| episode.achieved[from..].iter().find_map(|&achieved| achieved));
            let goal = later.unwrap_or(episode.goal);
            let input = |step: usize| episode.features[step * features..][..features].iter().copied().chain([goal]);
            batch.inputs.extend(input(step));
            batch.next_inputs.extend(input(step + 1));
            batch.actions.extend(&episode.actions[step * actions..][..actions]);
            batch.advice.extend(&episode.advice[step * actions..][..actions]);
            let reached = self.shape.reaches(episode.achieved[step], goal);
            batch.rewards.push(if reached { 0.0 } else { -1.0 } - episode.penalties[step]);
            batch.terminated.push(reached);
        }
        Some(batch)
    }

    pub fn store(&self, checkpoint: &mut Checkpoint) {
        let episodes = || self.episodes.iter().map(|(_, episode)| episode);
        let achieved = || episodes().flat_map(|episode| &episode.achieved);
        let mut insert = |name: &str, values: Vec<f32>| checkpoint.insert(name.into(), &Tensor::from_slice(&values));
        insert("goals", episodes().map(|episode| episode.goal).collect());
        insert("features", episodes().flat_map(|episode| &episode.features).copied().collect());
        insert("actions", episodes().flat_map(|episode| &episode.actions).copied().collect());
        insert("advice", episodes().flat_map(|episode| &episode.advice).copied().collect());
        insert("penalties", episodes().flat_map(|episode| &episode.penalties).copied().collect());
        insert("achieved", achieved().map(|achieved| achieved.unwrap_or_default()).collect());
        insert("has_achieved", achieved().map(|achieved| f32::from(achieved.is_some())).collect());
        checkpoint.set("lengths", &episodes().map(Episode::steps).collect::<Vec<_>>());
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        let lengths: Vec<usize> = checkpoint.get("lengths")?;
        let steps = lengths.iter().sum::<usize>();
        let column = |name: &str, length: usize| {
            let values = Vec::<f32>::try_from(checkpoint.tensor(name)?).ok().filter(|values| values.len() == length);
            values.map(Vec::into_iter).ok_or_else(|| checkpoint.unusable(format!("has \"{name}\" of another task")))
        };
        let goals = column("goals", lengths.len())?;
        let mut features = column("features", (steps + lengths.len()) * self.shape.features)?;
        let mut actions = column("actions", steps * self.shape.actions)?;
        let mut advice = column("advice", steps * self.shape.actions)?;
        let mut penalties = column("penalties", steps)?;
        let achieved = column("achieved", steps)?.zip(column("has_achieved", steps)?);
        let mut achieved = achieved.map(|(value, has_achieved)| (has_achieved > 0.0).then_some(value));
        for (goal, length) in goals.zip(lengths).filter(|&(_, length)| length > 0) {
            self.push(Episode {
                goal,
                features: features.by_ref().take((length + 1) * self.shape.features).collect(),
                actions: actions.by_ref().take(length * self.shape.actions).collect(),
                advice: advice.by_ref().take(length * self.shape.actions).collect(),
                achieved: achieved.by_ref().take(length).collect(),
                penalties: penalties.by_ref().take(length).collect(),
            });
        }
        Ok(())
    }
}
