//! Lexicons: terms with scores, and finding them in a text with whatever negates or stresses them.

mod categories;
mod context;
mod grammar;
mod matcher;
mod spellings;
mod trees;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use categories::Categories;
pub(crate) use categories::Categorizer;
pub use context::{Hit, Matches, Standing};
pub use grammar::Grammar;
pub use matcher::Matcher;

use crate::{
    syntax::Tag,
    text::{Doc, TextTables},
};

/// What a strong word weighs, where others weigh one (Saralegi and San Vicente 2013, section 3.3.5).
pub const STRONG: f64 = 1.6;

/// Words and phrases with scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    /// A term may have several, such as one for each sense. It is then read with their mean.
    pub entries: Vec<Entry>,
    /// A text is positive if the mean score of its terms is above this (Pak 2012, equation 6.6).
    pub threshold: f64,
    /// Whether terms count only as they are spelt and whatever stands near them, as in the thesis.
    pub is_plain: bool,
}

/// A line of a lexicon.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// A word, phrase or emoji. A word that ends in `*` stands for any that starts so.
    pub term: String,
    /// Above zero if it is positive, and below if it is negative.
    pub score: f64,
    /// What it does to the terms near it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// Its score on ANEW's scale from 1 to 9, where that is known.
    #[serde(skip)]
    pub valence: Option<f64>,
    /// How often it was seen in the corpus that it comes from.
    #[serde(skip)]
    pub count: Option<u64>,
    /// Its part of speech.
    #[serde(skip)]
    pub tag: Option<Tag>,
}

/// What a word does to the terms near it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It reverses those after it, up to the next punctuation.
    Negator,
    /// The rest of its sentence counts for more than what came before, as with "but".
    Contrast,
    /// It strengthens the next.
    Intensifier,
    /// It weakens the next.
    Diminisher,
}

impl Role {
    /// Every role, with its name in a file.
    pub const NAMED: [(Self, &'static str); 4] = [
        (Self::Negator, "negator"),
        (Self::Contrast, "contrast"),
        (Self::Intensifier, "intensifier"),
        (Self::Diminisher, "diminisher"),
    ];

    /// What a negator makes of a score. "Not good" is bad, but "not bad" is only faint praise.
    #[inline]
    pub fn negated(score: f64) -> f64 {
        score * if score > 0.0 { -1.0 } else { -0.3 }
    }
}

impl Entry {
    /// A term with a score, and nothing else known.
    pub fn new(term: impl Into<String>, score: f64) -> Self {
        Self { term: term.into(), score, ..Self::default() }
    }
}

impl FromIterator<Entry> for Lexicon {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), ..Self::default() }
    }
}

impl Lexicon {
    /// The terms of a list whose lines each start with `positive` or `negative`.
    pub fn of_lines(text: &str) -> Self {
        let lines = text.lines().filter_map(|line| line.split_once(' ')).filter(|&(name, _)| name != "#");
        let entries = lines.flat_map(|(name, terms)| {
            terms.split(' ').map(move |term| Entry::new(term, if name == "positive" { 1.0 } else { -1.0 }))
        });
        entries.collect()
    }

    /// The emoji and emoticons that plainly go one way.
    pub fn faces() -> Self {
        Self::of_lines(include_str!("faces.txt"))
    }

    /// Those, and the interjections that do.
    pub(crate) fn signals() -> Self {
        Self::of_lines(concat!(include_str!("faces.txt"), include_str!("interjections.txt")))
    }

    /// Makes each of these terms weigh at least [`STRONG`] times its usual one. Returns those that it lacks.
    pub fn strengthen<'a>(&mut self, tables: &TextTables, terms: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let (mut doc, size) = (Doc::default(), rounded(STRONG * self.size_at(0.5)));
        let mut listed =
            BTreeMap::from_iter(terms.into_iter().map(|term| (tables.identity(term, &mut doc), Some(term))));
        for entry in self.entries.iter_mut().filter(|entry| entry.score != 0.0) {
            if let Some(missing) = listed.get_mut(&tables.identity(&entry.term, &mut doc)) {
                (*missing, entry.valence, entry.score) =
                    (None, None, entry.score.abs().max(size).copysign(entry.score));
            }
        }
        listed.into_values().flatten().collect()
    }

    /// The size of the score that this share of its polar entries do not pass; one if it has none.
    pub fn size_at(&self, share: f64) -> f64 {
        let mut sizes = Vec::from_iter(self.entries.iter().map(|entry| entry.score.abs()).filter(|&size| size > 0.0));
        let Some(last) = sizes.len().checked_sub(1) else { return 1.0 };
        *sizes.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1
    }
}

/// To four decimals, as files and figures hold a score; never negative zero.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}
