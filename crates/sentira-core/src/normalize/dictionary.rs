//! A normaliser's words, with how common each is, what follows it and what it stands for.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::storage::{Array, FormatError, Key, KeyFilter, KeyTable, Sections};

/// A word's place in the dictionary. Those with one outline are together.
pub type Id = u32;
/// Stands for the start and the end of a text, and for any punctuation.
pub const PAUSE: Id = 0;
/// Logarithms are stored as bytes, in steps of this fraction.
pub const STEPS: f32 = 16.0;
/// How many words one skeleton finds.
pub const SKELETON_WORDS: u64 = 4;

pub mod flag {
    /// It is right as it is, in small letters.
    pub const COMMON: u8 = 1;
    /// It is right with a capital.
    pub const NAME: u8 = 2;
    /// It may stand for another.
    pub const INFORMAL: u8 = 4;
    /// The next entry has the same outline.
    pub const JOINS_NEXT: u8 = 8;
    /// It is usually written with capitals.
    pub const CASED: u8 = 16;
    /// It is right, but far more often it is another word that has lost its accent.
    pub const UNACCENTED: u8 = 32;
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Where its spelling and its followers start; they end where the next entry's do.
    pub spelling: u32,
    pub followers: u32,
    /// The decimal logarithm of its count in a billion words.
    pub frequency: u8,
    /// The negated logarithm of the chance that it is followed by a word that is none of its followers.
    pub backoff: u8,
    pub flags: u8,
    pub unused: u8,
}

impl Entry {
    #[inline]
    pub fn is(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn frequency(self) -> f32 {
        f32::from(self.frequency) / STEPS
    }
}

/// That one word stands for another, or for itself.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Reading {
    pub from: Id,
    pub to: Id,
    /// In how many token pairs.
    pub count: u16,
    /// Its place among those that the rules list, from 1; or 0.
    pub listed: u16,
}

#[derive(Clone)]
pub struct Dictionary {
    /// A form's key gives twice its id; an outline's, if it is no form, one more than twice its first word's.
    pub keys: KeyTable,
    /// The last is only an end.
    pub entries: Array<Entry>,
    pub spellings: Array<u8>,
    /// Each is an id above a byte, which is the logarithm of how much likelier it is there, plus 128.
    pub followers: Array<u32>,
    /// In order of `from`.
    pub readings: Array<Reading>,
    /// Correct words that are too rare to be suggested.
    pub rare: KeyFilter,
}

#[inline]
pub fn key(form: &str) -> Key {
    Key::new(0, form.as_bytes())
}

pub fn skeleton_key(skeleton: &str, rank: u64) -> Key {
    Key::new(1, skeleton.as_bytes()).then(Key::of_number(rank))
}

impl Dictionary {
    #[inline]
    pub fn find(&self, form: Key) -> Option<Id> {
        self.keys.get(form).filter(|value| value & 1 == 0).map(|value| value / 2)
    }

    /// The words from the one that a value of `keys` names to the last with its outline.
    #[inline]
    pub fn group(&self, value: u32) -> Range<Id> {
        let last = (value / 2..).find(|&id| !self.entry(id).is(flag::JOINS_NEXT));
        value / 2..last.unwrap_or(0) + 1
    }

    /// The words with an outline.
    #[inline]
    pub fn alike(&self, outline: &str) -> Range<Id> {
        self.keys.get(key(outline)).map_or(0..0, |value| self.group(value))
    }

    #[inline]
    pub fn entry(&self, id: Id) -> Entry {
        self.entries.get(id as usize).copied().unwrap_or_default()
    }

    /// As it is usually written. What an abbreviation stands for may be several words.
    #[inline]
    pub fn spelling(&self, id: Id) -> &str {
        let bytes = self.spellings.get(self.entry(id).spelling as usize..self.entry(id + 1).spelling as usize);
        bytes.and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// Its first word and its last.
    pub fn edges(&self, id: Id) -> [Option<Id>; 2] {
        let spelling = self.spelling(id);
        match spelling.split_once(' ').zip(spelling.rsplit_once(' ')) {
            Some(((first, _), (_, last))) => [first, last].map(|word| self.find(key(word))),
            None => [Some(id); 2],
        }
    }

    pub fn readings(&self, from: Id) -> impl Iterator<Item = &Reading> {
        let count = if self.entry(from).is(flag::INFORMAL) { self.readings.len() } else { 0 };
        let start = self.readings[..count].partition_point(|own| own.from < from);
        self.readings[start..count].iter().take_while(move |own| own.from == from)
    }

    /// The logarithm of how much likelier one word is after another than it is anywhere.
    #[inline]
    pub fn lift(&self, first: Option<Id>, second: Option<Id>) -> f32 {
        let Some((first, second)) = first.zip(second) else { return 0.0 };
        let (entry, next) = (self.entry(first), self.entry(first + 1));
        let followers = self.followers.get(entry.followers as usize..next.followers as usize).unwrap_or_default();
        match followers.binary_search_by_key(&second, |own| own >> 8) {
            Ok(index) => (f32::from(followers[index] as u8) - 128.0) / STEPS,
            Err(_) => -f32::from(entry.backoff) / STEPS,
        }
    }

    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        let readings: Array<Reading> = sections.array("normalizer.readings")?;
        if readings.iter().any(|own| own.to >= 1 << 24) {
            return Err(FormatError::Damaged("normalizer.readings"));
        }
        Ok(Self {
            keys: sections.keys("normalizer.keys")?,
            entries: sections.array("normalizer.entries")?,
            spellings: sections.array("normalizer.spellings")?,
            followers: sections.array("normalizer.followers")?,
            rare: KeyFilter::load(sections, "normalizer.rare")?.ok_or(FormatError::Damaged("normalizer.rare"))?,
            readings,
        })
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_keys("normalizer.keys", &self.keys);
        sections.set_array("normalizer.entries", &self.entries);
        sections.set_array("normalizer.spellings", &self.spellings);
        sections.set_array("normalizer.followers", &self.followers);
        sections.set_array("normalizer.readings", &self.readings);
        self.rare.store(sections, "normalizer.rare");
    }
}
