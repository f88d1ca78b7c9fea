//! The little that reading with a lexicon needs to know of a language.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Serialize};

use super::Role;
use crate::text::Language;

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

    /// The dictionary forms that a word in lower case may have, the likeliest first.
    pub fn lemmas<'a>(&'a self, word: &'a str, language: Language) -> impl Iterator<Item = String> + 'a {
        let listed = |endings: &'a str| endings.split_whitespace().map(|ending| ending.trim_matches('-'));
        let rules = self.0.get(&language).into_iter().flat_map(|rules| &rules.endings);
        rules.filter_map(|rule| rule.split_once('>')).flat_map(move |(endings, replacements)| {
            listed(endings).filter_map(move |ending| word.strip_suffix(ending)).flat_map(move |stem| {
                let (kept, cut) = (stem.chars().count(), word[stem.len()..].chars().count());
                // "Rated" is no form of "rat".
                let is_long =
                    move |new: &&str| if new.is_empty() { kept >= 3 + usize::from(cut > 1) } else { kept >= 2 };
                listed(replacements).filter(is_long).map(move |new| [stem, new].concat())
            })
        })
    }

    /// The common word that means as much as a strength from -1 to 1.
    pub(crate) fn stand_in(&self, language: Option<Language>, strength: f64) -> &str {
        let level = [-0.7, -0.15, 0.15, 0.7].iter().filter(|&&cut| strength > cut).count();
        let rules = language.and_then(|language| self.0.get(&language)).or(self.0.values().next());
        rules.map_or("", |rules| &rules.stand_ins[level])
    }
}
