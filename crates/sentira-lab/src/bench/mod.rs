//! Measures the model and the command, and prints Markdown tables.

mod accuracy;
mod behaviour;
mod facets;
mod languages;
mod lexicon_accuracy;
mod lexicon_speed;
mod logits;
mod normalize;
mod peers;
mod race;
mod speed;
mod swaps;
mod syntax;
mod tables;
mod trained_accuracy;
mod trained_speed;

pub use accuracy::accuracy;
pub use facets::{aspect_accuracy, by_adjective, emotion_accuracy, facet_speed, target_accuracy};
pub use lexicon_accuracy::lexicon_accuracy;
pub use lexicon_speed::lexicon_speed;
pub use logits::logits;
pub use normalize::{normalizer_accuracy, normalizer_speed};
pub use peers::vader;
pub use speed::Speed;
pub use syntax::{parser_accuracy, parser_speed};
pub use tables::table_speed;
pub use trained_accuracy::trained_accuracy;
pub use trained_speed::trained_speed;
