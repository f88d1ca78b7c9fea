//! Terms that each stand for a word or two: listed ones, and those near a target.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use super::places::{Place, for_each_place};
use crate::{
    lexicon::{Categories, Categorizer, Matches},
    storage::Key,
    text::Doc,
};

/// A sentence's position makes a term for each of these that it reaches.
const POSITIONS: [u32; 8] = [1, 2, 3, 4, 6, 9, 14, 20];
/// A word this near the target also makes a term together with it.
const PAIRED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Marks {
    /// The categories of the words, as in the General Inquirer (Pak 2012, section 11.3.1).
    Categories,
    /// Their buckets of valence, arousal and dominance.
    Buckets,
    /// These words, in their normal form.
    Keywords(Vec<String>),
    Position,
    /// Each word with its side of the target and how near it is.
    Sides,
    /// Each lemma within this many arcs of the target, with their number.
    Arcs(u8),
}

/// Reuses its memory from one text to the next.
#[derive(Default)]
pub(super) struct MarkReader {
    matches: Matches,
    distances: Vec<u8>,
}

/// Bytes that are known to be UTF-8.
struct Text<'a>(&'a [u8]);

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(self.0))
    }
}

impl MarkReader {
    /// Calls `each` with every term's key, its tokens and its name.
    pub fn read(
        &mut self,
        marks: &Marks,
        categorizer: Option<&Categorizer>,
        (doc, tokens): (&Doc, Range<usize>),
        mut each: impl FnMut(Key, Range<usize>, fmt::Arguments),
    ) {
        let form = |token: usize| doc.form(&doc.tokens()[token]);
        match marks {
            Marks::Categories | Marks::Buckets => {
                let Some(categorizer) = categorizer else { return };
                for (tokens, category) in categorizer.find(doc, tokens, &mut self.matches) {
                    let name = categorizer.name(category);
                    if name.starts_with(Categories::BUCKET) == (*marks == Marks::Buckets) {
                        each(Key::of_number(category as u64), tokens, format_args!("@{name}"));
                    }
                }
            }
            Marks::Keywords(words) => {
                for token in tokens.filter(|&token| words.iter().any(|word| word.as_bytes() == form(token))) {
                    each(Key::new(0, form(token)), token..token + 1, format_args!("{}", Text(form(token))));
                }
            }
            Marks::Position => {
                for least in POSITIONS.into_iter().filter(|&least| Some(least) <= doc.position.get()) {
                    each(Key::of_number(least.into()), tokens.clone(), format_args!("<position ≥ {least}>"));
                }
            }
            Marks::Sides => for_each_place(doc, tokens, |token, Place { is_after, distance, breaks }| {
                let (key, word, own) = (Key::new(0, form(token)), Text(form(token)), token..token + 1);
                let side = if is_after { "after" } else { "before" };
                let how = match (distance, breaks) {
                    (0, _) => return each(key, own, format_args!("{word} (in the target)")),
                    (1, _) => "just",
                    (..=PAIRED, 0) => "shortly",
                    (_, 0) => "well",
                    _ => "in a clause",
                };
                let place = Key::new(is_after.into(), how.as_bytes());
                each(key.then(place), own.clone(), format_args!("{word} ({how} {side} the target)"));
                if let Some(last) =
                    doc.focus.clone().and_then(Iterator::last).filter(|_| distance <= PAIRED && breaks == 0)
                {
                    each(key.then(Key::new(0, form(last))), own, format_args!("{word} (near {})", Text(form(last))));
                }
            }),
            &Marks::Arcs(most) => self.read_arcs(doc, tokens, most, each),
        }
    }

    fn read_arcs(
        &mut self,
        doc: &Doc,
        tokens: Range<usize>,
        most: u8,
        mut each: impl FnMut(Key, Range<usize>, fmt::Arguments),
    ) {
        let (Some(focus), words) = (&doc.focus, doc.trees.within(tokens)) else { return };
        let is_target = |word: usize| {
            Some(doc.trees.get(word).tokens).is_some_and(|own| own.start < focus.end && own.end > focus.start)
        };
        self.distances.clear();
        self.distances.extend(words.clone().map(|word| if is_target(word) { 0 } else { u8::MAX }));
        for distance in 1..=most {
            for word in words.clone() {
                let head = doc.trees.get(word).head;
                for (from, to) in [(word, head), (head, word)].into_iter().filter(|_| words.contains(&head)) {
                    if self.distances[from - words.start] == distance - 1 && self.distances[to - words.start] == u8::MAX
                    {
                        self.distances[to - words.start] = distance;
                        let own = doc.trees.get(to);
                        let name = format_args!("{} (arc {distance} from the target)", own.lemma);
                        each(Key::new(distance, own.lemma.as_bytes()), own.tokens.clone(), name);
                    }
                }
            }
        }
    }
}
