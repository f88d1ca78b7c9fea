//! Finds a word's lemma with the rule that its longest known ending has. A whole word is an ending too.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::sentence::{Sentence, Tag, Word};
use crate::storage::{FormatError, Key, KeyTable, Sections};

const LONGEST_ENDING: usize = 6;
/// The features that tell most of how an ending changes.
const INFLECTIONS: [&str; 6] = ["Case", "Degree", "Gender", "Number", "Tense", "VerbForm"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Rule {
    keeps_case: bool,
    /// How many characters come off the end, and what goes on.
    cut: usize,
    add: String,
}

impl Rule {
    fn of(form: &str, lemma: &str, tag: Option<Tag>) -> Self {
        let with = |keeps_case: bool| {
            let form = spelt(form, keeps_case);
            let same = form.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).count();
            Self { keeps_case, cut: form.chars().count() - same, add: lemma.chars().skip(same).collect() }
        };
        // Where case makes no difference, a name is the likelier to keep it.
        let is_name = tag == Some(Tag::Propn);
        std::cmp::min_by_key(with(is_name), with(!is_name), |rule| rule.cut)
    }

    /// `None` if it would leave nothing.
    fn apply(&self, form: &str) -> Option<CompactString> {
        let form = spelt(form, self.keeps_case);
        let end = form.char_indices().map(|(start, _)| start).chain([form.len()]).nth_back(self.cut)?;
        let mut lemma = CompactString::new(&form[..end]);
        lemma.push_str(&self.add);
        (!lemma.is_empty()).then_some(lemma)
    }
}

fn spelt(form: &str, keeps_case: bool) -> Cow<'_, str> {
    if keeps_case || !form.chars().any(char::is_uppercase) { form.into() } else { form.to_lowercase().into() }
}

/// What a rule can be found under, from the most particular to the least.
fn keys(word: &Word) -> impl Iterator<Item = Key> {
    let lower = spelt(&word.form, false);
    let tag = Key::of_number(word.tag.unwrap_or_default() as u64);
    let inflections = word.features.split('|').filter(|pair| INFLECTIONS.iter().any(|name| pair.starts_with(name)));
    let inflection = inflections.fold(tag, |key, pair| key.then(Key::new(0, pair.as_bytes())));
    let (typed, whole) = (Key::new(1, word.form.as_bytes()), Key::new(2, lower.as_bytes()));
    let mut endings = [None; LONGEST_ENDING + 1];
    let starts = lower.char_indices().map(|(start, _)| start).skip(1).chain([lower.len()]).collect::<Vec<_>>();
    for (ending, &start) in endings.iter_mut().zip(starts.iter().rev()) {
        *ending = Some(Key::new(3, &lower.as_bytes()[start..]));
    }
    let endings = endings.into_iter().rev().flatten();
    [typed.then(inflection), whole.then(inflection), whole.then(tag)]
        .into_iter()
        .chain(endings.flat_map(move |ending| [ending.then(inflection), ending.then(tag)]))
}

#[derive(Clone)]
pub(super) struct Lemmatiser {
    rules: Vec<Rule>,
    by_key: KeyTable,
}

impl Lemmatiser {
    pub fn lemma(&self, word: &Word) -> CompactString {
        let lemma = keys(word).find_map(|key| self.rules.get(self.by_key.get(key)? as usize)?.apply(&word.form));
        lemma.unwrap_or_else(|| word.form.clone())
    }

    pub fn learn(sentences: &[Sentence]) -> Self {
        let mut kinds = BTreeMap::<_, (&Word, usize)>::new();
        for word in sentences.iter().flat_map(|own| &own.words).filter(|word| !word.lemma.is_empty()) {
            kinds.entry((&word.form, word.tag, &word.features, &word.lemma)).or_insert((word, 0)).1 += 1;
        }
        // For a word, each use has a vote; for an ending, each different word, since new words are like rare ones.
        let mut votes = BTreeMap::<Key, BTreeMap<Rule, usize>>::new();
        for &(word, uses) in kinds.values() {
            let rule = Rule::of(&word.form, &word.lemma, word.tag);
            let ending_lens = (0..word.form.chars().count().min(LONGEST_ENDING + 1)).rev().flat_map(|len| [len; 2]);
            let weights = [uses; 3].into_iter().chain(ending_lens.map(|len| usize::from(len >= rule.cut)));
            for (key, weight) in keys(word).zip(weights).filter(|&(_, weight)| weight > 0) {
                *votes.entry(key).or_default().entry(rule.clone()).or_default() += weight;
            }
        }
        let winner = |key: Key| votes.get(&key)?.iter().min_by_key(|&(rule, &votes)| (Reverse(votes), rule.cut));
        // A key is kept only if it changes what the keys after it would give.
        let (mut rules, mut kept) = (BTreeMap::new(), BTreeMap::new());
        for &(word, _) in kinds.values() {
            let (mut lemma, keys) = (Some(word.form.clone()), Vec::from_iter(keys(word)));
            for (rank, &key) in keys.iter().enumerate().rev() {
                let Some((rule, _)) = winner(key).filter(|&(_, &votes)| rank < 3 || votes > 1) else { continue };
                if let Some(own) = rule.apply(&word.form).filter(|own| Some(own) != lemma.as_ref()) {
                    let next = rules.len() as u32;
                    kept.insert(key, *rules.entry(rule).or_insert(next));
                    lemma = Some(own);
                }
            }
        }
        let mut rules = Vec::from_iter(rules);
        rules.sort_by_key(|&(_, number)| number);
        Self {
            rules: rules.into_iter().map(|(rule, _)| rule.clone()).collect(),
            by_key: KeyTable::of(&Vec::from_iter(kept)),
        }
    }

    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        Ok(Self { rules: sections.json("lemma.rules")?, by_key: sections.keys("lemma.keys")? })
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_json("lemma.rules", &self.rules);
        sections.set_keys("lemma.keys", &self.by_key);
    }
}
