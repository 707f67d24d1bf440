//! Each layer acts on the last dimension, and computes in the type of its input.

use tch::{Kind, Tensor};

use crate::ParameterBuilder;

pub struct Linear {
    weight: Tensor,
    bias: Tensor,
}

impl Linear {
    /// Initialised as in PyTorch.
    pub fn new(builder: &mut ParameterBuilder, name: &str, inputs: i64, outputs: i64) -> Self {
        let bound = (inputs as f32).sqrt().recip();
        Self {
            weight: builder.uniform(format!("{name}.weight"), &[outputs, inputs], bound),
            bias: builder.uniform(format!("{name}.bias"), &[outputs], bound),
        }
    }

    pub fn forward(&self, input: &Tensor) -> Tensor {
        input.linear(&self.weight.to_kind(input.kind()), Some(self.bias.to_kind(input.kind())))
    }
}

pub struct LayerNorm {
    weight: Tensor,
    bias: Tensor,
}

impl LayerNorm {
    pub fn new(builder: &mut ParameterBuilder, name: &str, width: i64) -> Self {
        Self {
            weight: builder.constant(format!("{name}.weight"), &[width], 1.0),
            bias: builder.constant(format!("{name}.bias"), &[width], 0.0),
        }
    }

    pub fn forward(&self, input: &Tensor) -> Tensor {
        let [weight, bias] = [&self.weight, &self.bias].map(|tensor| tensor.to_kind(input.kind()));
        input.layer_norm(weight.size(), Some(weight), Some(bias), 1e-5, false)
    }
}

/// Linear layers with a ReLU between each two.
pub struct Mlp {
    hidden: Vec<(Linear, Option<LayerNorm>)>,
    output: Linear,
}

impl Mlp {
    /// `widths` runs from the input to the output.
    pub fn new(builder: &mut ParameterBuilder, name: &str, widths: &[i64]) -> Self {
        Self::build(builder, name, widths, false)
    }

    /// With a `LayerNorm` before each ReLU.
    pub fn normalized(builder: &mut ParameterBuilder, name: &str, widths: &[i64]) -> Self {
        Self::build(builder, name, widths, true)
    }

    fn build(builder: &mut ParameterBuilder, name: &str, widths: &[i64], normalized: bool) -> Self {
        let last = widths.len() - 2;
        let hidden = (0..last)
            .map(|n| {
                let linear = Linear::new(builder, &format!("{name}.{n}"), widths[n], widths[n + 1]);
                (linear, normalized.then(|| LayerNorm::new(builder, &format!("{name}.{n}.norm"), widths[n + 1])))
            })
            .collect();
        Self { hidden, output: Linear::new(builder, &format!("{name}.{last}"), widths[last], widths[last + 1]) }
    }

    pub fn forward(&self, input: &Tensor) -> Tensor {
        self.forward_through(input, input.kind())
    }

    /// With the hidden layers alone computing in `kind`.
    pub fn forward_through(&self, input: &Tensor, kind: Kind) -> Tensor {
        let features = self.hidden.iter().fold(input.to_kind(kind), |features, (linear, norm)| match norm {
            Some(norm) => norm.forward(&linear.forward(&features)).relu_(),
            None => linear.forward(&features).relu_(),
        });
        self.output.forward(&features.to_kind(input.kind()))
    }
}

/// A pre-norm transformer layer over `[batch, tokens, width]`.
pub struct SelfAttention {
    heads: i64,
    attention_norm: LayerNorm,
    query_key_value: Linear,
    mix: Linear,
    feed_norm: LayerNorm,
    feed: Mlp,
}

impl SelfAttention {
    pub fn new(builder: &mut ParameterBuilder, name: &str, width: i64, heads: i64) -> Self {
        Self {
            heads,
            attention_norm: LayerNorm::new(builder, &format!("{name}.attention_norm"), width),
            query_key_value: Linear::new(builder, &format!("{name}.query_key_value"), width, 3 * width),
            mix: Linear::new(builder, &format!("{name}.mix"), width, width),
            feed_norm: LayerNorm::new(builder, &format!("{name}.feed_norm"), width),
            feed: Mlp::new(builder, &format!("{name}.feed"), &[width, 2 * width, width]),
        }
    }

    pub fn forward(&self, tokens: &Tensor) -> Tensor {
        let shape = tokens.size();
        let projected = self.query_key_value.forward(&self.attention_norm.forward(tokens));
        let split = projected.view([shape[0], shape[1], 3, self.heads, -1]).permute([2, 0, 3, 1, 4]).unbind(0);
        let scores = split[0].matmul(&split[1].transpose(2, 3)) / ((shape[2] / self.heads) as f64).sqrt();
        let attended = scores.softmax(-1, None).matmul(&split[2]).transpose(1, 2).reshape(&shape);
        let tokens = tokens + self.mix.forward(&attended);
        self.feed.forward(&self.feed_norm.forward(&tokens)) + tokens
    }
}
