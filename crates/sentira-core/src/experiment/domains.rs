use serde::Serialize;

use super::cross_validate;
use crate::{
    dataset::Groups,
    evaluate::Measures,
    train::{Split, TrainError, Trainer},
};

const MOST_DOMAINS: usize = 50;

/// How a recipe trained on each domain does on each domain (Pak 2012, Table 10.4).
#[derive(Clone, Debug, Serialize)]
pub struct DomainTable {
    /// The domains.
    pub names: Vec<String>,
    /// A row for each domain that was trained on, and a column for each that was tested. The last
    /// of each is all of them combined.
    pub cells: Vec<Vec<Measures>>,
}

impl DomainTable {
    /// Every cell of a column is measured on the same rows: each split's test side.
    pub fn new(trainer: &Trainer, domains: &Groups, splits: &[Split]) -> Result<Self, TrainError> {
        let count = domains.names.len();
        if !(2..=MOST_DOMAINS).contains(&count) {
            return Err(TrainError(format!(
                "the table takes 2 to {MOST_DOMAINS} domains, and the column has {count}; name another with --domain"
            )));
        }
        let is_in = |row: usize, domain: usize| domain == count || domains.of_row[row] as usize == domain;
        let trained_on = |domain: usize| {
            let narrowed = |split: &Split| Split {
                train: split.train.iter().copied().filter(|&row| is_in(row, domain)).collect(),
                test: split.test.clone(),
            };
            let outcomes = cross_validate(trainer, &splits.iter().map(narrowed).collect::<Vec<_>>());
            let tested_on = |domain| outcomes.iter().copied().filter(|own| is_in(own.row, domain)).collect::<Vec<_>>();
            (0..=count).map(|domain| Measures::of(&tested_on(domain))).collect()
        };
        Ok(Self { names: domains.names.clone(), cells: (0..=count).map(trained_on).collect() })
    }
}
