//! The terms that a model leans on.

use super::{corpus::Corpus, export::Folded};
use crate::{features::Terms, linear::View, model::StrongTerm};

const TERMS_LISTED: usize = 20;
/// Enough rows to tell how long a text usually is.
const ROWS_MEASURED: usize = 1000;

impl Folded {
    /// Calls `each` with the matrix, id and weights of every term. Character n-grams, which are hard
    /// to read, count only where there are no words.
    pub fn for_each_term(&self, corpus: &Corpus, rows: &[usize], mut each: impl FnMut(usize, u32, &[f32])) {
        let outputs = corpus.dataset.labels.outputs();
        let is_words = |terms: &Terms| !matches!(terms.kind(), Terms::Characters { .. });
        let has_words = self.blocks.iter().any(|kept| is_words(&kept.block.terms));
        for kept in self.blocks.iter().filter(|kept| is_words(&kept.block.terms) == has_words) {
            let stride = kept.block.views.len() * (1 + outputs);
            let sample = || rows.iter().step_by(rows.len() / ROWS_MEASURED + 1);
            let entries = sample().flat_map(|&row| corpus.matrices[kept.matrix].row(row));
            let places: Vec<_> = entries.filter_map(|(id, _)| kept.ids.binary_search(&id).ok()).collect();
            let shrinkage = |(index, view): (usize, &View)| {
                let squares: f32 = places.iter().map(|place| kept.rows[place * stride + index * (1 + outputs)]).sum();
                view.shrinkage(squares / sample().count() as f32)
            };
            let shrinkages: Vec<_> = kept.block.views.iter().enumerate().map(shrinkage).collect();
            let mut weights = vec![0.0; outputs];
            for (&id, row) in kept.ids.iter().zip(kept.rows.chunks(stride)) {
                weights.fill(0.0);
                for (line, shrinkage) in row.chunks(1 + outputs).zip(&shrinkages) {
                    weights.iter_mut().zip(&line[1..]).for_each(|(sum, weight)| *sum += shrinkage * weight);
                }
                each(kept.matrix, id, &weights);
            }
        }
    }

    /// For each label, the terms that speak for it most. In regression those are the two ends'.
    pub fn strongest(&self, corpus: &Corpus, rows: &[usize]) -> Vec<Vec<StrongTerm>> {
        let last = corpus.dataset.labels.names().len() - 1;
        let mut tops: Vec<_> = (0..=last).map(|_| Top::new(3 * TERMS_LISTED)).collect();
        self.for_each_term(corpus, rows, |matrix, id, weights| match *weights {
            [only] => tops[if only > 0.0 { last } else { 0 }].offer(only.abs(), (matrix, id)),
            _ => tops.iter_mut().zip(weights).for_each(|(top, &weight)| top.offer(weight, (matrix, id))),
        });
        let tops: Vec<_> = tops.into_iter().map(Top::into_sorted).collect();
        let mut names = corpus.names(&tops.iter().flatten().map(|&(_, term)| term).collect::<Vec<_>>()).into_iter();
        let list = |top: &Vec<(f32, (usize, u32))>| {
            let mut listed: Vec<StrongTerm> = Vec::new();
            for (&(weight, (matrix, _)), term) in top.iter().zip(names.by_ref()) {
                let field = corpus.dataset.fields[corpus.matrices[matrix].field].name.clone();
                // Two classifiers may each have the term among features of their own.
                match listed.iter_mut().find(|known| known.term == term && known.field == field) {
                    Some(known) => known.weight += f64::from(weight),
                    None => listed.push(StrongTerm { term, field, weight: weight.into() }),
                }
            }
            listed.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            listed.truncate(TERMS_LISTED);
            listed
        };
        tops.iter().map(list).collect()
    }
}

/// Keeps the items with the highest positive scores.
pub(crate) struct Top<T> {
    items: Vec<(f32, T)>,
    count: usize,
    floor: f32,
}

impl<T> Top<T> {
    pub fn new(count: usize) -> Self {
        Self { items: Vec::new(), count, floor: 0.0 }
    }

    #[inline]
    pub fn offer(&mut self, score: f32, item: T) {
        if score > self.floor {
            self.items.push((score, item));
            if self.items.len() == 2 * self.count {
                self.trim();
                self.floor = self.items[self.count - 1].0;
            }
        }
    }

    fn trim(&mut self) {
        self.items.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.items.truncate(self.count);
    }

    pub fn into_sorted(mut self) -> Vec<(f32, T)> {
        self.trim();
        self.items
    }
}
