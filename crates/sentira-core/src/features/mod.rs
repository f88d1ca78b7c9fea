//! From tokens to the numbers that a model reads: word ids, n-grams, and evidence of the language.

mod bag;
mod code;
mod fingerprint;
mod language;
mod terms;
mod vocabulary;

pub(crate) use bag::Bag;
pub use code::Language;
pub use fingerprint::fingerprint;
pub(crate) use language::{Acceptance, LanguageEvidence, script};
pub use language::{LANGUAGE_CLASSES, LanguageScorer, language_features};
pub use terms::{LONGEST_TERM, Negation};
pub(crate) use terms::{Negators, TermReader, Terms};
pub use vocabulary::{Unit, Units, Vocabulary, VocabularyEntry};
