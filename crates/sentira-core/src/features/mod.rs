//! From tokens to the numbers that a model reads: word ids, n-grams, d-grams, and evidence of the language.

mod bag;
mod dgrams;
mod encoder;
mod fingerprint;
mod kinds;
mod language;
mod marks;
mod negation;
mod parsers;
mod places;
mod polar;
mod signals;
mod terms;
mod vocabulary;

pub use crate::text::Language;
pub(crate) use bag::Bag;
pub(crate) use dgrams::Dgrams;
pub use encoder::Encoder;
pub(crate) use encoder::{Encoded, passage};
pub use fingerprint::fingerprint;
pub use kinds::LONGEST_TERM;
pub(crate) use kinds::Terms;
pub(crate) use language::{Acceptance, LanguageEvidence, script};
pub use language::{LANGUAGE_CLASSES, LanguageScorer, language_features};
pub(crate) use marks::Marks;
pub use negation::Negation;
pub(crate) use negation::Negators;
pub(crate) use parsers::{Parsers, TreeReader};
pub use places::{PLACES, REACH, place_units};
pub use polar::FromLexicon;
pub(crate) use terms::{Lists, TermReader};
pub use vocabulary::{Unit, Units, Vocabulary, VocabularyEntry};
