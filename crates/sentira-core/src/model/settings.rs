use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    features::{LANGUAGE_CLASSES, Language},
    learn::TrainingSettings,
};

/// Every setting of a built-in model. It displays as TOML.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkSettings {
    /// The languages that it scores.
    pub languages: Vec<Language>,
    /// For each language, what the logits are divided by so that confidence matches accuracy.
    /// A text with no letters takes the first.
    pub temperatures: Vec<f64>,
    /// How the network's output becomes a prediction.
    pub scoring: Scoring,
    /// How the network was trained.
    pub network: TrainingSettings,
}

/// How a network's output becomes a prediction.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scoring {
    /// A text is refused if another language leads the model's own by more than this, in logits.
    pub refusal_margin: f64,
    /// Added to that margin after dividing by the number of words, since a few words prove little.
    pub brevity_margin: f64,
    /// Added to the logit of "neutral".
    pub neutral_bias: f64,
    /// Added to the strength of a shouted or drawn-out word. It moves the score, never the label.
    pub emphasis: f64,
}

impl NetworkSettings {
    pub(super) fn is_sound(&self) -> bool {
        let Scoring { refusal_margin, brevity_margin, neutral_bias, emphasis } = self.scoring;
        (1..=LANGUAGE_CLASSES).contains(&self.languages.len())
            && [refusal_margin, brevity_margin, neutral_bias, emphasis].iter().all(|value| value.abs() < 1e6)
            && self.temperatures.len() == self.languages.len()
            && self.temperatures.iter().all(|&temperature| temperature > 0.0)
    }
}

impl fmt::Display for NetworkSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}
