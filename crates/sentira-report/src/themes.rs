//! What people praise and complain about.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    phrases::{CERTAIN, Facet, Index, LIKELY, Phrase, Search, Tally},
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
    /// The side, if labels have sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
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
        facets
            .into_par_iter()
            .map(|(label, facet)| Self { label, facet, whole: Tally::contrasted(index.tally(scored, facet)) })
            .collect()
    }

    /// Its phrases in the whole table.
    pub fn theme(&self, index: &Index, rows: &[usize]) -> Theme {
        let search = Search { least_ratio: LIKELY, ..self.search(rows, &self.whole[0], &self.whole[1], PHRASES) };
        self.named(index.phrases(&search, QUOTES))
    }

    /// For its phrases that are more usual in some rows than elsewhere.
    pub fn search<'a>(&'a self, rows: &'a [usize], here: &'a Tally, elsewhere: &'a Tally, count: usize) -> Search<'a> {
        Search { rows, facet: self.facet, here, elsewhere, whole: &self.whole, least_ratio: CERTAIN, count }
    }

    pub fn named(&self, phrases: Vec<Phrase>) -> Theme {
        let side = if let Facet::Side(side) = self.facet { Some(side) } else { None };
        Theme { label: self.label.clone(), side, phrases }
    }
}
