//! Finds the words that a typed one may be meant for.

use super::{
    Normalizer,
    dictionary::{Dictionary, Id, SKELETON_WORDS, flag, key, skeleton_key},
    letters::{Marks, are_adjacent, bit, is_subsequence, is_vowel, outline, skeleton},
};
use crate::storage::Key;

/// In letters of its outline. A longer word can only be an interjection.
const LONGEST_WORD: usize = 24;
const SHORTEST_EDITED: usize = 4;
const SHORTEST_SPLIT: usize = 3;
const MOST_PARTS: usize = 3;
/// A word that is split off, or that takes the place of what looks like a name, is at least this frequent.
const LEAST_FREQUENCY: f32 = 4.3;
const MOST_CANDIDATES: usize = 48;
/// One letter in this many of an interjection may be a slip.
const LETTERS_PER_SLIP: usize = 7;

pub const USUAL_SLIP: u64 = u64::MAX;

/// How a candidate was found, from the surest way to the least sure.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Way {
    Keep,
    /// The same letters, as a name.
    Capital,
    /// The same outline.
    Outline,
    Interjection,
    /// By one of the rules for letters, or by two.
    Rewrite,
    Rewrites,
    /// One letter is missing, extra or wrong, or two have changed places.
    Missing,
    Extra,
    Wrong,
    Swap,
    /// Several vowels are missing.
    Skeleton,
    Split,
    /// Only as what the word is known to stand for.
    Known,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    /// Its words, then zeros. [`Way::Keep`] has none.
    pub parts: [Id; MOST_PARTS],
    pub way: Way,
    /// Tells one rule or slip from another, so that the ranker can learn which are usual.
    pub habits: [u64; 2],
    /// The word that was found, if this is what that stands for.
    pub via: Option<Id>,
    /// In how many pairs the typed word stood for it, and its place among those that the rules list.
    pub count: u16,
    pub listed: u16,
    /// Whether it is written with the capitals that it usually has.
    pub is_cased: bool,
}

impl Candidate {
    fn new(id: Id, way: Way, habits: [u64; 2]) -> Self {
        Self { parts: [id, 0, 0], way, habits, via: None, count: 0, listed: 0, is_cased: way == Way::Capital }
    }

    pub fn parts(&self) -> impl Iterator<Item = Id> + Clone {
        self.parts.into_iter().take_while(|&id| id != 0)
    }
}

/// A word that may be changed.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub form: &'a str,
    pub id: Option<Id>,
    pub marks: Marks,
    /// If it is, it can only be changed to what it is known to stand for.
    pub is_correct: bool,
    /// If it is right but may be changed, it can only gain an accent.
    pub is_word: bool,
    pub has_capital: bool,
    /// Whether its capitals say that it is a name, so that nothing is guessed at.
    pub is_name: bool,
}

/// Reuses its memory from one word to the next.
#[derive(Default)]
pub struct Finder {
    outline: String,
    once: String,
    twice: String,
    edited: Vec<u8>,
    edits: Vec<(Key, Way, u64)>,
    values: Vec<u32>,
}

struct Found<'a> {
    dictionary: &'a Dictionary,
    typed: Typed<'a>,
    all: &'a mut Vec<Candidate>,
    start: usize,
}

impl Finder {
    /// Appends a word's candidates. The first is to keep it.
    pub fn find(&mut self, normalizer: &Normalizer, typed: Typed, all: &mut Vec<Candidate>) {
        let dictionary = &normalizer.dictionary;
        let found = &mut Found { dictionary, typed, start: all.len(), all };
        found.all.push(Candidate::new(0, Way::Keep, [0; 2]));
        if !typed.is_correct {
            self.respell(normalizer, found);
        }
        for reading in typed.id.into_iter().flat_map(|id| dictionary.readings(id)) {
            let id = if reading.to == reading.from { 0 } else { reading.to };
            found.add(Candidate::new(id, Way::Known, [0; 2]));
            for own in found.all[found.start..].iter_mut().filter(|own| own.parts == [id, 0, 0]) {
                (own.count, own.listed) = (reading.count, reading.listed);
            }
        }
    }

