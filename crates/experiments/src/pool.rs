//! The newest rendered scenes, from which a training draws its batches.

use std::collections::VecDeque;

use akb_geometry::Random;
use anyhow::{Result, ensure};
use rand::RngExt;
use rayon::prelude::*;

pub struct Pool<Sample> {
    capacity: u64,
    uses_per_scene: u64,
    /// The samples of the scenes up to `rendered`.
    scenes: VecDeque<Vec<Sample>>,
    rendered: u64,
}

impl<Sample: Send> Pool<Sample> {
    pub fn new(capacity: u64, uses_per_scene: u64) -> Result<Self> {
        ensure!(uses_per_scene > 0, "uses_per_scene must be at least 1");
        ensure!((32..=1_000_000).contains(&capacity), "pool must be from 32 to 1000000");
        Ok(Self { capacity, uses_per_scene, scenes: VecDeque::new(), rendered: 0 })
    }

    /// Takes the scenes that are due once so many samples have been `drawn`, and forgets the oldest.
    pub fn refresh(&mut self, drawn: u64, render: impl Fn(u64) -> Vec<Sample> + Sync) {
        // A head start, so that the first scenes are not learnt by heart.
        let due = (self.capacity / 32).max(32) + drawn / self.uses_per_scene;
        let first = self.rendered.max(due.saturating_sub(self.capacity));
        self.scenes.par_extend((first as usize..due as usize).into_par_iter().map(|index| render(index as u64)));
        self.scenes.drain(..self.scenes.len().saturating_sub(self.capacity as usize));
        self.rendered = due;
    }

    pub fn draw(&self, count: usize, random: &mut Random) -> Result<Vec<&Sample>> {
        ensure!(self.scenes.iter().any(|scene| !scene.is_empty()), "no scene gave anything to learn from");
        // The newer of two draws: older scenes have had their turns while the pool was small.
        let mut newer = || random.random_range(0..self.scenes.len()).max(random.random_range(0..self.scenes.len()));
        Ok(std::iter::repeat_with(|| &self.scenes[newer()]).flatten().take(count).collect())
    }
}
