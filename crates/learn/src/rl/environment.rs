//! What a task gives the learner.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TaskShape {
    pub features: usize,
    /// Each is from -1 to 1.
    pub actions: usize,
    /// An episode that has not reached its goal is cut off after this many steps.
    pub max_steps: usize,
    pub goal_tolerance: f32,
}

impl TaskShape {
    pub fn reaches(&self, achieved: Option<f32>, goal: f32) -> bool {
        achieved.is_some_and(|achieved| (achieved - goal).abs() < self.goal_tolerance)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub features: Vec<f32>,
    /// The goal that this state would satisfy, if any. It decides rewards, and no network sees it.
    pub achieved: Option<f32>,
    /// From 0 to 1. It does not depend on the goal.
    pub penalty: f32,
}

/// One episode of a task. Each is made afresh, so nothing can leak from one into the next.
pub trait Environment {
    fn goal(&self) -> f32;
    /// What the actor is told now. It may be a point on the way to the goal.
    fn aim(&self) -> f32 {
        self.goal()
    }
    fn features(&self) -> Vec<f32>;
    fn step(&mut self, action: &[f32]) -> Step;
    /// What a hand-written controller would do now.
    fn scripted_action(&self) -> Vec<f32>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Episode {
    pub goal: f32,
    /// One row more than there are steps: the last is the state in which the episode ended.
    pub features: Vec<f32>,
    pub actions: Vec<f32>,
    /// What the script would have done at each step.
    pub advice: Vec<f32>,
    /// After each step.
    pub achieved: Vec<Option<f32>>,
    pub penalties: Vec<f32>,
}

impl Episode {
    /// Acts until the goal is reached or time is up.
    pub fn play<E: Environment>(mut environment: E, shape: &TaskShape, mut act: impl FnMut(&E) -> Vec<f32>) -> Self {
        let (goal, features) = (environment.goal(), environment.features());
        let mut episode = Self { goal, features, ..Self::default() };
        while episode.steps() < shape.max_steps && !episode.is_success(shape) {
            let action = act(&environment);
            episode.advice.extend(environment.scripted_action());
            let step = environment.step(&action);
            episode.actions.extend(action);
            episode.features.extend(step.features);
            episode.achieved.push(step.achieved);
            episode.penalties.push(step.penalty);
        }
        episode
    }

    pub fn steps(&self) -> usize {
        self.achieved.len()
    }

    pub fn is_success(&self, shape: &TaskShape) -> bool {
        self.achieved.last().is_some_and(|&achieved| shape.reaches(achieved, self.goal))
    }
}
