//! A bilingual dictionary, from a table of word pairs.

use std::collections::{BTreeMap, BTreeSet};

use sentira_core::syntax::Tag;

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
        let before = self.forward.values().map(BTreeSet::len).sum::<usize>();
        for row in &rows {
            let [sources, targets] = places.map(|place| words(row.cell(place)));
            if places.iter().any(|&place| row.cell(place).is_empty()) {
                malformed.push(row.malformed("it has no pair of words"));
            }
            for (source, target) in sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)))
            {
                let tag = tags.and_then(|place| tag(row.cell(place)));
                self.forward.entry(source.clone()).or_default().insert((target.clone(), tag));
                self.backward.entry(target.clone()).or_default().insert(source.clone());
            }
        }
        if before == 0 && self.forward.is_empty() || places[0] == places[1] {
            return fail("it has no pairs of words; give it a word and a translation on each line, with a tab between");
        }
        Ok(malformed)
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
