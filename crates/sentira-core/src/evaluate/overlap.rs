use std::collections::HashSet;

use serde::Serialize;

use super::Outcome;
use crate::{model::Model, storage::KeyFilter};

/// Anyone may write a text of this few tokens, such as "thank you so much!". They show an overlap
/// only if a good part of all the rows match.
const STOCK_PHRASE: usize = 6;

/// How many of the rows that were measured had been trained on, which flatters the figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Overlap {
    /// Those that the model itself was trained on.
    pub trained: usize,
    /// Those that the built-in model was trained on, if the model is it or draws on it.
    pub builtin: usize,
}

impl Overlap {
    /// A model remembers its texts only by fingerprints, which a few others match by chance. So each
    /// count is less what chance gives, and zero unless it is well beyond that.
    pub fn of(model: &Model, outcomes: &[Outcome]) -> Self {
        let count = |texts: &KeyFilter| {
            let matched: Vec<_> =
                outcomes.iter().filter(|outcome| outcome.tokens > 0 && texts.contains(outcome.fingerprint)).collect();
            let is_telling = |outcome: &&Outcome| outcome.tokens > STOCK_PHRASE || 4 * matched.len() > outcomes.len();
            let telling: HashSet<_> = matched.iter().copied().filter(is_telling).map(|own| own.fingerprint).collect();
            let (rate, rows) = (texts.false_rate(), outcomes.len() as f64);
            let is_real = telling.len() as f64 > rate * rows + 5.0 * (rate * rows).sqrt();
            if is_real { ((matched.len() as f64 - rate * rows) / (1.0 - rate)).round() as usize } else { 0 }
        };
        Self {
            trained: model.trained.as_ref().map_or(0, |trained| count(&trained.texts)),
            builtin: model.network_texts.as_ref().map_or(0, count),
        }
    }
}
