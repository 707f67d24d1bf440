//! The order of a series.

use akb_geometry::seeded;
use rand::seq::SliceRandom;

use crate::{Condition, Trial};

/// Each round has every condition once, in a shuffled order, so that wear and practice favour none.
pub struct Series {
    pub conditions: Vec<Condition>,
    pub rounds: u32,
    pub seed: u64,
}

impl Series {
    /// The rounds and conditions that `done` has no trial for, in order. A refusal or an abort is a trial too.
    pub fn remaining(&self, done: &[Trial]) -> Vec<(u32, Condition)> {
        let done: std::collections::BTreeSet<_> = done.iter().map(|trial| (trial.round, &trial.condition)).collect();
        let slots = (1..=self.rounds).flat_map(|round| {
            let mut order = self.conditions.clone();
            order.sort();
            order.dedup();
            order.shuffle(&mut seeded(self.seed, round.into()));
            order.into_iter().map(move |condition| (round, condition))
        });
        slots.filter(|(round, condition)| !done.contains(&(Some(*round), condition))).collect()
    }
}
