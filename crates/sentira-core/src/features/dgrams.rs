//! D-grams: a word, its relation and its head, with wildcards (Pak 2012, chapter 7).

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::negation::{NEGATED, Negators};
use crate::{
    storage::Key,
    text::{Branch, Trees},
};

/// With these relations a negator belongs to its head. With others it is a word in its own right, as in "it does nothing".
const MODIFIERS: [&str; 6] = ["advmod", "aux", "case", "det", "mark", "neg"];

/// Which of the word, the relation and the head are kept, for each number of wildcards.
const PATTERNS: [(u8, [bool; 3]); 6] = [
    (0, [true, true, true]),
    (1, [true, false, true]),
    (1, [true, true, false]),
    (1, [false, true, true]),
    (2, [true, false, false]),
    (2, [false, false, true]),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Dgrams {
    pub wildcards: Vec<u8>,
    pub of_lemmas: bool,
    pub fuses_negation: bool,
    pub symbols: bool,
    /// Relations whose arcs are left out. One with no subtype stands for all of its subtypes.
    pub pruned: Vec<String>,
}

/// Reads a passage's d-grams, reusing its memory.
#[derive(Default)]
pub(super) struct DgramReader {
    first: usize,
    /// For each word from that one, the negator that is fused with it.
    negators: Vec<Option<usize>>,
    /// The word and the pattern of each d-gram.
    found: Vec<(usize, [bool; 3])>,
}

impl Dgrams {
    fn word<'a>(&self, branch: &Branch<'a>) -> &'a str {
        if self.of_lemmas { branch.lemma } else { branch.form }
    }
}

fn universal<'a>(branch: &Branch<'a>) -> &'a str {
    branch.relation.split(':').next().unwrap_or_default()
}

impl DgramReader {
    /// Appends the keys of the arcs from these words.
    pub fn read(
        &mut self,
        dgrams: &Dgrams,
        negators: &Negators,
        trees: &Trees,
        words: Range<usize>,
        keys: &mut Vec<Key>,
    ) {
        let is_fused = |index: usize, own: &Branch| {
            let negates = || own.is_negative || negators.has(Key::new(0, own.form.as_bytes()));
            dgrams.fuses_negation
                && own.head != index
                && words.contains(&own.head)
                && MODIFIERS.contains(&universal(own))
                && negates()
        };
        self.first = words.start;
        self.negators.clear();
        self.negators.resize(words.len(), None);
        for (index, own) in
            words.clone().map(|index| (index, trees.get(index))).filter(|(index, own)| is_fused(*index, own))
        {
            self.negators[own.head - words.start] = Some(index);
        }
        self.found.clear();
        for (index, own) in words.clone().map(|index| (index, trees.get(index))) {
            let is_pruned = dgrams.pruned.iter().any(|name| name == own.relation || name == universal(&own));
            if is_pruned || !(own.is_word || dgrams.symbols) || is_fused(index, &own) {
                continue;
            }
            let key = |index: usize| {
                let key = Key::new(0, dgrams.word(&trees.get(index)).as_bytes());
                if self.negator(index).is_some() { key.then(NEGATED) } else { key }
            };
            let parts = [
                key(index),
                Key::new(1, own.relation.as_bytes()),
                if own.head == index { Key::of_number(1) } else { key(own.head) },
            ];
            for (_, kept) in PATTERNS.into_iter().filter(|(wildcards, _)| dgrams.wildcards.contains(wildcards)) {
                let [word, relation, head] =
                    [0, 1, 2].map(|part| if kept[part] { parts[part] } else { Key::of_number(0) });
                keys.push(word.then(relation).then(head));
                self.found.push((index, kept));
            }
        }
    }

    fn negator(&self, word: usize) -> Option<usize> {
        *self.negators.get(word.checked_sub(self.first)?)?
    }

    /// The words that a d-gram of those just read names, with their negators.
    pub fn words(&self, trees: &Trees, term: usize) -> impl Iterator<Item = usize> + use<> {
        let (word, kept) = self.found[term];
        let head = trees.get(word).head;
        let named = [Some(word).filter(|_| kept[0] || head == word), Some(head).filter(|_| kept[2] && head != word)];
        named.into_iter().chain(named.map(|word| self.negator(word?))).flatten()
    }

    /// Such as `(very, advmod, ¬good)` and `(awful, root, *)`.
    pub fn name(&self, dgrams: &Dgrams, trees: &Trees, term: usize) -> String {
        let (index, kept) = self.found[term];
        let own = trees.get(index);
        let word = |index: usize| {
            format!("{}{}", if self.negator(index).is_some() { "¬" } else { "" }, dgrams.word(&trees.get(index)))
        };
        let parts =
            [word(index), own.relation.to_owned(), if own.head == index { "root".to_owned() } else { word(own.head) }];
        format!("({})", [0, 1, 2].map(|part| if kept[part] { &parts[part] } else { "*" }).join(", "))
    }
}
