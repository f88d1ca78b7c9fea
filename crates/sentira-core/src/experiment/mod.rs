//! Trains a recipe on some rows and measures it on others, in the ways that answer users' questions.

mod audit;
mod bias;
mod domains;

use rayon::prelude::*;
use serde::Serialize;

pub use audit::{Audit, Normalisations};
pub use bias::{BiasScores, BiasSplits, Quota};
pub use domains::DomainTable;

use crate::{
    dataset::Dataset,
    evaluate::{Measures, Outcome, Overlap, Report, majority, unadapted},
    model::Model,
    train::{Split, Trainer, sibling},
};

/// How a recipe did on rows that it had not seen, beside what it has to beat on the same rows.
#[derive(Clone, Debug, Serialize)]
pub struct Assessment {
    /// Its own figures.
    #[serde(flatten)]
    pub report: Report,
    /// Those of always giving the commonest label.
    pub majority: Measures,
    /// Those of the built-in model as it is, if the labels show a polarity.
    pub unadapted: Option<Measures>,
    /// How many of the rows the built-in model had been trained on.
    pub seen_by_builtin: usize,
}

impl Assessment {
    /// Measures outcomes on rows of `dataset`.
    pub fn new(builtin: &Model, dataset: &Dataset, outcomes: &[Outcome]) -> Self {
        let rows: Vec<_> = outcomes.iter().map(|outcome| outcome.row).collect();
        let builtin = dataset.has_targets().then(builtin.lender().targets).flatten().unwrap_or(builtin);
        let read_with = sibling(builtin, dataset).unwrap_or(builtin);
        Self {
            report: Report::new(dataset, outcomes),
            majority: Measures::of(&majority(dataset, outcomes)),
            unadapted: unadapted(builtin, dataset, &rows).map(|outcomes| Measures::of(&outcomes)),
            seen_by_builtin: Overlap::of(read_with, outcomes).builtin,
        }
    }
}

/// Trains on each split's one side, settings and all, and scores its other side.
pub fn cross_validate(trainer: &Trainer, splits: &[Split]) -> Vec<Outcome> {
    let outcomes = |split: &Split| trainer.predict(&trainer.fit(&split.train), &split.test);
    splits.par_iter().with_max_len(1).flat_map_iter(outcomes).collect()
}
