//! Trainers. Each runs on one thread, so the same examples and seed give the same weights.

mod blocks;
mod language;
mod student;
mod trainer;

pub use language::{LanguageExample, train_language_scorer};
pub use student::{Example, WordPriors};
pub use trainer::{TrainingSettings, train_network};
