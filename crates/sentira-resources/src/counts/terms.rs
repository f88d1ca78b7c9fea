//! Numbers words and phrases. A phrase is a shorter term and a word, so it takes the same few bytes whatever it says.

use std::hash::BuildHasher;

use foldhash::{HashMap, fast::RandomState};
use hashbrown::HashTable;
use sentira_core::storage::Key;

use super::{ASIDE_MARK, NEGATED_MARK};

/// What a word starts with, in place of a shorter term.
const NOTHING: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Terms {
    /// For a phrase, the terms of its start and its last word. For a word, nothing and its place in `spellings`.
    parts: Vec<[u32; 2]>,
    spellings: Vec<Box<str>>,
    words: HashMap<Key, u32>,
    phrases: HashTable<u32>,
    hasher: RandomState,
}

impl Terms {
    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.parts.len() as u32
    }

    #[inline]
    pub fn word<'a>(&mut self, key: Key, spelling: impl FnOnce() -> &'a str) -> u32 {
        *self.words.entry(key).or_insert_with(|| {
            self.parts.push([NOTHING, self.spellings.len() as u32]);
            self.spellings.push(spelling().into());
            self.parts.len() as u32 - 1
        })
    }

    #[inline]
    pub fn phrase(&mut self, start: u32, word: u32) -> u32 {
        let Self { parts, phrases, hasher, .. } = self;
        let (own, new) = ([start, word], parts.len() as u32);
        let hash = |[start, word]: [u32; 2]| hasher.hash_one(u64::from(start) << 32 | u64::from(word));
        let entry = phrases.entry(hash(own), |&term| parts[term as usize] == own, |&term| hash(parts[term as usize]));
        let term = *entry.or_insert(new).get();
        parts.extend((term == new).then_some(own));
        term
    }

    /// How it is spelt, if it is one word.
    pub fn spelling(&self, term: u32) -> Option<&str> {
        let [start, place] = self.parts[term as usize];
        (start == NOTHING).then(|| &*self.spellings[place as usize])
    }

    /// The term of a word, if it has been seen.
    pub fn find(&self, word: &str) -> Option<u32> {
        self.words.get(&Key::new(0, word.as_bytes())).copied()
    }

    /// Whether it is a word with a mark, which is never shown.
    pub fn is_marked(&self, term: u32) -> bool {
        self.spelling(term).is_some_and(|word| word.starts_with(NEGATED_MARK) || word.starts_with(ASIDE_MARK))
    }

    pub fn word_count(&self, term: u32) -> usize {
        std::iter::successors(Some(term), |&term| Some(self.parts[term as usize][0]).filter(|&start| start != NOTHING))
            .count()
    }

    /// Its words, in order.
    pub fn words(&self, term: u32) -> Vec<&str> {
        match self.parts[term as usize] {
            [NOTHING, place] => vec![&self.spellings[place as usize]],
            parts => parts.map(|part| self.words(part)).concat(),
        }
    }

    /// As people would write it.
    pub fn written(&self, term: u32) -> String {
        let is_han = |letter: Option<char>| letter.is_some_and(|letter| ('\u{3400}'..='\u{9fff}').contains(&letter));
        let mut text = String::new();
        for word in self
            .words(term)
            .into_iter()
            .map(|word| word.trim_start_matches(NEGATED_MARK).trim_start_matches(ASIDE_MARK))
        {
            let is_chinese = is_han(text.chars().next_back()) && is_han(word.chars().next());
            let touches = text.is_empty() || text.ends_with('\'') || word.starts_with('\'') || is_chinese;
            text.extend([if touches { "" } else { " " }, word]);
        }
        text
    }
}
