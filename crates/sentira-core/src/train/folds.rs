//! Splits rows so that no text, and no entity, is on both sides.

use std::{cmp::Reverse, collections::HashSet};

use super::corpus::Corpus;
use crate::{labels::MAX_LABELS, storage::Key};

/// Rows to train on, and rows to measure on.
#[derive(Clone, Debug, Default)]
pub struct Split {
    /// The former.
    pub train: Vec<usize>,
    /// The latter.
    pub test: Vec<usize>,
}

/// The rows of each fold.
pub(crate) struct Folds<'c> {
    corpus: &'c Corpus<'c>,
    folds: Vec<Vec<usize>>,
}

impl<'c> Folds<'c> {
    /// Deals rows into at most `count` folds with about the same labels. Rows of one entity stay
    /// together, or with no entities copies of one text.
    pub fn new(corpus: &'c Corpus, rows: &[usize], count: usize, seed: u64) -> Self {
        let dataset = corpus.dataset;
        let group = |row: usize| match &dataset.entities {
            Some(entities) => Key::of_number(entities.of_row[row].into()),
            None => corpus.rows[row].fingerprint,
        };
        let mut keyed: Vec<_> = rows.iter().map(|&row| (group(row).then(Key::of_number(seed)), row)).collect();
        keyed.sort_unstable();
        let mut groups: Vec<_> = keyed.chunk_by(|a, b| a.0 == b.0).collect();
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut folds = vec![Vec::new(); count.min(groups.len())];
        let mut held = vec![[0; MAX_LABELS]; folds.len()];
        let label = |row: usize| dataset.targets[row].labels.first().unwrap_or(0);
        for group in groups {
            let crowding = |&fold: &usize| (!folds[fold].is_empty(), held[fold][label(group[0].1)], folds[fold].len());
            let fold = (0..folds.len()).min_by_key(crowding).expect("a group makes a fold");
            for &(_, row) in group {
                folds[fold].push(row);
                held[fold][label(row)] += 1;
            }
        }
        Self { corpus, folds }
    }

    pub fn len(&self) -> usize {
        self.folds.len()
    }

    /// Each fold against the rest.
    pub fn splits(&self) -> impl Iterator<Item = Split> {
        (0..self.len()).map(|fold| {
            let others = self.folds.iter().enumerate().filter(|&(other, _)| other != fold).flat_map(|(_, rows)| rows);
            self.corpus.split(others.copied().collect(), self.folds[fold].clone())
        })
    }
}

impl Corpus<'_> {
    /// Takes from `train` every copy of a text in `test`, such as one under another entity.
    pub fn split(&self, mut train: Vec<usize>, mut test: Vec<usize>) -> Split {
        let tested: HashSet<_> = test.iter().map(|&row| self.rows[row].fingerprint).collect();
        train.retain(|&row| !tested.contains(&self.rows[row].fingerprint));
        train.sort_unstable();
        test.sort_unstable();
        Split { train, test }
    }
}