    fn respell(&mut self, normalizer: &Normalizer, found: &mut Found) {
        let (dictionary, typed) = (found.dictionary, found.typed);
        if let Some(id) = typed.id.filter(|&id| !typed.has_capital && dictionary.entry(id).is(flag::CASED)) {
            found.all.push(Candidate::new(id, Way::Capital, [0; 2]));
        }
        outline(typed.form.chars(), &mut self.outline);
        let letters = self.outline.chars().count();
        found.add_alike(dictionary.alike(&self.outline), Way::Outline, [0; 2]);
        let interjection = normalizer.rules.interjections.iter().find(|own| is_jumble(&self.outline, own));
        if let Some(id) = interjection.and_then(|own| dictionary.find(key(own))) {
            return found.add(Candidate::new(id, Way::Interjection, [0; 2]));
        }
        if letters > LONGEST_WORD || typed.is_name || typed.is_word {
            return;
        }
        self.rewrite(normalizer, found);
        if letters >= SHORTEST_EDITED {
            self.edit(&normalizer.alphabet, found);
        }
        skeleton(&self.outline, &mut self.once);
        for id in (0..SKELETON_WORDS).map_while(|rank| dictionary.find(skeleton_key(&self.once, rank))) {
            if letters > 1 && is_subsequence(&self.outline, dictionary.spelling(id)) {
                found.add(Candidate::new(id, Way::Skeleton, [0; 2]));
            }
        }
        if letters >= SHORTEST_SPLIT {
            found.split(&self.outline, [0; MOST_PARTS], 0);
        }
    }

    fn rewrite(&mut self, normalizer: &Normalizer, found: &mut Found) {
        let Self { outline: typed, once, twice, .. } = self;
        let rules = || normalizer.rules.letters.iter().zip(1..);
        for (rule, first) in rules() {
            rule.apply(typed, |parts| {
                outline(parts.into_iter().flat_map(str::chars), once);
                found.add_alike(found.dictionary.alike(once), Way::Rewrite, [first, 0]);
                for (rule, second) in rules().skip(first as usize - 1) {
                    rule.apply(once, |parts| {
                        outline(parts.into_iter().flat_map(str::chars), twice);
                        found.add_alike(found.dictionary.alike(twice), Way::Rewrites, [first, second]);
                    });
                }
            });
        }
    }

    /// Tries every outline that is one slip away.
    fn edit(&mut self, alphabet: &str, found: &mut Found) {
        let Self { outline, edited, edits, values, once, .. } = self;
        edits.clear();
        let habit =
            |way: Way, letter: char, is_last: bool| (way as u64) << 32 | (letter as u64) << 1 | u64::from(is_last);
        let mut chars = outline.char_indices().peekable();
        loop {
            let (at, here) = chars.next().map_or((outline.len(), None), |(at, letter)| (at, Some(letter)));
            let (before, after) = (&outline[..at], &outline[at + here.map_or(0, char::len_utf8)..]);
            let mut with_each = |rest: &str, way: Way| {
                let mut width = 0;
                for letter in alphabet.chars() {
                    if width != letter.len_utf8() {
                        width = letter.len_utf8();
                        edited.clear();
                        [before.as_bytes(), &[0; 4][..width], rest.as_bytes(), &[0; 16]]
                            .into_iter()
                            .for_each(|part| edited.extend_from_slice(part));
                    }
                    letter.encode_utf8(&mut edited[at..]);
                    let typed = here.filter(|_| way == Way::Wrong).map_or(0, |own| (own as u64) << 40);
                    let key = Key::of_prefix(0, edited, edited.len() - 16);
                    edits.push((key, way, habit(way, letter, rest.is_empty()) | typed));
                }
            };
            with_each(&outline[at..], Way::Missing);
            let Some(here) = here else { break };
            with_each(after, Way::Wrong);
            super::letters::outline(before.chars().chain(after.chars()), once);
            edits.push((key(once), Way::Extra, habit(Way::Extra, here, after.is_empty())));
            if let Some(&(_, next)) = chars.peek() {
                super::letters::outline(before.chars().chain([next, here]).chain(after.chars().skip(1)), once);
                edits.push((key(once), Way::Swap, 0));
            }
        }
        found.dictionary.keys.get_all(edits.iter().map(|edit| edit.0), values);
        for (&(_, way, habit), &value) in edits.iter().zip(&*values).filter(|&(_, &value)| value != u32::MAX) {
            let [meant, typed] =
                [habit as u32 >> 1, (habit >> 40) as u32].map(|own| char::from_u32(own).unwrap_or(' '));
            let is_usual = way == Way::Missing && is_vowel(meant) || way == Way::Wrong && are_adjacent(meant, typed);
            found.add_alike(found.dictionary.group(value), way, [habit, if is_usual { USUAL_SLIP } else { 0 }]);
        }
    }
}

