//! The relations and morphological features that a parser chooses among.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{
    net::shape::{RELATIONS, TAG_OUTPUTS},
    sentence::{Sentence, Tag, Word},
    tree::best,
};

/// In the order that CoNLL-U wants.
pub(super) const FEATURES: [&str; 12] = [
    "Case", "Definite", "Degree", "Gender", "Mood", "Number", "Person", "Polarity", "Poss", "PronType", "Tense",
    "VerbForm",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Inventory {
    /// Never empty, and without `root`.
    pub relations: Vec<String>,
    /// Each feature's name and values.
    pub features: Vec<(String, Vec<String>)>,
}

/// The commonest few, in that order.
fn commonest<T: Ord>(items: impl Iterator<Item = T>, count: usize) -> Vec<T> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0usize) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().take(count).map(|(item, _)| item).collect()
}

impl Inventory {
    pub fn of(sentences: &[Sentence]) -> Self {
        let words = || sentences.iter().flat_map(|sentence| &sentence.words);
        let relations = words()
            .filter(|word| !["", "root"].contains(&word.universal_relation()))
            .map(|word| word.relation.as_str());
        let relations = commonest(relations.chain(["dep"]), RELATIONS).into_iter().map(str::to_owned).collect();
        let pairs = words().flat_map(|word| FEATURES.into_iter().filter_map(|name| Some((name, word.feature(name)?))));
        let pairs = commonest(pairs, TAG_OUTPUTS - Tag::ALL.len() - FEATURES.len());
        let values =
            |name: &str| Vec::from_iter(pairs.iter().filter(|pair| pair.0 == name).map(|pair| pair.1.to_owned()));
        let features = FEATURES.into_iter().map(|name| (name.to_owned(), values(name)));
        Self { relations, features: features.filter(|(_, values)| !values.is_empty()).collect() }
    }

    pub fn is_sound(&self) -> bool {
        (1..=RELATIONS).contains(&self.relations.len()) && self.choices().all(|outputs| outputs.end <= TAG_OUTPUTS)
    }

    /// The outputs of each choice that the tagger makes: the tag, and then each feature, whose first is for no value.
    pub fn choices(&self) -> impl Iterator<Item = Range<usize>> {
        let sizes = [Tag::ALL.len()].into_iter().chain(self.features.iter().map(|(_, values)| values.len() + 1));
        sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end))
    }

    /// The right answer to each of those choices, where it is known.
    pub fn answers(&self, word: &Word, has_features: bool) -> Vec<Option<usize>> {
        let value = |(name, values): &(String, Vec<String>)| match word.feature(name) {
            Some(value) => values.iter().position(|own| own == value).map(|index| index + 1),
            None => has_features.then_some(0),
        };
        [word.tag.map(|tag| tag as usize)].into_iter().chain(self.features.iter().map(value)).collect()
    }

    pub fn relation(&self, word: &Word) -> Option<usize> {
        let named = |name: &str| self.relations.iter().position(|own| own == name);
        named(&word.relation).or_else(|| named(word.universal_relation()))
    }

    /// The tag and features that these outputs choose.
    pub fn choose(&self, outputs: &[f32]) -> (Tag, CompactString) {
        let mut chosen = self.choices().map(|own| best(outputs[own].iter().copied()));
        let (tag, mut features) = (Tag::ALL[chosen.next().unwrap_or_default()], CompactString::default());
        for ((name, values), value) in self.features.iter().zip(chosen).filter(|&(_, value)| value > 0) {
            features.extend([if features.is_empty() { "" } else { "|" }, name, "=", &values[value - 1]]);
        }
        (tag, features)
    }
}
