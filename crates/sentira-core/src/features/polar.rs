//! Terms that come from a lexicon: its entries, and how far a text leans each way.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    lexicon::{Hit, Matcher, Matches},
    storage::Key,
    text::Doc,
};

/// A sum makes a term for each of these that it reaches, in strong words. A learner then gives each step its own weight.
const LEVELS: [f64; 14] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0];
/// What a term's value adds to a sum.
type Part = fn(f64) -> f64;
const SUMS: [(&str, Part); 4] = [
    ("positivity", |value| value.max(0.0)),
    ("negativity", |value| -value.min(0.0)),
    ("net positivity", |value| value),
    ("net negativity", |value| -value),
];

/// What a classifier takes from a lexicon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FromLexicon {
    /// Each entry that the text has.
    Words,
    /// The text's positivity, its negativity and their difference, which let entries count that no training row has.
    Scores,
    /// Each entry that is one of the text's lemmas, whether or not it is negated.
    Lemmas,
    /// The scores of those, with negators and adverbs of degree found through the dependency trees.
    Syntax,
}

impl FromLexicon {
    pub(crate) const ALL: [Self; 4] = [Self::Words, Self::Scores, Self::Lemmas, Self::Syntax];

    pub(crate) fn needs_parse(self) -> bool {
        matches!(self, Self::Lemmas | Self::Syntax)
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Hit { hit: usize, is_reversed: bool },
    Sum { sum: usize, level: usize },
}

/// Reuses its memory from one text to the next.
#[derive(Default)]
pub(super) struct PolarReader {
    matches: Matches,
    origins: Vec<Origin>,
}

impl PolarReader {
    pub fn read(&mut self, kind: FromLexicon, matcher: &Matcher, doc: &Doc, tokens: Range<usize>, keys: &mut Vec<Key>) {
        let find = if kind.needs_parse() { Matcher::find_parsed } else { Matcher::find };
        find(matcher, doc, tokens, &mut self.matches);
        let hits = self.matches.hits();
        self.origins.clear();
        match kind {
            FromLexicon::Words | FromLexicon::Lemmas => {
                let is_reversed = |hit: &Hit| kind == FromLexicon::Words && hit.value * hit.score < 0.0;
                self.origins
                    .extend(hits.iter().zip(0..).map(|(own, hit)| Origin::Hit { hit, is_reversed: is_reversed(own) }));
            }
            FromLexicon::Scores | FromLexicon::Syntax => {
                for (sum, (_, part)) in SUMS.into_iter().enumerate() {
                    let total = hits.iter().map(|hit| part(hit.value)).sum::<f64>() / matcher.strong();
                    let reached = LEVELS.partition_point(|&level| level <= total + 1e-9);
                    self.origins.extend((0..reached).map(|level| Origin::Sum { sum, level }));
                }
            }
        }
        keys.extend(self.origins.iter().map(|&origin| match origin {
            Origin::Hit { hit, is_reversed } => Key::of_number(2 * hits[hit].entry as u64 + u64::from(is_reversed)),
            Origin::Sum { sum, level } => Key::of_number((sum * LEVELS.len() + level) as u64),
        }));
    }

    /// The tokens behind a term of those just read.
    pub fn tokens(&self, term: usize) -> impl Iterator<Item = usize> {
        let (hits, part): (_, Part) = match self.origins[term] {
            Origin::Hit { hit, .. } => (&self.matches.hits()[hit..=hit], |_| 1.0),
            Origin::Sum { sum, .. } => (self.matches.hits(), SUMS[sum].1),
        };
        hits.iter().filter(move |hit| part(hit.value) > 0.0).flat_map(|hit| hit.tokens.clone())
    }

    pub fn name(&self, matcher: &Matcher, term: usize) -> String {
        match self.origins[term] {
            Origin::Hit { hit, is_reversed } => {
                let hit = &self.matches.hits()[hit];
                format!("{}{}", if is_reversed { "¬" } else { "" }, matcher.lexicon().entries[hit.entry].term)
            }
            Origin::Sum { sum, level } => format!("<{} ≥ {}>", SUMS[sum].0, LEVELS[level]),
        }
    }
}
