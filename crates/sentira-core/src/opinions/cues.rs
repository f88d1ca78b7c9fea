//! The words that mark contrast, suggestions, requests and reported speech in each language.

use std::{
    collections::{BTreeMap, HashSet},
    sync::LazyLock,
};

use serde::Deserialize;

use crate::{
    lexicon::Categories,
    rules::{Cascade, Rules},
    syntax::Word,
    text::{Language, TextTables},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    vague: String,
    speech: String,
    writer: String,
    rules: Rules,
}

pub(super) struct Cues {
    pub vague: Lemmas,
    pub speech: Lemmas,
    pub writer: Lemmas,
    pub cascade: Cascade,
}

pub(super) struct Lemmas(HashSet<&'static str>);

impl Lemmas {
    pub fn has(&self, word: &Word) -> bool {
        self.0.contains(word.lemma.to_lowercase().as_str())
    }
}

impl Cues {
    pub fn of(language: Language, tables: &TextTables) -> Option<Self> {
        static ALL: LazyLock<BTreeMap<Language, Listed>> =
            LazyLock::new(|| toml::from_str(include_str!("cues.toml")).expect("the cues are sound"));
        let Listed { vague, speech, writer, rules } = ALL.get(&language)?;
        let [vague, speech, writer] = [vague, speech, writer].map(|list| Lemmas(list.split_whitespace().collect()));
        Some(Self { vague, speech, writer, cascade: Cascade::new(tables, rules.clone(), &Categories::default()).ok()? })
    }
}
