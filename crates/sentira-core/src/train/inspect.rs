//! What the terms of some rows have to do with their entities.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Trainer, design::Design, lesson::Lesson, spread::Spreads, strongest::Top};

/// A term is tied to its entities if it is in under this share of as many as chance would give it.
const TIED_SPREAD: f32 = 0.5;
const FEWEST_ROWS: u32 = 3;

/// How a term is spread over some rows (Pak 2012, Table 8.2).
#[derive(Clone, Debug)]
pub struct TermStatistics {
    /// The term.
    pub term: String,
    /// How many rows have it.
    pub rows: u32,
    /// How often it occurs in a row that has it.
    pub average_tf: f32,
    /// Its entities over its rows, times the rows that an entity has.
    pub entity_proportion: f32,
}

/// A term that belongs to a few entities, and that a model takes for an opinion.
#[derive(Clone, Debug, Serialize)]
pub struct EntityTerm {
    /// The term.
    pub term: String,
    /// The label that it speaks for.
    pub label: String,
    /// What it adds to that label's logit in a text of ordinary length.
    pub weight: f32,
    /// How many rows have it.
    pub rows: u32,
    /// How many entities they are about.
    pub entities: u32,
    /// The one that most of them are about.
    pub entity: String,
}

impl Trainer<'_> {
    fn spreads(&self, rows: &[usize]) -> Vec<Spreads> {
        let (mut rows, entities) = (rows.to_vec(), self.dataset().entities.as_ref());
        rows.sort_by_key(|&row| entities.map(|entities| entities.of_row[row]));
        self.corpus.matrices.iter().map(|matrix| Spreads::new(matrix, &rows, entities)).collect()
    }

    fn names(&self, terms: impl Iterator<Item = (usize, u32)>) -> Vec<String> {
        self.corpus.names(&terms.collect::<Vec<_>>())
    }

    /// The recipe's terms that are in at least `min_rows` of these rows.
    pub fn term_statistics(&self, rows: &[usize], min_rows: u32) -> Vec<TermStatistics> {
        let spreads = self.spreads(rows);
        let all =
            spreads.iter().enumerate().flat_map(|(matrix, own)| (0..own.terms.len()).map(move |id| (matrix, own, id)));
        let common = all.filter(|&(_, own, id)| own.terms[id].rows >= min_rows.max(1));
        let names = self.names(common.clone().map(|(matrix, _, id)| (matrix, id as u32)));
        let statistics = names.into_iter().zip(common).map(|(term, (_, own, id))| TermStatistics {
            term,
            rows: own.terms[id].rows,
            average_tf: own.average_tf(id),
            entity_proportion: own.entity_proportion(id),
        });
        statistics.collect()
    }

    /// The vectors that the first classifier makes of `rows`, with terms weighed on `train`: for
    /// each row, its features in order with their values. They are for checking another solver against.
    pub fn vectors(&self, train: &[usize], rows: &[usize]) -> Vec<Vec<(usize, f32)>> {
        let classifier = &self.recipe.classifiers[0];
        let design = Design::new(&self.corpus, Lesson::new(&self.corpus, &self.recipe, classifier, train), classifier);
        let squares: Vec<_> = design.squares(0).collect();
        let vector = |&row: &usize| {
            let mut vector = Vec::new();
            let shrinkage =
                |part: usize| design.parts[part].1.shrinkage(&self.corpus.matrices[design.parts[part].0], row);
            design
                .for_each_of(row, shrinkage, |feature, value| vector.push((feature, value * squares[feature].sqrt())));
            vector.retain(|&(_, value)| value != 0.0);
            vector.sort_by_key(|&(feature, _)| feature);
            vector
        };
        rows.iter().map(vector).collect()
    }

    /// Trains on every row of a data set with two labels and entities, and lists the tied terms that
    /// move its outputs most, counting each row that has them.
    pub(crate) fn entity_terms(&self, count: usize) -> Vec<EntityTerm> {
        let (dataset, rows) = (self.dataset(), self.dataset().rows());
        let Some(entities) = &dataset.entities else { return Vec::new() };
        let (spreads, mut top) = (self.spreads(&rows), Top::new(2 * count));
        self.fold(&self.validate(&rows), &rows).0.for_each_term(&self.corpus, &rows, |matrix, id, weights| {
            let (spread, rows) = (spreads[matrix].entity_spread(id as usize), spreads[matrix].terms[id as usize].rows);
            if rows >= FEWEST_ROWS && spread < TIED_SPREAD {
                top.offer(weights[0].abs() * rows as f32 * (1.0 - spread), (matrix, id, weights[0]));
            }
        });
        let top = top.into_sorted();
        let names = self.names(top.iter().map(|&(_, (matrix, id, _))| (matrix, id)));
        let mut terms: Vec<EntityTerm> = Vec::new();
        for (term, (_, (matrix, id, weight))) in names.into_iter().zip(top) {
            if terms.len() == count || terms.iter().any(|known| known.term == term) {
                continue;
            }
            let mut counts = BTreeMap::<u32, usize>::new();
            let with_term = rows.iter().filter(|&&row| self.corpus.matrices[matrix].row(row).any(|(own, _)| own == id));
            with_term.for_each(|&row| *counts.entry(entities.of_row[row]).or_default() += 1);
            let commonest = counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(entity, _)| entity as usize);
            let spread = spreads[matrix].terms[id as usize];
            terms.push(EntityTerm {
                term,
                label: dataset.labels.names()[usize::from(weight > 0.0)].clone(),
                weight: weight.abs(),
                rows: spread.rows,
                entities: spread.entities,
                entity: entities.names[commonest].clone(),
            });
        }
        terms
    }
}
