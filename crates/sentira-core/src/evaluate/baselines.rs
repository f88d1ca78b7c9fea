//! What a trained model has to beat.

use super::{Outcome, predict};
use crate::{
    dataset::Dataset,
    labels::{LabelSet, Labels, Task},
    linear::Decision,
    model::Model,
};

impl Outcome {
    /// The same row with another label, and a place from -1 to 1 for its score.
    fn instead(&self, dataset: &Dataset, label: usize, place: Option<f64>) -> Self {
        let scale = dataset.labels.scale().filter(|_| dataset.labels.task() == Task::Regression);
        let score = place.map(|place| scale.map_or(place, |scale| scale.value(place)));
        Self::new(
            dataset,
            self.row,
            (self.fingerprint, self.tokens),
            Some(Decision { labels: LabelSet::of(label), score, confidence: self.confidence }),
        )
    }
}

/// The same rows, all given the data set's commonest label and its mean rating.
pub fn majority(dataset: &Dataset, outcomes: &[Outcome]) -> Vec<Outcome> {
    let counts = dataset.label_counts(&dataset.rows());
    let label = (0..counts.len()).rev().max_by_key(|&label| counts[label]).unwrap_or(0);
    let total: Option<f64> = dataset.targets.iter().map(|target| dataset.labels.place(target)).sum();
    outcomes
        .iter()
        .map(|outcome| outcome.instead(dataset, label, total.map(|total| total / dataset.targets.len() as f64)))
        .collect()
}

/// What the built-in model makes of `rows`, in the data set's labels; `None` if they show no polarity, or if it refuses most rows.
pub fn unadapted(builtin: &Model, dataset: &Dataset, rows: &[usize]) -> Option<Vec<Outcome>> {
    let outcomes = dataset.labels.leanings().iter().any(Option::is_some).then(|| predict(builtin, dataset, rows))?;
    if 2 * outcomes.iter().filter(|own| own.predicted.is_none()).count() > outcomes.len() {
        return None;
    }
    let scores = outcomes.iter().map(|outcome| (outcome.row, outcome.score.unwrap_or(0.0)));
    (dataset.labels.names_polarities() || agreement(dataset, scores) > 0.0)
        .then(|| in_polarities(builtin.labels(), dataset, outcomes))
}

/// The outcomes of a model whose `own` labels have an order, in the data set's labels. Three polarities take the side
/// that its label is on, and other orders the label nearest its score.
pub fn in_polarities(own: &Labels, dataset: &Dataset, outcomes: Vec<Outcome>) -> Vec<Outcome> {
    let leanings: Vec<_> =
        dataset.labels.leanings().into_iter().enumerate().filter_map(|(label, own)| Some((label, own?))).collect();
    let takes_side = leanings.iter().any(|own| own.1 == 0.0) && leanings.iter().all(|own| own.1.fract() == 0.0);
    let translate = |outcome: Outcome| {
        let (place, score) = (own.places()?[outcome.predicted?.first()?], outcome.score?);
        let score = own.scale().filter(|_| own.task() == Task::Regression).map_or(score, |scale| scale.place(score));
        // The middle fifth of a scale is neutral.
        let place = if !takes_side {
            score
        } else if place.abs() <= 0.2 {
            0.0
        } else {
            place.signum()
        };
        let &(label, _) = leanings.iter().min_by(|a, b| (a.1 - place).abs().total_cmp(&(b.1 - place).abs()))?;
        Some(Outcome { is_escalated: outcome.is_escalated, ..outcome.instead(dataset, label, Some(score)) })
    };
    outcomes.into_iter().map(|outcome| translate(outcome).unwrap_or(outcome)).collect()
}

/// How far some rows' scores rise with their places in the labels' order, in standard errors.
pub(crate) fn agreement(dataset: &Dataset, scores: impl Iterator<Item = (usize, f64)>) -> f64 {
    let pairs: Vec<_> =
        scores.map(|(row, score)| [dataset.labels.place(&dataset.targets[row]).unwrap_or(0.0), score]).collect();
    let count = pairs.len() as f64;
    let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / count);
    let product =
        |a: usize, b: usize| pairs.iter().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum::<f64>();
    product(0, 1) * (count / (product(0, 0) * product(1, 1)).max(1e-12)).sqrt()
}

/// The outcomes with each label replaced by the sign of its score, if the model has a middle label
/// and every row has one of the two ends.
pub fn by_sign(dataset: &Dataset, outcomes: &[Outcome]) -> Option<Vec<Outcome>> {
    let has_middle = dataset.labels.places() == Some(&[-1.0, 0.0, 1.0]) && dataset.labels.task() == Task::Classes;
    let signed = |outcome: &Outcome| {
        outcome.score.map_or(*outcome, |score| outcome.instead(dataset, 2 * usize::from(score > 0.0), Some(score)))
    };
    let only_ends = outcomes.iter().all(|outcome| matches!(outcome.truth.first(), Some(0 | 2)));
    (has_middle && only_ends).then(|| outcomes.iter().map(signed).collect())
}
