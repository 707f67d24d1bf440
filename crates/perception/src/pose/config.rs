use serde::{Deserialize, Serialize};

/// The shape of a pose network. It is stored with the weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkConfig {
    /// How many of a cloud's points are used.
    pub points: usize,
    /// How many of them vote: the centres of `fine`, and then others.
    pub voters: usize,
    /// The two set abstractions.
    pub fine: Level,
    pub coarse: Level,
    /// The widths of PointNet++'s global abstraction, which may be left out.
    pub global: Vec<usize>,
    /// Over the coarse centres.
    pub attention_layers: usize,
    pub attention_heads: usize,
    /// The widths of the layers that bring features back to the coarse centres, the fine ones and the voters. The first
    /// go with `global`, and the last with voters that are no centres.
    pub propagation: [Vec<usize>; 3],
    /// Before the heads.
    pub dropout: f64,
    /// What it can recognise, besides rigid objects. The last stands for all others.
    pub categories: Vec<Category>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub centers: usize,
    pub neighbors: usize,
    /// Of the layers that are applied to each neighbour.
    pub widths: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub name: String,
    /// What its moving parts are called, and the most that it has.
    pub part: String,
    pub joints: usize,
}

impl NetworkConfig {
    /// Names the first rule that it breaks.
    pub fn check(&self) -> Result<(), String> {
        let (fine, coarse) = (&self.fine, &self.coarse);
        let [to_coarse, to_fine, to_voters] = &self.propagation;
        let mut widths =
            [&fine.widths, &coarse.widths, &self.global, to_coarse, to_fine, to_voters].into_iter().flatten();
        let levels = [fine, coarse];
        let rules = [
            ((1..=16_384).contains(&self.points), "points must be from 1 to 16384"),
            ((1..=self.points).contains(&self.voters), "voters must be from 1 to points"),
            ((1..=self.voters).contains(&fine.centers), "fine.centers must be from 1 to voters"),
            ((1..=fine.centers).contains(&coarse.centers), "coarse.centers must be from 1 to fine.centers"),
            (levels.iter().all(|level| (1..=256).contains(&level.neighbors)), "neighbors must be from 1 to 256"),
            (levels.iter().all(|level| level.widths.len() >= 2), "a level needs at least two widths"),
            (widths.all(|width| (1..=2048).contains(width)), "widths must be from 1 to 2048"),
            (self.global.is_empty() == to_coarse.is_empty(), "global and the first propagation go together"),
            (!to_fine.is_empty(), "the second propagation needs a width"),
            (
                to_voters.is_empty() == (self.voters == fine.centers),
                "the last propagation goes with more voters than fine.centers",
            ),
            (
                self.attention_heads > 0
                    && coarse.widths.last().is_some_and(|width| width.is_multiple_of(self.attention_heads)),
                "attention_heads must divide the last coarse width",
            ),
            (self.attention_layers <= 32, "attention_layers must be at most 32"),
            ((0.0..1.0).contains(&self.dropout), "dropout must be from 0 to under 1"),
            (!self.categories.is_empty(), "there must be a category"),
        ];
        first_broken(&rules)
    }
}

pub fn first_broken(rules: &[(bool, &str)]) -> Result<(), String> {
    rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(format!("in the network, {rule}")))
}
