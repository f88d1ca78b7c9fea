//! The little that reading with a lexicon needs to know of a language.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, OnceLock},
};

use serde::{Deserialize, Serialize};

use super::Role;
use crate::text::{Language, spelling};

/// Each language's words that change others, and its endings.
#[derive(Serialize, Deserialize)]
pub struct Grammar(BTreeMap<Language, Rules>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rules {
    negators: String,
    contrasts: String,
    intensifiers: String,
    diminishers: String,
    inert: String,
    endings: Vec<String>,
    stand_ins: [String; 5],
    #[serde(skip)]
    by_last_byte: OnceLock<Vec<Vec<Ending>>>,
}

/// A word that ends in `old` may be a form of one that ends in `new`, if this many letters come before.
#[derive(Clone)]
struct Ending {
    old: String,
    new: String,
    shortest_stem: usize,
}

impl Rules {
    /// The endings that may fit a word with this last byte, in their order.
    #[inline]
    fn endings(&self, last: u8) -> &[Ending] {
        &self.by_last_byte.get_or_init(|| {
            let listed = |endings: &str| Vec::from_iter(endings.split_whitespace().map(|own| own.replace('-', "")));
            let mut all = Vec::new();
            for (olds, news) in self.endings.iter().filter_map(|rule| rule.split_once('>')) {
                for (old, new) in
                    listed(olds).iter().flat_map(|old| listed(news).into_iter().map(move |new| (old, new)))
                {
                    // "Rated" is no form of "rat".
                    let shortest_stem = if new.is_empty() { 3 + usize::from(old.chars().count() > 1) } else { 2 };
                    all.push(Ending { old: old.clone(), new, shortest_stem });
                }
            }
            let fitting =
                |last: u8| all.iter().filter(move |own| own.old.bytes().last().is_none_or(|byte| byte == last));
            (0..=u8::MAX).map(|last| fitting(last).cloned().collect()).collect()
        })[usize::from(last)]
    }
}

impl Grammar {
    /// That of the five built-in languages.
    pub fn builtin() -> &'static Arc<Self> {
        static GRAMMAR: LazyLock<Arc<Grammar>> =
            LazyLock::new(|| Arc::new(toml::from_str(include_str!("grammar.toml")).expect("the grammar is sound")));
        &GRAMMAR
    }

    /// Each listed word or phrase, with its language and what it does.
    pub(super) fn words(&self) -> impl Iterator<Item = (Language, String, Option<Role>)> {
        self.0.iter().flat_map(|(&language, rules)| {
            let lists = [
                (&rules.negators, Some(Role::Negator)),
                (&rules.contrasts, Some(Role::Contrast)),
                (&rules.intensifiers, Some(Role::Intensifier)),
                (&rules.diminishers, Some(Role::Diminisher)),
                (&rules.inert, None),
            ];
            lists.into_iter().flat_map(move |(list, role)| {
                list.split_whitespace().map(move |word| (language, word.replace('_', " "), role))
            })
        })
    }

    /// The dictionary forms that a word in lower case may have, the likeliest first: each a stem and an ending.
    #[inline]
    pub fn lemmas<'a>(&'a self, word: &'a str, language: Language) -> impl Iterator<Item = [&'a str; 2]> {
        let endings =
            self.0.get(&language).zip(word.bytes().last()).map_or(&[][..], |(rules, last)| rules.endings(last));
        endings.iter().filter_map(|Ending { old, new, shortest_stem }| {
            let stem = word.strip_suffix(old.as_str())?;
            (spelling::char_count(stem.as_bytes()) >= *shortest_stem).then_some([stem, new])
        })
    }

    /// The common word that is this many steps from neutral, from -2 to 2.
    pub(crate) fn stand_in(&self, language: Option<Language>, steps: i8) -> &str {
        let rules = language.and_then(|language| self.0.get(&language)).or(self.0.values().next());
        rules.map_or("", |rules| &rules.stand_ins[(steps + 2) as usize])
    }
}
