//! Measures of how good predictions are. A refused row counts as wrong.

mod baselines;
mod calibration;
mod intervals;
mod keyness;
mod overlap;
mod report;
mod tally;

use rayon::prelude::*;

pub(crate) use baselines::agreement;
pub use baselines::{by_sign, in_polarities, majority, unadapted};
pub use calibration::{calibration_error, calibration_error_by_chance, confidence_loss};
pub use keyness::log_likelihood;
pub use overlap::Overlap;
pub use report::{LabelReport, Mistake, Report};
pub use tally::Measures;

use crate::{
    dataset::Dataset,
    labels::{LabelSet, Task},
    linear::Decision,
    model::{Analyzer, Model, Syntax},
    storage::Key,
    text::Trees,
};

const ROWS_AT_ONCE: usize = 256;

/// One row's true labels beside its prediction.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// Its index in the data set.
    pub row: usize,
    /// The true labels.
    pub truth: LabelSet,
    /// The predicted ones; `None` is a refusal.
    pub predicted: Option<LabelSet>,
    /// The model's confidence in them.
    pub confidence: f64,
    /// The model's score.
    pub score: Option<f64>,
    /// The predicted rating less the true one. A refusal predicts the middle of the scale.
    pub error: Option<f64>,
    /// Whether the model passed it on to a second.
    pub is_escalated: bool,
    fingerprint: Key,
    tokens: usize,
}

impl Outcome {
    pub(crate) fn new(
        dataset: &Dataset,
        row: usize,
        (fingerprint, tokens): (Key, usize),
        decision: Option<Decision>,
    ) -> Self {
        let (target, score) = (dataset.targets[row], decision.and_then(|decision| decision.score));
        let error = dataset.labels.scale().zip(target.value).map(|(scale, truth)| match score {
            Some(value) if dataset.labels.task() == Task::Regression => value - truth,
            place => scale.value(place.unwrap_or(0.0)) - truth,
        });
        Self {
            row,
            truth: target.labels,
            predicted: decision.map(|decision| decision.labels),
            confidence: decision.map_or(0.0, |decision| decision.confidence),
            score,
            error,
            is_escalated: false,
            fingerprint,
            tokens,
        }
    }

    /// Whether it was given all its labels and no other.
    pub fn is_right(&self) -> bool {
        self.predicted == Some(self.truth)
    }
}

/// Scores `rows` of a data set that has the model's labels, exactly as an [`Analyzer`] does.
pub fn predict(model: &Model, dataset: &Dataset, rows: &[usize]) -> Vec<Outcome> {
    predict_with(|| Analyzer::new(model), dataset, None, rows)
}

/// The same, with analysers that `analyzer` sets up.
pub fn predict_by<'m>(
    analyzer: impl Fn() -> Analyzer<'m> + Sync + Send,
    dataset: &Dataset,
    rows: &[usize],
) -> Vec<Outcome> {
    predict_with(analyzer, dataset, None, rows)
}

/// `trees` are every row's, if they are known.
pub(crate) fn predict_with<'m>(
    analyzer: impl Fn() -> Analyzer<'m> + Sync + Send,
    dataset: &Dataset,
    trees: Option<&[Trees]>,
    rows: &[usize],
) -> Vec<Outcome> {
    let syntax = |row: usize| trees.map_or(Syntax::Given(dataset.parse(row)), |trees| Syntax::Known(&trees[row]));
    let outcome = |analyzer: &mut Analyzer, row: usize| {
        let (texts, first) = (dataset.texts(row), analyzer.model());
        let reading = analyzer.read_with(&texts, syntax(row), dataset.context(row));
        let (sentiment, is_escalated) = (reading.prediction().sentiment, !std::ptr::eq(reading.model(), first));
        let decision =
            sentiment.map(|own| Decision { labels: own.chosen, score: own.score, confidence: own.confidence });
        let text = (analyzer.fingerprint(&texts), analyzer.doc().tokens().len());
        Outcome { is_escalated, ..Outcome::new(dataset, row, text, decision) }
    };
    let outcomes = |analyzer: &mut Analyzer, rows: &[usize]| {
        analyzer.preview(|own| rows.iter().for_each(|&row| _ = outcome(own, row)));
        Vec::from_iter(rows.iter().map(|&row| outcome(analyzer, row)))
    };
    rows.par_chunks(ROWS_AT_ONCE).map_init(analyzer, outcomes).flatten_iter().collect()
}
