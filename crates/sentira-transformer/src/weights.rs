//! Makes a network of a family's tensors.

use fearless_simd::Level;

use crate::{
    config::{Config, Family},
    error::Result,
    net::{Activation, Layer, Linear, Net, Norm, Precision},
    tensors::Tensors,
};

const WORDS: &str = "embeddings.word_embeddings.weight";
const POSITIONS: &str = "embeddings.position_embeddings.weight";
const SEGMENTS: &str = "embeddings.token_type_embeddings.weight";

pub struct Loader<'a> {
    pub config: &'a Config,
    pub tensors: Tensors,
    pub level: Level,
    pub precision: Precision,
}

impl Loader<'_> {
    pub fn net(&self, has_head: bool) -> Result<Net> {
        let (Config { family, shape, first_position, .. }, width) = (self.config, self.config.shape.hidden_size);
        let table = |name| self.tensors.read(name, &[self.tensors.rows(name)?, width]);
        let mut positions = table(POSITIONS)?;
        positions.drain(..positions.len().min(first_position * width));
        if *family != Family::DistilBert {
            // Every token is in the first segment.
            let segments = table(SEGMENTS)?;
            positions.iter_mut().zip(segments[..width].iter().cycle()).for_each(|(own, segment)| *own += segment);
        }
        Ok(Net {
            head: has_head.then(|| self.head()).transpose()?,
            layers: (0..shape.num_hidden_layers).map(|index| self.layer(index)).collect::<Result<_>>()?,
            embedded: self.norm("embeddings.LayerNorm")?,
            words: table(WORDS)?,
            positions,
            width,
            heads: shape.num_attention_heads,
            level: self.level,
        })
    }

    fn layer(&self, index: usize) -> Result<Layer> {
        sentira_core::stop::check();
        let (stack, names) = match self.config.family {
            Family::DistilBert => (
                "transformer",
                "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
            ),
            _ => (
                "encoder",
                "attention.self.query attention.self.key attention.self.value attention.output.dense \
                 attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
            ),
        };
        let names = Vec::from_iter(names.split(' ').map(|name| format!("{stack}.layer.{index}.{name}")));
        let (width, inner) = (self.config.shape.hidden_size, self.config.shape.intermediate_size);
        let plain = |names, shape| self.linear(names, shape, Activation::None, self.precision);
        Ok(Layer {
            query: plain(&names[..1], [width, width])?,
            pair: plain(&names[1..3], [width, width])?,
            merge: plain(&names[3..4], [width, width])?,
            merged: self.norm(&names[4])?,
            widen: self.linear(&names[5..6], [inner, width], self.config.activation, self.precision)?,
            narrow: plain(&names[6..7], [width, inner])?,
            narrowed: self.norm(&names[7])?,
        })
    }

    /// It reads one state for each window, so it costs nothing to keep it exact.
    fn head(&self) -> Result<[Linear; 2]> {
        let (first, activation, last) = match self.config.family {
            Family::Bert => ("pooler.dense", Activation::Tanh, "classifier"),
            Family::DistilBert => ("pre_classifier", Activation::Relu, "classifier"),
            Family::Roberta => ("classifier.dense", Activation::Tanh, "classifier.out_proj"),
        };
        let (width, labels) = (self.config.shape.hidden_size, self.tensors.rows(&format!("{last}.weight"))?);
        Ok([
            self.linear(&[first.into()], [width, width], activation, Precision::F32)?,
            self.linear(&[last.into()], [labels, width], Activation::None, Precision::F32)?,
        ])
    }

    /// One that gives the outputs of all these layers, side by side.
    fn linear(
        &self,
        names: &[String],
        shape: [usize; 2],
        activation: Activation,
        precision: Precision,
    ) -> Result<Linear> {
        let joined = |part: &str, shape: &[usize]| {
            let parts = names.iter().map(|name| self.tensors.read(&format!("{name}.{part}"), shape));
            parts.reduce(|first, second| Ok([first?, second?].concat())).unwrap_or(Ok(Vec::new()))
        };
        let (weights, bias) = (joined("weight", &shape), joined("bias", &shape[..1]));
        Ok(Linear::new(self.level, &weights?, &bias?, activation, precision))
    }

    fn norm(&self, name: &str) -> Result<Norm> {
        let read = |part| self.tensors.read(&format!("{name}.{part}"), &[self.config.shape.hidden_size]);
        Ok(Norm::new(&read("weight")?, &read("bias")?, self.config.epsilon))
    }
}
