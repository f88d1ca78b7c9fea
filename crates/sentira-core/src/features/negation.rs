//! The words that negate, and what they do.

use serde::{Deserialize, Serialize};

use crate::{
    storage::{Key, KeyTable},
    text::{Doc, TextTables},
};

pub(super) const NEGATED: Key = Key::of_number(u64::MAX);

/// What a negator does to the words near it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Negation {
    /// Nothing.
    #[default]
    None,
    /// It joins each neighbour: "do not like" is "do+not" and "not+like" (Pak 2012, section 4.2.3).
    Attach,
    /// It marks the words after it, up to the next punctuation.
    Scope,
}

/// The words that negate.
#[derive(Clone)]
pub(crate) struct Negators(KeyTable);

impl Negators {
    pub(super) fn has(&self, word: Key) -> bool {
        self.0.get(word).is_some()
    }

    /// Each is folded as a text is, and its first token counts.
    pub fn new(tables: &TextTables, words: &[String]) -> Self {
        let (mut doc, mut keys) = (Doc::default(), Vec::new());
        for word in words {
            let first = tables.tokenize_term(word, &mut doc).next();
            keys.extend(first.map(|token| (Key::new(0, doc.form(&doc.tokens()[token])), 0)));
        }
        keys.sort();
        keys.dedup();
        Self(KeyTable::of(&keys))
    }
}
