//! Trainers. Each runs on one thread, so the same examples and seed give the same weights.

mod blocks;
mod goal;
mod language;
mod student;
mod trainer;

pub use goal::{Example, Goal, MOST_LABELS};
pub use language::{LanguageExample, train_language_scorer};
pub use student::{Readout, WordPriors};
pub use trainer::{Start, TrainingSettings, train_network};
