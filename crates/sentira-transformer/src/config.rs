//! A model's `config.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    error::{Result, damaged, require},
    net::Activation,
};

pub const FILE: &str = "config.json";
/// Far above any real size, and low enough that sums of products of bytes fit in 32 bits.
const WIDEST: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Bert,
    DistilBert,
    /// XLM-R and CamemBERT differ only in their tokenisers.
    Roberta,
}

#[derive(Deserialize)]
pub struct Shape {
    #[serde(alias = "dim")]
    pub hidden_size: usize,
    #[serde(alias = "hidden_dim")]
    pub intermediate_size: usize,
    #[serde(alias = "n_heads")]
    pub num_attention_heads: usize,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys {
    model_type: Option<String>,
    architectures: Option<Vec<String>>,
    hidden_act: Option<String>,
    activation: Option<String>,
    position_embedding_type: Option<String>,
    is_decoder: bool,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<u16>,
    id2label: Option<BTreeMap<usize, String>>,
    problem_type: Option<String>,
}

pub struct Config {
    pub family: Family,
    pub shape: Shape,
    pub activation: Activation,
    pub epsilon: f32,
    /// The row of the position table that the first token takes.
    pub first_position: usize,
    keys: Keys,
}

impl Config {
    pub fn new(json: &str) -> Result<Self> {
        let keys: Keys = serde_json::from_str(json).map_err(|error| damaged(FILE, error))?;
        let unsupported = |what: &str, own: &str| {
            format!(
                "its {what} is {own:.60?}, which is not supported; choose a plain BERT, DistilBERT, RoBERTa, XLM-R or CamemBERT model"
            )
        };
        let family = match keys.model_type.as_deref().ok_or_else(|| damaged(FILE, "it has no model_type"))? {
            "bert" => Family::Bert,
            "distilbert" => Family::DistilBert,
            "roberta" | "xlm-roberta" | "camembert" => Family::Roberta,
            other => return Err(unsupported("architecture", other)),
        };
        let named = if family == Family::DistilBert { &keys.activation } else { &keys.hidden_act };
        let activation = match named.as_deref().unwrap_or("gelu") {
            "gelu" | "gelu_python" => Activation::Gelu,
            "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Activation::TanhGelu,
            "relu" => Activation::Relu,
            other => return Err(unsupported("activation", other)),
        };
        let positions = keys.position_embedding_type.as_deref().unwrap_or("absolute");
        require(positions == "absolute", || unsupported("position_embedding_type", positions))?;
        require(!keys.is_decoder, || unsupported("attention", "causal"))?;

        let shape: Shape = serde_json::from_str(json).map_err(|error| damaged(FILE, error))?;
        let sizes = [shape.hidden_size, shape.intermediate_size, shape.num_attention_heads, shape.num_hidden_layers];
        let is_sound = sizes.iter().all(|size| (1..=WIDEST).contains(size)) && sizes[0].is_multiple_of(sizes[2]);
        require(is_sound, || damaged(FILE, "no model has such sizes"))?;
        let first_position =
            if family == Family::Roberta { usize::from(keys.pad_token_id.unwrap_or(1)) + 1 } else { 0 };
        let epsilon = keys.layer_norm_eps.filter(|_| family != Family::DistilBert).unwrap_or(1e-12);
        Ok(Self { family, shape, activation, epsilon, first_position, keys })
    }

    /// Refuses a model that says it gives no labels to whole texts.
    pub fn check_classifies(&self) -> Result<()> {
        let kinds = self.keys.architectures.as_deref().unwrap_or_default();
        require(kinds.is_empty() || kinds.iter().any(|own| own.ends_with("ForSequenceClassification")), || {
            format!(
                "it is a {:.60}, and no sequence classifier; choose one that is, or give this to `sentira train --encoder`",
                kinds[0]
            )
        })?;
        require(self.keys.problem_type.as_deref() != Some("regression"), || {
            "it predicts numbers on a scale that it does not state; choose a classifier, or give this to `sentira train --encoder`".into()
        })
    }

    /// The name of each of this many outputs.
    pub fn labels(&self, count: usize) -> Result<Vec<String>> {
        let Some(named) = &self.keys.id2label else { return Ok((0..count).map(|id| format!("LABEL_{id}")).collect()) };
        require(named.keys().copied().eq(0..count), || {
            damaged(FILE, format!("id2label must name the weights' {count} outputs"))
        })?;
        Ok(named.values().cloned().collect())
    }

    pub fn is_multi_label(&self) -> bool {
        self.keys.problem_type.as_deref() == Some("multi_label_classification")
    }
}
