use serde::Serialize;

use super::{Measures, Outcome, calibration_error, tally::Tally};
use crate::{
    dataset::Dataset,
    labels::{LabelSet, Task, polarity},
};

const MISTAKES_KEPT: usize = 10;

/// Everything that is measured of a set of predictions. Shares are from 0 to 1.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How many rows were measured.
    pub rows: usize,
    /// How many of them were not scored, and so count as wrong.
    pub refused: usize,
    /// The overall figures.
    #[serde(flatten)]
    pub measures: Measures,
    /// Their 95% bootstrap intervals.
    pub intervals: Measures<[f64; 2]>,
    /// The same with each strong label merged into its mild one, as P+ into P; absent if there are none such.
    pub merged: Option<Measures>,
    /// The mean gap between confidence and accuracy.
    pub calibration_error: f64,
    /// The figures of each label.
    pub labels: Vec<LabelReport>,
    /// For each true label, how many rows were given each label; the last column is those refused.
    /// Absent if rows may have several labels.
    pub confusion: Option<Vec<Vec<usize>>>,
    /// The wrong answers that the model was surest of, or for ratings furthest out in.
    pub mistakes: Vec<Mistake>,
}

/// The figures of one label.
#[derive(Clone, Debug, Serialize)]
pub struct LabelReport {
    /// Its name.
    pub label: String,
    /// How many rows truly have it.
    pub rows: usize,
    /// The share of the rows given it that have it.
    pub precision: f64,
    /// The share of the rows that have it that were given it.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

/// A wrong answer.
#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    /// Its place among the table's rows, from 1.
    pub row: usize,
    /// Its text, with a line for each field.
    pub text: String,
    /// Its labels.
    pub truth: Vec<String>,
    /// Those that it was given.
    pub predicted: Vec<String>,
    /// The model's confidence in them.
    pub confidence: f64,
}

impl Report {
    /// Measures outcomes on rows of `dataset`.
    pub fn new(dataset: &Dataset, outcomes: &[Outcome]) -> Self {
        let (names, tally) = (dataset.label_names(), Tally::of(outcomes));
        let labels = names.iter().enumerate().map(|(label, &name)| {
            let own = tally.labels.get(label).copied().unwrap_or_default();
            LabelReport {
                label: name.to_owned(),
                rows: own.truths as usize,
                precision: own.precision(),
                recall: own.recall(),
                f1: own.f1(),
            }
        });
        Self {
            rows: outcomes.len(),
            refused: outcomes.iter().filter(|outcome| outcome.predicted.is_none()).count(),
            measures: tally.measures(),
            intervals: Measures::intervals(dataset, outcomes),
            merged: merged(&names, outcomes),
            calibration_error: calibration_error(outcomes),
            labels: labels.collect(),
            confusion: (dataset.labels.task() != Task::MultiLabel).then(|| confusion(outcomes, names.len())),
            mistakes: mistakes(dataset, outcomes),
        }
    }
}

fn merged(names: &[&str], outcomes: &[Outcome]) -> Option<Measures> {
    let mild = |strong: i8| names.iter().position(|name| polarity(name) == Some(strong.signum()));
    let places = Vec::from_iter(
        names
            .iter()
            .zip(0..)
            .map(|(name, own)| polarity(name).filter(|own| own.abs() > 1).and_then(mild).unwrap_or(own)),
    );
    let merge = |labels: LabelSet| labels.iter().map(|label| places[label]).collect();
    let outcome = |own: &Outcome| Outcome { truth: merge(own.truth), predicted: own.predicted.map(merge), ..*own };
    (!places.iter().copied().eq(0..names.len())).then(|| Measures::of(&Vec::from_iter(outcomes.iter().map(outcome))))
}

fn confusion(outcomes: &[Outcome], labels: usize) -> Vec<Vec<usize>> {
    let mut counts = vec![vec![0; labels + 1]; labels];
    for outcome in outcomes {
        let predicted = outcome.predicted.and_then(|predicted| predicted.first()).unwrap_or(labels);
        outcome.truth.iter().for_each(|truth| counts[truth][predicted] += 1);
    }
    counts
}

fn mistakes(dataset: &Dataset, outcomes: &[Outcome]) -> Vec<Mistake> {
    let mut wrong: Vec<_> =
        outcomes.iter().filter(|outcome| outcome.predicted.is_some() && !outcome.is_right()).collect();
    let badness = |outcome: &Outcome| outcome.error.map_or(outcome.confidence, f64::abs);
    wrong.sort_by(|a, b| badness(b).total_cmp(&badness(a)).then(a.row.cmp(&b.row)));
    let names = dataset.label_names();
    let named = |labels: LabelSet| labels.iter().map(|label| names[label].to_owned()).collect();
    let mistake = |outcome: &Outcome| Mistake {
        row: dataset.origins[outcome.row] + 1,
        text: dataset.texts(outcome.row).join("\n"),
        truth: named(outcome.truth),
        predicted: named(outcome.predicted.unwrap_or_default()),
        confidence: outcome.confidence,
    };
    wrong.into_iter().take(MISTAKES_KEPT).map(mistake).collect()
}
