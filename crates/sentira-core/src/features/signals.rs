//! Terms that count a text's emoticons and interjections by polarity, and measure its capitals
//! (Saralegi and San Vicente 2013, section 3.3.3).

use std::ops::Range;

use crate::{
    lexicon::{Matcher, Matches},
    storage::Key,
    text::{Doc, Kind},
};

const KINDS: [&str; 4] = ["negative interjection", "positive interjection", "negative emoticon", "positive emoticon"];
/// The share of its letters that are capitals makes a term for each of these percentages that it reaches.
const CAPITALS: [usize; 4] = [5, 10, 20, 50];

/// Reuses its memory from one text to the next.
#[derive(Default)]
pub(super) struct SignalReader {
    matches: Matches,
    /// Each term's place among the kinds and then the shares, and its tokens.
    terms: Vec<(usize, Range<usize>)>,
}

impl SignalReader {
    pub fn read(&mut self, signals: &Matcher, doc: &Doc, tokens: Range<usize>, keys: &mut Vec<Key>) {
        signals.find(doc, tokens.clone(), &mut self.matches);
        self.terms.clear();
        self.terms.extend(self.matches.hits().iter().map(|hit| {
            let first = &doc.tokens()[hit.tokens.start];
            let is_face = !matches!(first.kind, Kind::Word | Kind::Han) || doc.form(first).starts_with(b"xd");
            (2 * usize::from(is_face) + usize::from(hit.score > 0.0), hit.tokens.clone())
        }));
        let (capitals, letters) = doc.count_capitals(tokens.clone());
        let reached = CAPITALS.iter().take_while(|&&share| capitals > 0 && 100 * capitals >= share * letters).count();
        self.terms.extend((0..reached).map(|level| (KINDS.len() + level, tokens.clone())));
        keys.extend(self.terms.iter().map(|&(place, _)| Key::of_number(place as u64)));
    }

    /// The tokens behind a term of those just read.
    pub fn tokens<'a>(&self, doc: &'a Doc, term: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (place, tokens) = self.terms[term].clone();
        tokens.filter(move |&token| place < KINDS.len() || doc.count_capitals(token..token + 1).0 > 0)
    }

    pub fn name(&self, term: usize) -> String {
        let place = self.terms[term].0;
        KINDS
            .get(place)
            .map_or_else(|| format!("<capitals ≥ {}%>", CAPITALS[place - KINDS.len()]), |kind| format!("<{kind}>"))
    }
}
