//! Rewrites the spelling of posts as edited text has it (Saralegi and San Vicente 2013, section 3.3).
//!
//! Each word that the dictionary does not know gets candidates, and a linear ranker chooses among them, or
//! keeps the word, from how each was found and from a bigram language model.

mod candidates;
mod change;
mod cues;
mod dictionary;
mod doubts;
mod letters;
mod normalizer;
mod normalizing;
mod pairs;
mod rules;
mod stage;
mod train;
mod words;

pub use change::{Change, Reason, apply};
pub use normalizer::{Normalizer, NormalizerCard};
pub use normalizing::Normalizing;
pub use pairs::{Example, NormalizerScores, read_pairs};
pub use rules::Rules;
pub(crate) use stage::{Normalizers, Stage, revise};
pub use train::Material;

/// Rules, pairs or text that a normaliser cannot be made from. The message says why, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NormalizerError(String);
