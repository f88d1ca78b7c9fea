//! Lexicons and corpora, through the library.

mod building;
mod elhuyar;
mod files;
mod posts;
mod projecting;
mod scoring;

use sentira::{
    builtin,
    lexicon::{self, Lexicon},
};

fn read(text: &str) -> Lexicon {
    lexicon::read(builtin(), text, None).unwrap().lexicon
}

fn scores(lexicon: &Lexicon) -> Vec<(&str, f64)> {
    lexicon.entries.iter().map(|entry| (entry.term.as_str(), entry.score)).collect()
}
