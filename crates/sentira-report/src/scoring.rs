//! The model's verdict on a row.

use sentira_core::{
    features::Language,
    labels::LabelSet,
    model::{Analyzer, Model, Prediction, Sentiment, Status},
};

use crate::{
    error::ReportError,
    input::Rows,
    quote::{Quote, excerpt},
    side::Side,
};

const LONGEST_LABEL: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub status: Status,
    pub language: Option<Language>,
    pub labels: LabelSet,
    pub side: Side,
    pub confidence: f64,
}

impl Verdict {
    pub fn is_scored(&self) -> bool {
        self.status == Status::Ok
    }
}

pub(crate) struct Scoring<'a> {
    pub builtin: &'a Model,
    pub model: &'a Model,
    pub rows: &'a Rows,
    /// Each label's side, if the labels run from negative to positive.
    pub sides: Option<Vec<Side>>,
    /// Short enough to show.
    pub label_names: Vec<String>,
    language: Option<Language>,
}

impl<'a> Scoring<'a> {
    pub fn new(
        builtin: &'a Model,
        model: &'a Model,
        rows: &'a Rows,
        language: Option<Language>,
    ) -> Result<Self, ReportError> {
        language.map(|language| Analyzer::new(model).with_language(language)).transpose()?;
        let sides = model.labels().polarity().map(|polarities| polarities.into_iter().map(Side::of).collect());
        let label_names = model.labels().names().iter().map(|name| excerpt(name, LONGEST_LABEL)).collect();
        Ok(Self { builtin, model, rows, sides, label_names, language })
    }

    pub fn analyzer(&self) -> Analyzer<'a> {
        let in_language = self.language.and_then(|language| Analyzer::new(self.model).with_language(language).ok());
        in_language.unwrap_or_else(|| Analyzer::new(self.model))
    }

    pub fn side(&self, sentiment: &Sentiment) -> Side {
        self.sides.as_ref().zip(sentiment.chosen.first()).map_or(Side::Neutral, |(sides, label)| sides[label])
    }

    pub fn verdict(&self, prediction: &Prediction) -> Verdict {
        let &Prediction { status, language, sentiment, .. } = prediction;
        Verdict {
            status,
            language,
            labels: sentiment.map(|own| own.chosen).unwrap_or_default(),
            side: sentiment.map_or(Side::Neutral, |own| self.side(&own)),
            confidence: prediction.confidence().unwrap_or_default(),
        }
    }

    /// The start of a row's text.
    pub fn quote(&self, row: usize, verdict: &Verdict) -> Quote {
        let labels: Vec<_> = verdict.labels.iter().map(|label| self.label_names[label].as_str()).collect();
        Quote::new(row, &self.rows.texts_of(row), labels.join(", "), verdict.confidence, verdict.language)
    }

    /// The first few of these rows, with no text twice.
    pub fn distinct(&self, rows: impl IntoIterator<Item = usize>, count: usize) -> impl Iterator<Item = usize> {
        let mut seen = std::collections::HashSet::new();
        rows.into_iter()
            .filter(move |&row| seen.insert(crate::quote::letters_hash(&self.rows.texts_of(row).concat())))
            .take(count)
    }

    /// The rows that the model is surest of.
    pub fn surest(&self, verdicts: &[Verdict], mut rows: Vec<usize>, count: usize) -> Vec<Quote> {
        rows.sort_by(|&a, &b| verdicts[b].confidence.total_cmp(&verdicts[a].confidence));
        self.distinct(rows, count).map(|row| self.quote(row, &verdicts[row])).collect()
    }
}
