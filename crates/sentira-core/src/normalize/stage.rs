//! Normalising as a stage of a model.

use std::sync::Arc;

use super::{Change, Normalizer, Normalizing, Reason};
use crate::{
    storage::{FormatError, Sections},
    text::{Fields, Language, TextTables},
};

const SECTIONS: [&str; 8] = [
    "normalizer.0",
    "normalizer.1",
    "normalizer.2",
    "normalizer.3",
    "normalizer.4",
    "normalizer.5",
    "normalizer.6",
    "normalizer.7",
];

/// A model's normalisers, each with its language. One that has none reads every text.
#[derive(Clone, Default)]
pub(crate) struct Normalizers(pub Vec<(Option<Language>, Arc<Normalizer>)>);

impl Normalizers {
    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        sections.listed(("normalizers", SECTIONS), Normalizer::load).map(Self)
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_listed(("normalizers", SECTIONS), &self.0, Normalizer::to_bytes);
    }
}

/// Reuses its memory from one text to the next.
pub(crate) struct Stage<'n>(Vec<(Option<Language>, Normalizing<'n>)>);

impl<'n> Stage<'n> {
    /// `None` if there is no normaliser.
    pub fn new(Normalizers(all): &'n Normalizers) -> Option<Self> {
        (!all.is_empty()).then(|| Self(all.iter().map(|(language, own)| (*language, Normalizing::new(own))).collect()))
    }

    pub fn changes(&mut self, text: &str, language: Option<Language>) -> &[Change] {
        let own = self.0.iter_mut().find(|own| own.0.is_none() || own.0 == language);
        own.map_or(&[], |(_, normalizing)| normalizing.changes(text))
    }
}

/// Makes the changes, but for those to links and laughter, which features read as they are typed.
pub(crate) fn revise(fields: &mut Fields, tables: &TextTables, texts: &[&str], changes: &[Change]) {
    if !changes.is_empty() {
        let made = changes.iter().filter(|own| !matches!(own.reason, Reason::Link | Reason::Interjection));
        fields.revise(tables, texts, made.map(|own| (own.bytes.clone(), own.replacement.as_str())));
    }
}