impl Found<'_> {
    /// Adds it unless it is there; and a name twice, with and without its capitals.
    fn add(&mut self, candidate: Candidate) {
        let own = &mut self.all[self.start..];
        let mut same = own.iter_mut().filter(|own| own.parts == candidate.parts).peekable();
        if same.peek().is_some() {
            for own in same.filter(|own| candidate.way < own.way) {
                (own.way, own.habits, own.via) = (candidate.way, candidate.habits, candidate.via);
            }
        } else if own.len() < MOST_CANDIDATES || candidate.way == Way::Known {
            self.all.push(candidate);
            if candidate.parts().any(|id| self.dictionary.entry(id).is(flag::CASED)) {
                self.all.push(Candidate { is_cased: true, ..candidate });
            }
        }
    }

    /// Adds words with one outline, and what they stand for.
    #[inline]
    fn add_alike(&mut self, words: std::ops::Range<Id>, way: Way, habits: [u64; 2]) {
        let dictionary = self.dictionary;
        let Typed { id: typed, is_name, has_capital, .. } = self.typed;
        for id in words.filter(|&id| Some(id) != typed) {
            let entry = dictionary.entry(id);
            let is_sure = way <= Way::Rewrite;
            let is_wanted = if is_name || has_capital && way != Way::Outline {
                entry.is(flag::COMMON) && !entry.is(flag::CASED) && entry.frequency() >= LEAST_FREQUENCY
            } else {
                entry.is(flag::COMMON) || way == Way::Outline || is_sure && entry.is(flag::NAME)
            };
            if is_wanted {
                self.add(Candidate::new(id, way, habits));
            }
            for reading in dictionary.readings(id).filter(|own| is_sure && !is_name && own.to != id && own.listed == 1)
            {
                if Some(reading.to) != self.typed.id {
                    self.add(Candidate { via: Some(id), ..Candidate::new(reading.to, way, habits) });
                }
            }
        }
    }

    /// Reads the rest of an outline as common words, after the `count` in `parts`.
    fn split(&mut self, rest: &str, mut parts: [Id; MOST_PARTS], count: usize) {
        let ends = rest.char_indices().map(|(at, letter)| at + letter.len_utf8());
        for end in ends.filter(|&end| if end == rest.len() { count > 0 } else { count + 1 < MOST_PARTS }) {
            let Some(id) = self.likeliest(&rest[..end]) else { continue };
            parts[count] = id;
            match &rest[end..] {
                "" => self.add(Candidate { parts, ..Candidate::new(0, Way::Split, [0; 2]) }),
                rest => self.split(rest, parts, count + 1),
            }
        }
    }

    /// The most frequent common word with an outline, that has no double letter which was not typed.
    fn likeliest(&self, outline: &str) -> Option<Id> {
        let dictionary = self.dictionary;
        let is_likely = |&id: &Id| {
            let entry = dictionary.entry(id);
            entry.is(flag::COMMON)
                && entry.frequency() >= LEAST_FREQUENCY
                && Marks::of(dictionary.spelling(id)).doubles & !self.typed.marks.doubles == 0
        };
        dictionary.alike(outline).filter(is_likely).max_by_key(|&id| dictionary.entry(id).frequency)
    }
}

/// Whether an outline is an interjection's letters over and over, with few others.
fn is_jumble(outline: &str, interjection: &str) -> bool {
    let own = interjection.chars().fold(0, |bits, letter| bits | bit(letter));
    let (count, slips) =
        outline.chars().fold((0, 0), |(count, slips), letter| (count + 1, slips + usize::from(own & bit(letter) == 0)));
    slips * LETTERS_PER_SLIP <= count
        && count > interjection.chars().count()
        && interjection.chars().all(|letter| outline.contains(letter))
}
