//! From tokens to the numbers that a model reads: word ids, and evidence of the language.

mod language;
mod vocabulary;

pub use language::{LANGUAGE_CLASSES, LanguageScorer, language_features};
pub use vocabulary::{Unit, Units, Vocabulary, VocabularyEntry};
