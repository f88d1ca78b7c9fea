//! How terms are spread over rows and entities.

use std::collections::BTreeMap;

use super::matrix::Matrix;
use crate::dataset::Groups;

/// How a term is spread over some rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    pub rows: u32,
    occurrences: u32,
    pub entities: u32,
    /// The last entity that had it, plus one.
    last_entity: u32,
}

/// The spread of every term of a matrix.
pub(crate) struct Spreads {
    pub terms: Vec<Spread>,
    entities: usize,
    /// For each number of rows, how many entities that many drawn at random would have.
    expected_entities: Vec<f32>,
}

impl Spreads {
    /// `rows` come with each entity's together. With no entities, each row is its own.
    pub fn new(matrix: &Matrix, rows: &[usize], entities: Option<&Groups>) -> Self {
        let entity = |row: usize| 1 + entities.map_or(row as u32, |entities| entities.of_row[row]);
        let mut terms = vec![Spread::default(); matrix.keys.len()];
        for &row in rows {
            let entity = entity(row);
            for (id, count) in matrix.row(row) {
                let term = &mut terms[id as usize];
                term.rows += 1;
                term.occurrences = term.occurrences.saturating_add(count.into());
                term.entities += u32::from(std::mem::replace(&mut term.last_entity, entity) != entity);
            }
        }
        let mut sizes = BTreeMap::<usize, usize>::new();
        rows.chunk_by(|&a, &b| entity(a) == entity(b)).for_each(|own| *sizes.entry(own.len()).or_default() += 1);
        let mut expected_entities = vec![0.0; rows.len() + 1];
        for (&size, &count) in &sizes {
            // The chance that an entity of this size has none of the rows drawn so far.
            let mut missed = 1.0;
            for (drawn, expected) in expected_entities[1..].iter_mut().enumerate() {
                missed = if missed < 1e-9 { 0.0 } else { missed * (1.0 - size as f64 / (rows.len() - drawn) as f64) };
                *expected += (count as f64 * (1.0 - missed)) as f32;
            }
        }
        Self { terms, entities: sizes.values().sum(), expected_entities }
    }

    /// Near zero for a name, and near one for a word that anything may be called. Unlike the entity
    /// proportion, it does not depend on how common the term is or on how large the entities are.
    pub fn entity_spread(&self, id: usize) -> f32 {
        let Spread { rows, entities, .. } = self.terms[id];
        if self.entities == 1 {
            return 1.0;
        }
        ((entities as f32 - 1.0) / (self.expected_entities[rows as usize] - 1.0).max(1e-3)).min(1.0)
    }

    /// Equation 8.5.
    pub fn average_tf(&self, id: usize) -> f32 {
        self.terms[id].occurrences as f32 / self.terms[id].rows as f32
    }

    /// Equation 8.7, without the logarithm that the thesis's own Table 8.2 does not have.
    pub fn entity_proportion(&self, id: usize) -> f32 {
        let rows = self.expected_entities.len() - 1;
        self.terms[id].entities as f32 / self.terms[id].rows as f32 * (rows as f32 / self.entities as f32)
    }
}
