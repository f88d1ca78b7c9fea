//! A parsed sentence, with each word's dependents at hand.

use std::ops::Range;

use crate::syntax::{Sentence, Tag, Word};

pub(super) struct Tree<'s> {
    pub sentence: &'s Sentence,
    pub words: &'s [Word],
    /// Each word's relation, with no subtype.
    relations: Vec<&'s str>,
    /// Each word's first dependent, and the next dependent of its head.
    links: Vec<[Option<usize>; 2]>,
}

impl<'s> Tree<'s> {
    pub fn new(sentence: &'s Sentence) -> Self {
        let words = &sentence.words[..];
        let relations = words.iter().map(Word::universal_relation).collect();
        let mut tree = Self { sentence, words, relations, links: vec![[None; 2]; words.len()] };
        for word in (0..words.len()).rev() {
            if let Some(head) = tree.head(word) {
                tree.links[word][1] = tree.links[head][0].replace(word);
            }
        }
        tree
    }

    pub fn head(&self, word: usize) -> Option<usize> {
        self.words[word].head?.checked_sub(1)
    }

    pub fn relation(&self, word: usize) -> &'s str {
        self.relations[word]
    }

    pub fn tag(&self, word: usize) -> Tag {
        self.words[word].tag.unwrap_or_default()
    }

    pub fn is_noun(&self, word: usize) -> bool {
        matches!(self.tag(word), Tag::Noun | Tag::Propn)
    }

    pub fn dependents(&self, word: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.links[word][0], |&own| self.links[own][1])
    }

    /// A word's first dependent with this relation.
    pub fn dependent(&self, word: usize, relation: &str) -> Option<usize> {
        self.dependents(word).find(|&own| self.relation(own) == relation)
    }

    /// The run of words around one that depend on it, at any depth, by arcs from those that `joins`.
    pub fn phrase(&self, word: usize, joins: impl Fn(usize) -> bool) -> Range<usize> {
        let is_part = |&own: &usize| {
            let mut way = std::iter::successors(Some(own), |&own| self.head(own).filter(|_| joins(own)));
            way.by_ref().take(LONGEST_PHRASE).any(|own| own == word)
        };
        let [before, after] = [
            (0..word).rev().take(LONGEST_PHRASE).take_while(is_part).count(),
            (word + 1..self.words.len()).take(LONGEST_PHRASE).take_while(is_part).count(),
        ];
        word - before..word + 1 + after
    }

    /// The bytes of a non-empty run of words, in the text that was parsed.
    pub fn bytes(&self, words: Range<usize>) -> Range<usize> {
        self.sentence.start + self.words[words.start].span.start
            ..self.sentence.start + self.words[words.end - 1].span.end
    }
}

const LONGEST_PHRASE: usize = 6;
