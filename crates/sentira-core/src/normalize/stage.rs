//! Normalising as a stage of a model.

use std::sync::Arc;

use super::{Change, Normalizer, Normalizing, Reason};
use crate::{
    storage::{FormatError, Sections},
    text::{Fields, Language, TextTables},
};

const SECTIONS: [&str; 5] = ["normalizer.0", "normalizer.1", "normalizer.2", "normalizer.3", "normalizer.4"];

/// A model's normalisers, each with its language. One that has none reads every text.
#[derive(Clone, Default)]
pub(crate) struct Normalizers(pub Vec<(Option<Language>, Arc<Normalizer>)>);

impl Normalizers {
    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        let languages: Vec<_> = if sections.has("normalizers") { sections.json("normalizers")? } else { Vec::new() };
        let load = |(language, name)| Ok((language, Normalizer::load(&sections.nested(name)?)?.into()));
        languages.into_iter().zip(SECTIONS).map(load).collect::<Result<_, _>>().map(Self)
    }

    pub fn store(&self, sections: &mut Sections) {
        if !self.0.is_empty() {
            sections.set_json("normalizers", &Vec::from_iter(self.0.iter().map(|own| own.0)));
        }
        self.0.iter().zip(SECTIONS).for_each(|((_, own), name)| sections.set_array(name, &own.to_bytes().into()));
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
