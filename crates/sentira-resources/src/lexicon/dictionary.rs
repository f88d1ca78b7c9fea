//! A bilingual dictionary, from a table of word pairs.

use std::collections::{BTreeMap, BTreeSet};

use sentira_core::{lexicon::Lexicon, syntax::Tag};

use super::read::{Malformed, Rows, name_of, tag};
use crate::{ResourceError, fail};

/// Longer translations are explanations.
const MOST_WORDS: usize = 4;

/// Words of one language with their translations in another, all in lower case.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    /// For each word, its translations and their parts of speech.
    pub(super) forward: BTreeMap<String, BTreeSet<(String, Option<Tag>)>>,
    /// For each translation, the words that it is one of.
    pub(super) backward: BTreeMap<String, BTreeSet<String>>,
}

impl Dictionary {
    /// Adds a table's pairs, and returns the lines that hold none. `columns` are the names or numbers of
    /// the two languages' columns; by default, the first two.
    pub fn add(&mut self, text: &str, columns: [Option<&str>; 2]) -> Result<Vec<Malformed>, ResourceError> {
        let Rows { mut rows, mut malformed } = Rows::of_pairs(text)?;
        let Some(first) = rows.first().map(|row| Vec::from_iter(row.cells.iter().map(|cell| name_of(cell)))) else {
            return fail("it is empty");
        };
        let find = |side: usize| match columns[side].map(|name| (name, name.parse::<usize>())) {
            None => Ok(side),
            Some((_, Ok(number @ 1..))) if number <= first.len() => Ok(number - 1),
            Some((name, _)) => first.iter().position(|own| *own == name_of(name)).map_or_else(
                || fail(format!("there is no column {name:?}; choose from {}, or give a number", first.join(", "))),
                Ok,
            ),
        };
        let mut places = [find(0)?, find(1)?];
        // If only one is named, the other is the first that is left.
        if let Some(side) = columns.iter().position(Option::is_none).filter(|_| places[0] == places[1]) {
            places[side] = usize::from(places[side] == 0);
        }
        let tags = first.iter().position(|name| ["pos", "tag", "partofspeech"].contains(&name.as_str()));
        let is_code = |&place: &usize| first.get(place).is_some_and(|name| name.len() == 2);
        let is_named = columns.iter().flatten().any(|name| name.parse::<usize>().is_err());
        rows.drain(..usize::from(tags.is_some() || is_named || places.iter().all(is_code)));
        for row in &rows {
            let [sources, targets] = places.map(|place| words(row.cell(place)));
            if places.iter().any(|&place| row.cell(place).is_empty()) {
                malformed.push(row.malformed("it has no pair of words"));
            }
            for (source, target) in sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)))
            {
                self.insert(source, target, tags.and_then(|place| tag(row.cell(place))));
            }
        }
        if malformed.len() >= rows.len() || places[0] == places[1] {
            return fail("it has no pairs of words; give it a word and a translation on each line, with a tab between");
        }
        Ok(malformed)
    }

    /// The same pairs the other way round, if more of these terms are then among its words.
    pub fn facing(self, lexicon: &Lexicon) -> Self {
        let terms = Vec::from_iter(lexicon.entries.iter().map(|entry| entry.term.to_lowercase()));
        let sides = terms
            .iter()
            .map(|term| i64::from(self.backward.contains_key(term)) - i64::from(self.forward.contains_key(term)));
        if sides.sum::<i64>() <= 0 {
            return self;
        }
        let mut turned = Self::default();
        for (source, targets) in &self.forward {
            targets.iter().for_each(|(target, tag)| turned.insert(target, source, *tag));
        }
        turned
    }

    fn insert(&mut self, source: &str, target: &str, tag: Option<Tag>) {
        self.forward.entry(source.to_owned()).or_default().insert((target.to_owned(), tag));
        self.backward.entry(target.to_owned()).or_default().insert(source.to_owned());
    }
}

/// The words that a cell lists, less notes in brackets and an infinitive's "to".
fn words(cell: &str) -> Vec<String> {
    let mut depth = 0usize;
    let is_outside = |&letter: &char| {
        depth += usize::from("([{".contains(letter));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(")]}".contains(letter)));
        is_outside
    };
    // Russian dictionaries mark stress with an accent that texts do not have.
    let plain = String::from_iter(cell.chars().filter(is_outside)).to_lowercase();
    let plain =
        if plain.contains(|letter| ('а'..='я').contains(&letter)) { plain.replace('\u{301}', "") } else { plain };
    let parts = plain
        .split([',', ';', '/', '|', '，', '；', '、'])
        .map(|part| Vec::from_iter(part.split([' ', '_']).filter(|word| !word.is_empty())));
    let is_term = |words: &Vec<&str>| {
        (1..=MOST_WORDS).contains(&words.len())
            && words.concat().chars().all(|own| !own.is_ascii() || own.is_alphabetic() || "'-".contains(own))
    };
    parts.filter(is_term).map(|words| words[usize::from(words.len() > 1 && words[0] == "to")..].join(" ")).collect()
}
