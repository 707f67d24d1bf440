use std::path::Path;

use akb_geometry::Random;
use akb_learn::{Checkpoint, CheckpointError, LayerNorm, Linear, Mlp, ParameterBuilder, Parameters, SelfAttention};
use rand::RngExt;
use tch::{Device, Kind, Tensor};

use super::batch::{Batch, PLACE_WIDTH};
use super::{Heads, Input, NetworkConfig, floats};

const FILE_KIND: &str = "pose";
const FILE_VERSION: u32 = 3;

/// A PointNet++: set abstractions, attention among the coarse centres, and propagation back to the voters.
pub struct PoseNetwork {
    pub config: NetworkConfig,
    pub parameters: Parameters,
    /// The names of the users' objects that it was trained on.
    pub trained_on: Vec<String>,
    device: Device,
    fine: Mlp,
    fine_place: Mlp,
    coarse_neighbor: Linear,
    coarse_center: Linear,
    coarse: Mlp,
    coarse_place: Mlp,
    attention: Vec<SelfAttention>,
    attention_norm: LayerNorm,
    global: Option<(Mlp, Propagation)>,
    to_fine: Propagation,
    to_voters: Option<Propagation>,
    heads: Linear,
}

// SAFETY: through `&self` its tensors are only read, and libtorch lets threads read and differentiate shared tensors.
// The optimiser writes to them only between steps, when no other thread holds the network.
unsafe impl Sync for PoseNetwork {}

/// Both are `[clouds, voters, channels]`.
pub struct Output {
    /// Laid out as `Heads` says.
    pub votes: Tensor,
    /// What the heads read.
    pub features: Tensor,
}

/// Joins the features of a coarser level with those of a finer one.
struct Propagation {
    from_above: Linear,
    from_here: Linear,
    rest: Vec<Linear>,
}

impl Propagation {
    fn new(builder: &mut ParameterBuilder, name: &str, [above, here]: [i64; 2], widths: &[i64]) -> Self {
        Self {
            from_above: Linear::new(builder, &format!("{name}.above"), above, widths[0]),
            from_here: Linear::new(builder, &format!("{name}.here"), here, widths[0]),
            rest: (1..widths.len())
                .map(|n| Linear::new(builder, &format!("{name}.{n}"), widths[n - 1], widths[n]))
                .collect(),
        }
    }

    /// The first layer is linear, so it is applied before `spread` multiplies the rows.
    fn forward(&self, above: &Tensor, here: &Tensor, spread: impl Fn(Tensor) -> Tensor) -> Tensor {
        let joined = (self.from_here.forward(here) + spread(self.from_above.forward(above))).relu_();
        self.rest.iter().fold(joined, |features, layer| layer.forward(&features).relu_())
    }
}

impl PoseNetwork {
    /// `config` must have passed its `check`.
    pub fn new(config: NetworkConfig, seed: u64, device: Device) -> Self {
        let mut builder = ParameterBuilder::new(seed, device);
        let b = &mut builder;
        let [to_coarse, to_fine, to_voters] = &config.propagation;
        let [fine_widths, coarse_widths, global, to_coarse, to_fine, to_voters] =
            [&config.fine.widths, &config.coarse.widths, &config.global, to_coarse, to_fine, to_voters]
                .map(|widths| widths.iter().map(|&width| width as i64).collect::<Vec<_>>());
        let last = |widths: &[i64], otherwise| widths.last().copied().unwrap_or(otherwise);
        let [fine, coarse, at_fine] = [&fine_widths, &coarse_widths, &to_fine].map(|widths| last(widths, 0));
        Self {
            fine: Mlp::new(b, "fine", &[&[3], &fine_widths[..]].concat()),
            fine_place: Mlp::new(b, "fine_place", &[PLACE_WIDTH as i64, fine, fine]),
            coarse_neighbor: Linear::new(b, "coarse_neighbor", fine, coarse_widths[0]),
            coarse_center: Linear::new(b, "coarse_center", fine, coarse_widths[0]),
            coarse: Mlp::new(b, "coarse", &coarse_widths),
            coarse_place: Mlp::new(b, "coarse_place", &[PLACE_WIDTH as i64, coarse, coarse]),
            attention: (0..config.attention_layers)
                .map(|n| SelfAttention::new(b, &format!("attention.{n}"), coarse, config.attention_heads as i64))
                .collect(),
            attention_norm: LayerNorm::new(b, "attention_norm", coarse),
            global: global.last().map(|&width| {
                (
                    Mlp::new(b, "global", &[&[coarse], &global[..]].concat()),
                    Propagation::new(b, "to_coarse", [width, coarse], &to_coarse),
                )
            }),
            to_fine: Propagation::new(b, "to_fine", [last(&to_coarse, coarse), fine], &to_fine),
            to_voters: (!to_voters.is_empty())
                .then(|| Propagation::new(b, "to_voters", [at_fine, PLACE_WIDTH as i64], &to_voters)),
            heads: Linear::new(b, "heads", last(&to_voters, at_fine), Heads::new(&config).width() as i64),
            parameters: builder.finish(),
            trained_on: Vec::new(),
            config,
            device,
        }
    }

