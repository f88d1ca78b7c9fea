//! What became of every row, and which model scored them.

use std::{cmp::Reverse, collections::BTreeMap};

use sentira_core::{features::Language, model::Status};
use serde::Serialize;

use crate::{phrases::Index, quote::excerpt, split::Split};

/// Every row is one of the four kinds.
#[derive(Clone, Debug, Serialize)]
pub struct Accounts {
    /// How many there are.
    pub total: usize,
    /// Those that were scored.
    pub scored: usize,
    /// Those with no text, or only links and handles.
    pub empty: usize,
    /// Those in a language that the model does not know.
    pub unsupported_language: usize,
    /// Those that could not be read.
    pub bad: usize,
    /// Lines of the file that were no rows, and are not in the total.
    pub left_out: usize,
    /// The scored rows of each language, the largest first.
    pub languages: Vec<InLanguage>,
}

/// The rows in one language.
#[derive(Clone, Debug, Serialize)]
pub struct InLanguage {
    /// `None` for texts with no letters, or in a language that the model has no code for.
    pub language: Option<Language>,
    /// How they divide.
    #[serde(flatten)]
    pub split: Split,
}

/// The model that scored the rows.
#[derive(Clone, Debug, Serialize)]
pub struct ModelNote {
    /// Its name.
    pub name: String,
    /// What it should not be trusted with.
    pub limits: String,
    /// The version of Sentira that ran it.
    pub sentira: &'static str,
}

impl Accounts {
    pub(crate) fn new(Index { scoring, verdicts, .. }: &Index, scored: &[usize]) -> Self {
        let [_, empty, unsupported_language, _, bad] =
            Status::ALL.map(|status| verdicts.iter().filter(|own| own.status == status).count());
        let mut by_language = BTreeMap::<_, Vec<_>>::new();
        scored.iter().for_each(|&row| by_language.entry(verdicts[row].language).or_default().push(row));
        let split = |(language, rows): (_, Vec<_>)| InLanguage { language, split: Split::of(scoring, verdicts, &rows) };
        let mut languages: Vec<_> = by_language.into_iter().map(split).collect();
        languages.sort_by_key(|own| Reverse(own.split.rows));
        let (total, left_out) = (verdicts.len(), scoring.rows.left_out);
        Self { total, scored: scored.len(), empty, unsupported_language, bad, left_out, languages }
    }
}

impl ModelNote {
    pub(crate) fn new(index: &Index) -> Self {
        let card = index.scoring.model.card();
        let [name, limits] = [&card.name, &card.limits].map(|text| excerpt(text, 1000));
        Self { name, limits, sentira: env!("CARGO_PKG_VERSION") }
    }
}
