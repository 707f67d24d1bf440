use std::path::Path;

use akb_geometry::Random;
use akb_learn::{Checkpoint, CheckpointError, LayerNorm, Linear, Mlp, ParameterBuilder, Parameters, SelfAttention};
use tch::{Device, Kind, Tensor};

use super::config::ATTENTION_HEADS;
use super::places::PLACE_WIDTH;
use super::view::{POINT_WIDTH, context_width};
use super::{CORRECTION_WIDTH, PartView, ShapeConfig};
use crate::pose::{dropped_out, max_over_neighbors};

const FILE_KIND: &str = "shape";
const FILE_VERSION: u32 = 1;

/// A PointNet++ from a part's view to a code, and a decoder from that code and a place to a signed distance.
pub struct ShapeNetwork {
    pub config: ShapeConfig,
    pub parameters: Parameters,
    /// The names of the users' objects that it was trained on.
    pub trained_on: Vec<String>,
    device: Device,
    levels: Vec<Mlp>,
    context: Mlp,
    attention: Vec<SelfAttention>,
    attention_norm: LayerNorm,
    global: Mlp,
    correction: Mlp,
    /// Each hidden layer, and what the code adds to it.
    decoder: Vec<[Linear; 2]>,
    /// The code also weighs the last hidden layer.
    output: Linear,
}

// SAFETY: as for the pose network, its tensors are only read through `&self`.
unsafe impl Sync for ShapeNetwork {}

impl ShapeNetwork {
    /// `config` must have passed its `check`.
    pub fn new(config: ShapeConfig, seed: u64, device: Device) -> Self {
        let mut builder = ParameterBuilder::new(seed, device);
        let b = &mut builder;
        let from = |first: i64, rest: &[usize]| -> Vec<_> {
            [first].into_iter().chain(rest.iter().map(|&width| width as i64)).collect()
        };
        let (mut levels, mut width) = (Vec::new(), POINT_WIDTH as i64);
        for (index, level) in config.levels.iter().enumerate() {
            let widths = from(width + 3, &level.widths);
            levels.push(Mlp::new(b, &format!("level.{index}"), &widths));
            width = widths[level.widths.len()];
        }
        let (global, decoder) = (from(3 * width, &config.global), from(PLACE_WIDTH as i64, &config.decoder));
        let code = global[config.global.len()];
        Self {
            levels,
            context: Mlp::new(b, "context", &[context_width(&config) as i64, 2 * width, width]),
            attention: (0..config.attention_layers)
                .map(|n| SelfAttention::new(b, &format!("attention.{n}"), width, ATTENTION_HEADS as i64))
                .collect(),
            attention_norm: LayerNorm::new(b, "attention_norm", width),
            global: Mlp::new(b, "global", &global),
            correction: Mlp::new(b, "correction", &[code, code, CORRECTION_WIDTH as i64]),
            decoder: (decoder.windows(2).enumerate())
                .map(|(n, pair)| {
                    [("place", pair[0]), ("code", code)]
                        .map(|(name, inputs)| Linear::new(b, &format!("decoder.{n}.{name}"), inputs, pair[1]))
                })
                .collect(),
            output: Linear::new(b, "output", code, decoder[config.decoder.len()] + 1),
            parameters: builder.finish(),
            trained_on: Vec::new(),
            config,
            device,
        }
    }

    pub fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        let checkpoint = Checkpoint::load(path, FILE_KIND, FILE_VERSION)?;
        let config: ShapeConfig = checkpoint.get("network")?;
        config.check().map_err(|rule| checkpoint.unusable(format!("is unusable: {rule}")))?;
        let network = Self { trained_on: checkpoint.get("trained_on")?, ..Self::new(config, 0, device) };
        network.parameters.restore(&checkpoint, "")?;
        Ok(network)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::new(FILE_KIND, FILE_VERSION);
        checkpoint.set("network", &self.config);
        checkpoint.set("trained_on", &self.trained_on);
        self.parameters.store(&mut checkpoint, "");
        checkpoint
    }

    /// A code for each of at least one view. In training, `dropout` is the source of its choices.
    pub fn encode(&self, views: &[PartView], precision: Kind, dropout: Option<&mut Random>) -> Tensor {
        let parts = views.len() as i64;
        let tensor = |values: Vec<f32>, shape: &[i64]| {
            Tensor::from_slice(&values).view(shape).to(self.device).to_kind(precision)
        };
        let points = views.iter().flat_map(|view| view.points.as_flattened()).copied().collect();
        let mut features = tensor(points, &[parts, -1, POINT_WIDTH as i64]);
        for (index, (layers, level)) in self.levels.iter().zip(&self.config.levels).enumerate() {
            let (before, shape) = (features.size()[1], [parts, level.centers as i64, level.neighbors as i64, -1]);
            let groups = || views.iter().map(|view| &view.levels[index]);
            let rows =
                groups().zip(0..).flat_map(|(one, part)| one.members.iter().map(move |&n| part * before + n as i64));
            let rows = Tensor::from_slice(&rows.collect::<Vec<_>>()).to(self.device);
            let offsets = tensor(groups().flat_map(|one| one.offsets.as_flattened()).copied().collect(), &shape);
            let neighbors = features.flatten(0, 1).index_select(0, &rows).view(shape);
            features = max_over_neighbors(&layers.forward(&Tensor::cat(&[neighbors, offsets], 3)));
        }
        let context = views.iter().flat_map(|view| &view.context).copied().collect();
        let context = self.context.forward(&tensor(context, &[parts, -1]));
        let tokens =
            self.attention.iter().fold(features + context.unsqueeze(1), |tokens, layer| layer.forward(&tokens));
        let tokens = self.attention_norm.forward(&tokens);
        let most = max_over_neighbors(&tokens.unsqueeze(1)).squeeze_dim(1);
        let code = self.global.forward(&Tensor::cat(&[most, tokens.mean_dim(1, false, None), context], 1));
        match dropout.filter(|_| self.config.dropout > 0.0) {
            Some(random) => dropped_out(&code, self.config.dropout, random),
            None => code,
        }
    }

    /// As `[parts, CORRECTION_WIDTH]`.
    pub fn corrections(&self, codes: &Tensor) -> Tensor {
        self.correction.forward(codes).to_kind(Kind::Float)
    }

    /// Squashed distances as `[parts, places]`. `places` describes equally many for each code.
    pub fn decode(&self, codes: &Tensor, places: &[f32]) -> Tensor {
        let places = Tensor::from_slice(places).view([codes.size()[0], -1, PLACE_WIDTH as i64]);
        let hidden = self.decoder.iter().fold(places.to(self.device).to_kind(codes.kind()), |hidden, [place, code]| {
            let mut sum = place.forward(&hidden);
            sum += code.forward(codes).unsqueeze(1);
            sum.relu_()
        });
        let (output, width) = (self.output.forward(codes), hidden.size()[2]);
        let weights = output.narrow(1, 0, width).unsqueeze(2) / (width as f64).sqrt();
        hidden.matmul(&weights).squeeze_dim(2).to_kind(Kind::Float) + output.narrow(1, width, 1).to_kind(Kind::Float)
    }
}
