//! The counts that every measure is made from.

use serde::Serialize;

use super::Outcome;

#[derive(Clone, Copy, Default)]
pub(super) struct LabelTally {
    pub truths: u32,
    pub predictions: u32,
    pub hits: u32,
}

impl LabelTally {
    pub fn precision(&self) -> f64 {
        f64::from(self.hits) / f64::from(self.predictions.max(1))
    }

    pub fn recall(&self) -> f64 {
        f64::from(self.hits) / f64::from(self.truths.max(1))
    }

    pub fn f1(&self) -> f64 {
        2.0 * f64::from(self.hits) / f64::from((self.truths + self.predictions).max(1))
    }

    fn add(self, other: &Self) -> Self {
        Self {
            truths: self.truths + other.truths,
            predictions: self.predictions + other.predictions,
            hits: self.hits + other.hits,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    pub labels: Vec<LabelTally>,
    rows: u32,
    right: u32,
    estimates: u32,
    squared_error: f64,
}

/// The measures of a set of predictions, or with `[f64; 2]` an interval for each. Macro averages are
/// over the labels that some row truly has.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measures<T = f64> {
    /// The share of rows that are wholly right.
    pub accuracy: T,
    /// The mean of the labels' precisions.
    pub macro_precision: T,
    /// The mean of their recalls.
    pub macro_recall: T,
    /// The mean of their F1s.
    pub macro_f1: T,
    /// Precision over all labels together.
    pub micro_precision: T,
    /// Recall over all labels together.
    pub micro_recall: T,
    /// F1 over all labels together.
    pub micro_f1: T,
    /// The mean squared error of the predicted rating, if labels are ratings.
    pub mse: Option<T>,
}

impl Measures {
    /// Measures outcomes.
    pub fn of(outcomes: &[Outcome]) -> Self {
        Tally::of(outcomes).measures()
    }
}

impl Tally {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut tally = Self::default();
        for outcome in outcomes {
            tally.rows += 1;
            tally.right += u32::from(outcome.is_right());
            outcome.truth.iter().for_each(|label| tally.label(label).truths += 1);
            for label in outcome.predicted.unwrap_or_default().iter() {
                tally.label(label).predictions += 1;
                tally.label(label).hits += u32::from(outcome.truth.contains(label));
            }
            tally.estimates += u32::from(outcome.error.is_some());
            tally.squared_error += outcome.error.unwrap_or(0.0).powi(2);
        }
        tally
    }

    fn label(&mut self, label: usize) -> &mut LabelTally {
        self.labels.resize(self.labels.len().max(label + 1), LabelTally::default());
        &mut self.labels[label]
    }

    pub fn add(&mut self, other: &Self) {
        self.labels.resize(self.labels.len().max(other.labels.len()), LabelTally::default());
        self.labels.iter_mut().zip(&other.labels).for_each(|(own, other)| *own = own.add(other));
        self.rows += other.rows;
        self.right += other.right;
        self.estimates += other.estimates;
        self.squared_error += other.squared_error;
    }

    pub fn measures(&self) -> Measures {
        let present = || self.labels.iter().filter(|label| label.truths > 0);
        let mean = |measure: fn(&LabelTally) -> f64| {
            present().map(measure).fold(0.0, |sum, own| sum + own) / present().count().max(1) as f64
        };
        let all = self.labels.iter().fold(LabelTally::default(), LabelTally::add);
        Measures {
            accuracy: f64::from(self.right) / f64::from(self.rows.max(1)),
            macro_precision: mean(LabelTally::precision),
            macro_recall: mean(LabelTally::recall),
            macro_f1: mean(LabelTally::f1),
            micro_precision: all.precision(),
            micro_recall: all.recall(),
            micro_f1: all.f1(),
            mse: (self.estimates > 0).then(|| self.squared_error / f64::from(self.estimates)),
        }
    }
}
