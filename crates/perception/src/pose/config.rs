use serde::{Deserialize, Serialize};

/// The shape of a pose network. It is stored with the weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkConfig {
    /// How many of a cloud's points are used.
    pub points: usize,
    /// The first set abstraction. Its centres are the points that vote.
    pub fine: Level,
    pub coarse: Level,
    /// Over the coarse centres, in place of PointNet++'s global abstraction.
    pub attention_layers: usize,
    pub attention_heads: usize,
    pub vote_width: usize,
    /// K: the most parts that an object can have, with its base.
    pub parts: usize,
    /// What it can recognise, besides rigid objects.
    pub categories: Vec<Category>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub centers: usize,
    pub neighbors: usize,
    /// Of the two layers that are applied to each neighbour.
    pub widths: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub name: String,
    /// What its moving parts are called.
    pub part: String,
}

impl NetworkConfig {
    /// Names the first rule that it breaks.
    pub fn check(&self) -> Result<(), String> {
        let (fine, coarse) = (&self.fine, &self.coarse);
        let widths = [fine.widths, coarse.widths, [self.vote_width, self.attention_heads]];
        let rules = [
            ((1..=16_384).contains(&self.points), "points must be from 1 to 16384"),
            ((1..=self.points).contains(&fine.centers), "fine.centers must be from 1 to points"),
            ((1..=fine.centers).contains(&coarse.centers), "coarse.centers must be from 1 to fine.centers"),
            (
                [fine, coarse].iter().all(|level| (1..=256).contains(&level.neighbors)),
                "neighbors must be from 1 to 256",
            ),
            (widths.as_flattened().iter().all(|width| (1..=2048).contains(width)), "widths must be from 1 to 2048"),
            (
                coarse.widths[1].is_multiple_of(self.attention_heads),
                "attention_heads must divide the last coarse width",
            ),
            (self.attention_layers <= 32, "attention_layers must be at most 32"),
            ((2..=16).contains(&self.parts), "parts must be from 2 to 16"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(format!("in the network, {rule}")))
    }
}
