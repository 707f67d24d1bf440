use serde::{Deserialize, Serialize};

use crate::pose::Level;

/// The shape of a shape network. It is stored with the weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShapeConfig {
    /// How many of the points around a part are used.
    pub points: usize,
    /// The set abstractions, each over the centres of the one before.
    pub levels: Vec<Level>,
    /// Over the last level's centres.
    pub attention_layers: usize,
    /// The widths of the layers from the pooled features to the shape's code.
    pub global: Vec<usize>,
    /// Of the code.
    pub dropout: f64,
    /// The widths of the decoder's hidden layers.
    pub decoder: Vec<usize>,
    /// Those of the pose network that it tells apart.
    pub categories: Vec<String>,
}

pub const ATTENTION_HEADS: usize = 4;

impl ShapeConfig {
    /// Names the first rule that it breaks.
    pub fn check(&self) -> Result<(), String> {
        let mut lists = self.levels.iter().map(|level| &level.widths).chain([&self.global, &self.decoder]);
        let counts: Vec<_> = [self.points].into_iter().chain(self.levels.iter().map(|level| level.centers)).collect();
        let last_width = self.levels.last().and_then(|level| level.widths.last());
        let rules = [
            ((1..=16_384).contains(&self.points), "points must be from 1 to 16384"),
            ((1..=8).contains(&self.levels.len()), "there must be from 1 to 8 levels"),
            (
                counts.array_windows().all(|&[before, count]| (1..=before).contains(&count)),
                "a level's centers must be from 1 to the number of points before it",
            ),
            (self.levels.iter().all(|level| (1..=256).contains(&level.neighbors)), "neighbors must be from 1 to 256"),
            (
                lists.all(|list| (1..=16).contains(&list.len()) && list.iter().all(|width| (1..=2048).contains(width))),
                "a level, global and decoder each need 1 to 16 widths from 1 to 2048",
            ),
            (
                last_width.is_some_and(|width| width.is_multiple_of(ATTENTION_HEADS)),
                "the last level's last width must be a multiple of 4",
            ),
            (self.attention_layers <= 32, "attention_layers must be at most 32"),
            ((0.0..1.0).contains(&self.dropout), "dropout must be from 0 to under 1"),
        ];
        crate::pose::first_broken(&rules)
    }
}
