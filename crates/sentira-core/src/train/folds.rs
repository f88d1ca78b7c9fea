//! Splits rows so that no text, and no entity, is on both sides.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use super::corpus::Corpus;
use crate::{labels::MAX_LABELS, storage::Key};

/// Validation holds out a fifth of the rows at a time, or less if that is over this many.
const LARGEST_FOLD: usize = 20_000;
const USUAL_FOLDS: usize = 5;
/// If an entity has more than one row in this many, no fold is a fair sample, and all are used.
const LARGEST_SAMPLED_GROUP: usize = 200;

/// Rows to train on, and rows to measure on.
#[derive(Clone, Debug, Default)]
pub struct Split {
    /// The former.
    pub train: Vec<usize>,
    /// The latter.
    pub test: Vec<usize>,
}

/// Rows dealt into folds with about the same labels. Rows of one entity stay together, or with no
/// entities copies of one text.
pub(crate) struct Folds<'c> {
    corpus: &'c Corpus<'c>,
    folds: Vec<Vec<usize>>,
    fold_of_group: HashMap<Key, usize>,
    /// Whether any one fold is like the rest.
    is_even: bool,
}

impl<'c> Folds<'c> {
    /// At most `count` folds.
    pub fn new(corpus: &'c Corpus, rows: &[usize], count: usize, seed: u64) -> Self {
        let mut keyed: Vec<_> = rows.iter().map(|&row| (corpus.group(row).then(Key::of_number(seed)), row)).collect();
        keyed.sort_unstable();
        let mut groups: Vec<_> = keyed.chunk_by(|a, b| a.0 == b.0).collect();
        groups.sort_by_key(|group| Reverse(group.len()));
        let is_even = groups.first().is_none_or(|largest| largest.len() * LARGEST_SAMPLED_GROUP <= rows.len());
        let (mut folds, mut fold_of_group) = (vec![Vec::new(); count.min(groups.len())], HashMap::new());
        let mut held = vec![[0; MAX_LABELS]; folds.len()];
        let label = |row: usize| corpus.dataset.targets[row].labels.first().unwrap_or(0);
        for group in groups {
            let crowding = |&fold: &usize| (!folds[fold].is_empty(), held[fold][label(group[0].1)], folds[fold].len());
            let fold = (0..folds.len()).min_by_key(crowding).expect("a group makes a fold");
            fold_of_group.insert(corpus.group(group[0].1), fold);
            for &(_, row) in group {
                folds[fold].push(row);
                held[fold][label(row)] += 1;
            }
        }
        Self { corpus, folds, fold_of_group, is_even }
    }

    /// Folds for choosing settings. They test each text once for each target, so that no stock phrase decides, and
    /// leave out the rows with no text.
    pub fn for_validation(corpus: &'c Corpus, rows: &[usize], seed: u64) -> Self {
        let mut seen = HashSet::new();
        let is_new = |&row: &usize| {
            corpus.rows[row].tokens > 0 && seen.insert((corpus.rows[row].fingerprint, corpus.rows[row].focus.clone()))
        };
        let distinct: Vec<_> = rows.iter().copied().filter(is_new).collect();
        let folds = Self::new(corpus, &distinct, (distinct.len() / LARGEST_FOLD).max(USUAL_FOLDS), seed);
        if folds.is_even || folds.len() <= USUAL_FOLDS {
            folds
        } else {
            Self::new(corpus, &distinct, USUAL_FOLDS, seed)
        }
    }

    pub fn len(&self) -> usize {
        self.folds.len()
    }

    /// How many of the first folds make a fair sample of this many rows.
    pub fn needed_for(&self, rows: usize) -> usize {
        let totals = self.folds.iter().scan(0, |total, fold| Some(std::mem::replace(total, *total + fold.len())));
        totals.take_while(|&before| before < rows || !self.is_even).count()
    }

    /// Each fold against the rest of `rows`.
    pub fn splits(&self, rows: &[usize]) -> impl Iterator<Item = Split> {
        self.folds.iter().enumerate().map(|(fold, test)| {
            let is_outside = |&row: &usize| self.fold_of_group.get(&self.corpus.group(row)) != Some(&fold);
            self.corpus.split(rows.iter().copied().filter(is_outside).collect(), test.clone())
        })
    }
}

impl Corpus<'_> {
    fn group(&self, row: usize) -> Key {
        let entities = self.dataset.entities.as_ref();
        entities.map_or(self.rows[row].fingerprint, |entities| Key::of_number(entities.of_row[row].into()))
    }

    /// Takes from `train` every copy of a text in `test`, such as one under another entity.
    pub fn split(&self, mut train: Vec<usize>, mut test: Vec<usize>) -> Split {
        let tested: HashSet<_> = test.iter().map(|&row| self.rows[row].fingerprint).collect();
        train.retain(|&row| self.rows[row].tokens > 0 && !tested.contains(&self.rows[row].fingerprint));
        train.sort_unstable();
        test.sort_unstable();
        Split { train, test }
    }
}
