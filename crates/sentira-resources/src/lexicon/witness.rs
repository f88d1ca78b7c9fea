//! Asks a model how a term feels by itself, in place of the papers' annotators.

use sentira_core::{
    model::{Analyzer, Model},
    text::Language,
};

use crate::{ResourceError, fail};

pub(super) struct Witness<'m> {
    model: &'m Model,
    analyzer: Analyzer<'m>,
}

impl<'m> Witness<'m> {
    /// One word seldom shows its language.
    pub fn new(model: &'m Model, language: Option<Language>) -> Result<Self, ResourceError> {
        if language.is_none() && !model.scores_other_languages() {
            return fail(
                "the evidence does not know the terms' language; build a lexicon from a corpus in it, and name that",
            );
        }
        let told = language.and_then(|language| Analyzer::new(model).with_language(language).ok());
        Ok(Self { model, analyzer: told.unwrap_or_else(|| Analyzer::new(model)) })
    }

    /// From -1 to 1; zero if it has no opinion.
    pub fn opinion(&mut self, term: &str) -> f64 {
        let (score, labels) = (self.analyzer.analyze(term).score(), self.model.labels());
        let scale = labels.scale().filter(|_| labels.task() == sentira_core::labels::Task::Regression);
        score.map_or(0.0, |score| scale.map_or(score, |scale| crate::rounded(scale.place(score))))
    }
}

/// The built-in language that some terms are in, going by a sample of them.
pub(super) fn language_of<'a>(model: &Model, terms: impl ExactSizeIterator<Item = &'a str>) -> Option<Language> {
    let (step, mut reader) = (terms.len() / 300 + 1, sentira_core::model::WordReader::new(model));
    reader.read(&Vec::from_iter(terms.step_by(step).filter(|term| !term.ends_with('*'))).join(", "));
    reader.doc().language()
}
