//! Who feels what about which thing: an opinion for each clause, rolled up to paragraphs and the
//! whole text (Pak 2012, chapter 13 and Tables 4.1 and 4.2).

mod aspects;
mod clauses;
mod cues;
mod judge;
mod reader;
mod rollup;
mod tree;

pub use reader::{OpinionReader, Topics};
pub use rollup::{Opinions, Rollup};

use crate::model::Span;

/// What one clause says of one thing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opinion<'t> {
    /// The clause.
    pub clause: Span<'t>,
    /// The thing judged, unless it is only "it", or is left unsaid.
    pub aspect: Option<Span<'t>>,
    /// The topic that it is among those listed; with no list, its dictionary form.
    pub topic: Option<String>,
    /// The words that carry the opinion, in the text's order.
    pub words: Vec<&'t str>,
    /// Which way it leans. It is never mixed.
    pub polarity: Polarity,
    /// Direction and intensity, from -1 to 1.
    pub score: f64,
    /// The probability that the polarity is right.
    pub confidence: f64,
    /// What its writer is doing.
    pub act: Act,
    /// Who is reported to hold it, if not the writer.
    pub holder: Option<&'t str>,
    /// How its clause stands to another.
    pub relation: Option<Relation>,
    /// Which paragraph it is in, from 0.
    pub paragraph: usize,
}

/// A score this far from zero is a strong feeling.
const STRONG: f64 = 0.75;

impl Opinion<'_> {
    /// `strong` or `average`; a neutral one has neither.
    pub fn intensity(&self) -> Option<&'static str> {
        (self.polarity != Polarity::Neutral).then_some(if self.score.abs() >= STRONG { "strong" } else { "average" })
    }
}

/// Which way an opinion or a passage leans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    /// Against.
    Negative,
    /// Neither way.
    Neutral,
    /// For.
    Positive,
    /// It has both clear praise and clear complaint.
    Mixed,
}

/// What a clause does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// It judges.
    Judgement,
    /// It says what would be better.
    Suggestion,
    /// It asks for something to be done.
    Request,
}

/// How a clause stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It goes against what came before, as after "but".
    Contrast,
    /// It is granted and set aside, as after "although".
    Concession,
}

impl Polarity {
    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["negative", "neutral", "positive", "mixed"][self as usize]
    }
}

impl Act {
    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["opinion", "suggestion", "request"][self as usize]
    }
}

impl Relation {
    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["contrast", "concession"][self as usize]
    }
}
