//! What people praise and complain about.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    phrases::{Facet, Index, LIKELY, Phrase, Search, Tally},
    side::Side,
    split::Split,
};

const PHRASES: usize = 14;
const QUOTES: usize = 3;
/// Of labels with no sides, this many get phrases.
const MOST_LABELS: usize = 8;

/// The phrases of one side, or of one label where labels have no sides.
#[derive(Clone, Debug, Serialize)]
pub struct Theme {
    /// `negative`, `positive`, or the label.
    pub label: String,
    /// The strongest first.
    pub phrases: Vec<Phrase>,
}

/// A facet, with its counts and the rest's in the whole table.
pub(crate) struct Subject {
    pub label: String,
    pub facet: Facet,
    pub whole: [Tally; 2],
}

impl Subject {
    pub fn all(index: &Index, scored: &[usize], overall: &Split) -> Vec<Self> {
        let facets: Vec<_> = if index.scoring.sides.is_some() {
            [Side::Negative, Side::Positive].map(|side| (side.as_str().to_owned(), Facet::Side(side))).into()
        } else {
            let mut labels: Vec<_> = overall.labels.iter().enumerate().filter(|(_, own)| own.rows > 0).collect();
            labels.sort_by_key(|(_, own)| Reverse(own.rows));
            labels.into_iter().take(MOST_LABELS).map(|(label, own)| (own.label.clone(), Facet::Label(label))).collect()
        };
        facets.into_par_iter().map(|(label, facet)| Self { label, facet, whole: index.tally(scored, facet) }).collect()
    }

    pub fn theme(&self, index: &Index, rows: &[usize]) -> Theme {
        let (facet, whole) = (self.facet, &self.whole);
        let search =
            Search { rows, facet, here: &whole[0], elsewhere: &whole[1], whole, least_ratio: LIKELY, count: PHRASES };
        Theme { label: self.label.clone(), phrases: index.phrases(&search, QUOTES) }
    }
}
