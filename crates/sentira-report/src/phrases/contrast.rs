//! Counts phrases in two bodies of text, and weighs the difference.

use std::ops::Sub;

use sentira_core::evaluate::log_likelihood;

use super::index::Index;
use crate::{scoring::Verdict, side::Side};

/// The phrases of about a hundred short rows.
const LEAST_CONTRAST: f64 = 1500.0;

/// The text that a list of phrases is drawn from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Facet {
    /// The sentences on this side.
    Side(Side),
    /// The rows with this label.
    Label(usize),
}

impl Facet {
    pub(super) fn holds(self, verdict: &Verdict, side: Side) -> bool {
        match self {
            Self::Side(own) => own == side,
            Self::Label(label) => verdict.labels.contains(label),
        }
    }
}

/// How many rows have each candidate, in a body of text of some size.
#[derive(Clone)]
pub(crate) struct Tally {
    pub(super) rows: Vec<u32>,
    /// In phrases, not rows: complaints are longer than praise, which would put every common word among them.
    pub(super) size: f64,
}

impl Sub<&Tally> for &Tally {
    type Output = Tally;

    fn sub(self, part: &Tally) -> Tally {
        Tally {
            rows: self.rows.iter().zip(&part.rows).map(|(all, own)| all - own).collect(),
            size: self.size - part.size,
        }
    }
}

impl Index<'_> {
    /// Counts what is in the facet, and what is outside it.
    pub fn tally(&self, rows: &[usize], facet: Facet) -> [Tally; 2] {
        let mut tallies = [(); 2].map(|()| Tally { rows: vec![0; self.candidates.len()], size: 0.0 });
        for &row in rows {
            let parts = Side::ALL.map(|side| usize::from(!facet.holds(&self.verdicts[row], side)));
            parts.iter().zip(self.sizes[row]).for_each(|(&part, size)| tallies[part].size += f64::from(size));
            let mut last = [usize::MAX; 2];
            for mention in self.mentions(row) {
                let (part, candidate) = (parts[mention.side() as usize], mention.candidate());
                tallies[part].rows[candidate] += u32::from(std::mem::replace(&mut last[part], candidate) != candidate);
            }
        }
        tallies
    }
}

impl Tally {
    /// A table of complaints has hardly any other text to set them against. It is then taken to have
    /// a little, with none of their phrases, so that they are ranked by how usual they are.
    pub fn contrasted([inside, outside]: [Self; 2]) -> [Self; 2] {
        let size = outside.size.max(inside.size.min(LEAST_CONTRAST)).max(inside.size / 20.0);
        [inside, Self { size, ..outside }]
    }

    /// The same counts, as a part of all the text of their rows.
    pub fn among_all([inside, outside]: [Self; 2]) -> Self {
        Self { size: inside.size + outside.size, ..inside }
    }

    /// How many times more often it has a candidate than `other` has.
    pub(super) fn lift(&self, other: &Self, candidate: usize) -> f64 {
        f64::from(self.rows[candidate]) * other.size / (f64::from(other.rows[candidate]) * self.size)
    }

    pub(super) fn log_likelihood(&self, other: &Self, candidate: usize) -> f64 {
        log_likelihood([self, other].map(|own| own.rows[candidate].into()), [self.size, other.size])
    }
}
