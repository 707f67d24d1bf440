use std::path::Path;

use akb_learn::{Checkpoint, CheckpointError, LayerNorm, Linear, Mlp, ParameterBuilder, Parameters, SelfAttention};
use tch::{Device, Kind, Tensor};

use super::{Heads, Input, NetworkConfig};

const FILE_KIND: &str = "pose";
const FILE_VERSION: u32 = 1;
/// Brings the offsets to a centre's neighbours to about unit size.
const OFFSET_GAIN: f32 = 10.0;
/// A centre's position, and what is known of the whole view: its scale, and the camera's elevation and distance.
const PLACE_WIDTH: i64 = 6;

/// A PointNet++ with two set abstractions, attention among the coarse centres, and propagation back to the fine ones.
pub struct PoseNetwork {
    pub config: NetworkConfig,
    pub parameters: Parameters,
    device: Device,
    fine: Mlp,
    fine_place: Mlp,
    coarse_neighbor: Linear,
    coarse_center: Linear,
    coarse: Linear,
    coarse_place: Mlp,
    attention: Vec<SelfAttention>,
    attention_norm: LayerNorm,
    from_coarse: Linear,
    from_fine: Linear,
    vote: Linear,
    heads: Linear,
}

/// Both are `[clouds, fine centres, channels]`.
pub struct Output {
    /// Laid out as `Heads` says.
    pub votes: Tensor,
    /// What the heads read.
    pub features: Tensor,
}

impl PoseNetwork {
    /// `config` must have passed its `check`.
    pub fn new(config: NetworkConfig, seed: u64, device: Device) -> Self {
        let mut builder = ParameterBuilder::new(seed, device);
        let b = &mut builder;
        let ([fine_hidden, fine], [coarse_hidden, coarse]) =
            (config.fine.widths.map(|width| width as i64), config.coarse.widths.map(|width| width as i64));
        let vote = config.vote_width as i64;
        Self {
            fine: Mlp::new(b, "fine", &[3, fine_hidden, fine]),
            fine_place: Mlp::new(b, "fine_place", &[PLACE_WIDTH, fine, fine]),
            coarse_neighbor: Linear::new(b, "coarse_neighbor", fine, coarse_hidden),
            coarse_center: Linear::new(b, "coarse_center", fine, coarse_hidden),
            coarse: Linear::new(b, "coarse", coarse_hidden, coarse),
            coarse_place: Mlp::new(b, "coarse_place", &[PLACE_WIDTH, coarse, coarse]),
            attention: (0..config.attention_layers)
                .map(|n| SelfAttention::new(b, &format!("attention.{n}"), coarse, config.attention_heads as i64))
                .collect(),
            attention_norm: LayerNorm::new(b, "attention_norm", coarse),
            from_coarse: Linear::new(b, "from_coarse", coarse, vote),
            from_fine: Linear::new(b, "from_fine", fine, vote),
            vote: Linear::new(b, "vote", vote, vote),
            heads: Linear::new(b, "heads", vote, Heads::new(&config).width() as i64),
            parameters: builder.finish(),
            config,
            device,
        }
    }

    pub fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, FILE_KIND, FILE_VERSION)?;
        let config: NetworkConfig = checkpoint.get("network")?;
        config.check().map_err(|rule| checkpoint.unusable(format!("is unusable: {rule}")))?;
        let network = Self::new(config, 0, device);
        network.parameters.restore(&checkpoint, "")?;
        Ok(network)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(FILE_KIND, FILE_VERSION);
        checkpoint.set("network", &self.config);
        self.parameters.store(&mut checkpoint, "");
        checkpoint
    }

    /// Computes in `precision`. There must be at least one input.
    pub fn forward(&self, inputs: &[Input], precision: Kind) -> Output {
        let Batch { offsets, places, groups } = Batch::new(inputs, &self.config, self.device);
        let (clouds, coarse_centers) = (inputs.len() as i64, self.config.coarse.centers as i64);
        let coarse_part = |tensor: &Tensor| tensor.narrow(1, 0, coarse_centers).contiguous();
        let spread = interpolation(&places.narrow(2, 0, 3), coarse_centers).to_kind(precision);
        let places = places.to_kind(precision);

        let fine =
            max_over_neighbors(&self.fine.forward(&offsets.to_kind(precision))) + self.fine_place.forward(&places);
        // The first layer is linear, so it is applied once to each point and not once to each pair.
        let neighbors = self.coarse_neighbor.forward(&fine).flatten(0, 1).index_select(0, &groups);
        let neighbors = neighbors.view([clouds, coarse_centers, self.config.coarse.neighbors as i64, -1]);
        let pairs = (neighbors + self.coarse_center.forward(&coarse_part(&fine)).unsqueeze(2)).relu_();
        let tokens =
            max_over_neighbors(&self.coarse.forward(&pairs)) + self.coarse_place.forward(&coarse_part(&places));
        let tokens = self.attention.iter().fold(tokens, |tokens, layer| layer.forward(&tokens));

        let context = spread.matmul(&self.from_coarse.forward(&self.attention_norm.forward(&tokens)));
        let features = self.vote.forward(&(context + self.from_fine.forward(&fine)).relu_()).relu_();
        Output { votes: self.heads.forward(&features).to_kind(Kind::Float), features }
    }
}

struct Batch {
    offsets: Tensor,
    places: Tensor,
    /// Rows of the whole batch's fine centres.
    groups: Tensor,
}

impl Batch {
    fn new(inputs: &[Input], config: &NetworkConfig, device: Device) -> Self {
        let (mut offsets, mut places, mut groups) = (Vec::<[f32; 3]>::new(), Vec::new(), Vec::new());
        for (cloud, input) in inputs.iter().enumerate() {
            offsets.extend(input.offsets.iter().map(|offset| <[f32; 3]>::from(offset * OFFSET_GAIN)));
            let (size, view) = ((input.scale / 0.2).ln(), input.viewpoint());
            let (elevation, distance) = (view.z.atan2(-view.y) - 0.8, view.norm().clamp(0.3, 1.5) - 0.8);
            let place =
                |at: &nalgebra::Point3<f32>| [2.0 * at.x, 2.0 * at.y, 3.0 * at.z - 1.0, size, elevation, distance];
            places.extend(input.centers.iter().map(place));
            groups.extend(input.groups.iter().map(|&center| (cloud * config.fine.centers) as i64 + i64::from(center)));
        }
        let (clouds, centers) = (inputs.len() as i64, config.fine.centers as i64);
        Self {
            offsets: Tensor::from_slice(offsets.as_flattened()).view([clouds, centers, -1, 3]).to(device),
            places: Tensor::from_slice(places.as_flattened()).view([clouds, centers, PLACE_WIDTH]).to(device),
            groups: Tensor::from_slice(&groups).to(device),
        }
    }
}

/// From `[clouds, centres, neighbours, channels]`. Pooling is vectorised on the CPU, where `max` is not.
fn max_over_neighbors(features: &Tensor) -> Tensor {
    let window = [1, features.size()[2]];
    features.permute([0, 3, 1, 2]).max_pool2d(window, window, 0, 1, false).permute([0, 2, 3, 1]).squeeze_dim(2)
}

/// Inverse-distance weights from the coarse centres to all centres, as `[clouds, centres, coarse centres]`.
fn interpolation(positions: &Tensor, coarse_centers: i64) -> Tensor {
    let distances = Tensor::cdist(positions, &positions.narrow(1, 0, coarse_centers), 2.0, None);
    let weights = (distances.square() + 0.02).square().reciprocal();
    &weights / weights.sum_dim_intlist(2, true, None)
}
