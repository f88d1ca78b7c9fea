use std::ops::Range;

use super::Model;
use crate::{
    features::{LanguageEvidence, Units},
    text::{Doc, Fields, Language},
};

/// Cuts texts into words and tells their language as a model does, without scoring them. Make one for each thread.
pub struct WordReader<'m> {
    model: &'m Model,
    fields: Fields,
    units: Units,
    features: Vec<u32>,
    pub(super) evidence: Option<LanguageEvidence>,
}

impl<'m> WordReader<'m> {
    /// Ready for any number of texts.
    pub fn new(model: &'m Model) -> Self {
        Self { model, fields: Fields::default(), units: Units::default(), features: Vec::new(), evidence: None }
    }

    /// Reads a text. One that is over the limit has no words.
    pub fn read(&mut self, text: &str) {
        self.read_as(text, None);
    }

    /// The same for a text whose language may be known.
    pub fn read_as(&mut self, text: &str, language: Option<Language>) {
        let Self { model, fields, units, features, evidence } = self;
        fields.read(&model.text, &[text], 1);
        model.vocabulary.encode(&model.text, fields.doc(), units);
        *evidence = model.languages.weigh(&model.text, fields.doc(), units, features);
        fields.set_language(language.or(model.builtin_language(evidence.as_ref())));
    }

    /// The last text's tokens, with its language if that is a built-in one.
    pub fn doc(&self) -> &Doc {
        self.fields.doc()
    }

    /// The tokens of each of its words and marks: several for a Chinese word, and otherwise one.
    pub fn words(&self) -> impl Iterator<Item = Range<usize>> {
        self.units.chunk_by(|a, b| a.tokens() == b.tokens()).map(|parts| parts[0].tokens())
    }
}
