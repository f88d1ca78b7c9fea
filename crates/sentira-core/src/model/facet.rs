//! Models that read text as a built-in one does, with a network of their own: for targets, or for emotions.

use super::{Card, Head, Model, Trained, file::no_encoder};
use crate::{
    features::{Lists, Vocabulary},
    labels::{Labels, Task},
    learn::Readout,
    linear::{Decoder, Linear},
    network::Network,
    recipe::{Classifier, Recipe},
    storage::{Array, FormatError, Sections},
};

const EMBEDDINGS: &str = "network.embeddings";

impl Model {
    /// Its network, for another to be tuned from.
    pub fn network(&self) -> Option<&Network> {
        self.network.as_ref()
    }

    /// The words that its network knows.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The same model with another network for its vocabulary, and a temperature for that.
    pub fn with_network(&self, card: Card, network: Network, neutral_bias: f64, temperature: f64) -> Self {
        let mut model = Self { card, network: Some(network), ..self.bare() };
        model.settings.scoring.neutral_bias = neutral_bias;
        model.settings.temperatures.fill(temperature);
        model
    }

    /// The same model, but giving each of these labels whose probability reaches its threshold.
    pub fn with_readout(self, labels: &[(&str, f64)], readout: &Readout) -> Self {
        let lean = labels.iter().map(|(_, threshold)| ((1.0 - threshold) / threshold).ln()).collect();
        let classifiers = vec![Classifier { builtin: true, ..Classifier::default() }];
        let (fields, decoder) = (vec!["text".into()], Decoder { lean, spread: 1.0 });
        let trained = Trained::of_weights(
            Recipe { task: Some(Task::MultiLabel), classifiers, ..Recipe::default() },
            Head { fields, acceptance: self.acceptance(), decoder, encoder: None },
            Linear::dense(Lists::none(&self.text), readout.weights.clone(), readout.bias.clone()),
        );
        Self {
            labels: Labels::several(labels.iter().map(|own| own.0.to_owned()).collect()),
            trained: Some(trained),
            ..self
        }
    }

    /// The bytes of a file that holds only what differs from `base`: of the embeddings, those up to the last that does.
    pub fn to_bytes_beside(&self, base: &Self) -> Result<Vec<u8>, FormatError> {
        let (mut own, base) = (self.sections(), base.sections());
        let [new, old]: [Array<u8>; 2] = [own.array(EMBEDDINGS)?, base.array(EMBEDDINGS)?];
        let len = new.iter().zip(&*old).rposition(|(new, old)| new != old).map_or(1, |last| last + 1);
        own.set_array(EMBEDDINGS, &new[..len.next_multiple_of(crate::network::WIDTH)].to_vec().into());
        Ok(own.without(&base).to_bytes())
    }

    /// Uses such a file, which is embedded in the program, beside this model.
    pub fn open_beside(&self, bytes: &'static [u8]) -> Result<Self, FormatError> {
        let (mut own, base) = (Sections::from_static(bytes)?, self.sections());
        let [new, old]: [Array<u8>; 2] = [own.array(EMBEDDINGS)?, base.array(EMBEDDINGS)?];
        if new.len() < old.len() {
            own.set_array(EMBEDDINGS, &[&new, &old[new.len()..]].concat().into());
        }
        Ok(Self::load(&own.over(base), no_encoder)?.lending(self.lender))
    }
}