    pub fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, FILE_KIND, FILE_VERSION)?;
        let config: NetworkConfig = checkpoint.get("network")?;
        config.check().map_err(|rule| checkpoint.unusable(format!("is unusable: {rule}")))?;
        let network = Self { trained_on: checkpoint.get("trained_on")?, ..Self::new(config, 0, device) };
        network.parameters.restore(&checkpoint, "")?;
        Ok(network)
    }

    /// A hash of the weights, in 24 bits, which a float holds exactly.
    pub fn fingerprint(&self) -> f32 {
        let weights = floats(&self.parameters.flat());
        (weights.iter().fold(0u32, |hash, weight| hash.wrapping_mul(31).wrapping_add(weight.to_bits())) >> 8) as f32
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(FILE_KIND, FILE_VERSION);
        checkpoint.set("network", &self.config);
        checkpoint.set("trained_on", &self.trained_on);
        self.parameters.store(&mut checkpoint, "");
        checkpoint
    }

    /// Computes in `precision`. There must be at least one input. In training, `dropout` is the source of its choices.
    pub fn forward(&self, inputs: &[Input], precision: Kind, dropout: Option<&mut Random>) -> Output {
        let Batch { offsets, places, groups } = Batch::new(inputs, &self.config, self.device);
        let [fine_centers, coarse_centers] = [&self.config.fine, &self.config.coarse].map(|level| level.centers as i64);
        let first = |tensor: &Tensor, count| tensor.narrow(1, 0, count).contiguous();
        let positions = places.narrow(2, 0, 3).contiguous();
        let places = places.to_kind(precision);

        let fine = max_over_neighbors(&self.fine.forward(&offsets.to_kind(precision)))
            + self.fine_place.forward(&first(&places, fine_centers));
        // The first layer is linear, so it is applied once to each point and not once to each pair.
        let neighbors = self.coarse_neighbor.forward(&fine).flatten(0, 1).index_select(0, &groups);
        let neighbors = neighbors.view([inputs.len() as i64, coarse_centers, self.config.coarse.neighbors as i64, -1]);
        let pairs = (neighbors + self.coarse_center.forward(&first(&fine, coarse_centers)).unsqueeze(2)).relu_();
        let tokens = max_over_neighbors(&self.coarse.forward(&pairs))
            + self.coarse_place.forward(&first(&places, coarse_centers));
        let mut tokens =
            self.attention_norm.forward(&self.attention.iter().fold(tokens, |tokens, layer| layer.forward(&tokens)));
        if let Some((global, to_coarse)) = &self.global {
            tokens =
                to_coarse.forward(&max_over_neighbors(&global.forward(&tokens).unsqueeze(1)), &tokens, |whole| whole);
        }

        let spread = |above: Tensor, to: i64| {
            interpolation(&first(&positions, to), above.size()[1]).to_kind(precision).matmul(&above)
        };
        let mut features = self.to_fine.forward(&tokens, &fine, |above| spread(above, fine_centers));
        if let Some(to_voters) = &self.to_voters {
            features = to_voters.forward(&features, &places, |above| spread(above, self.config.voters as i64));
        }
        let thinned = dropout
            .filter(|_| self.config.dropout > 0.0)
            .map(|random| dropped_out(&features, self.config.dropout, random));
        Output { votes: self.heads.forward(thinned.as_ref().unwrap_or(&features)).to_kind(Kind::Float), features }
    }
}

/// Its mask does not come from libtorch's generator, which all threads share.
pub fn dropped_out(features: &Tensor, share: f64, random: &mut Random) -> Tensor {
    let kept = (1.0 - share).recip() as f32;
    let mask: Vec<_> =
        (0..features.numel()).map(|_| if random.random::<f32>() < share as f32 { 0.0 } else { kept }).collect();
    features * Tensor::from_slice(&mask).view_as(features).to(features.device()).to_kind(features.kind())
}

/// From `[clouds, centres, neighbours, channels]`. Pooling is vectorised on the CPU, where `max` is not.
pub fn max_over_neighbors(features: &Tensor) -> Tensor {
    let window = [1, features.size()[2]];
    features.permute([0, 3, 1, 2]).max_pool2d(window, window, 0, 1, false).permute([0, 2, 3, 1]).squeeze_dim(2)
}

/// Inverse-distance weights from the first `sources` points to all, as `[clouds, points, sources]`.
fn interpolation(positions: &Tensor, sources: i64) -> Tensor {
    // About a fifth of the squared distance between two neighbouring sources.
    let softness = 0.64 / sources as f64;
    let mut weights = Tensor::cdist(positions, &positions.narrow(1, 0, sources), 2.0, None).square_();
    weights += softness;
    let mut weights = weights.square_().reciprocal_();
    weights /= weights.sum_dim_intlist(2, true, None);
    weights
}
