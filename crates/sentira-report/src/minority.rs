//! Confident opinions that go against most of those on the same thing (Pak 2012, chapter 8).

use std::cmp::Reverse;

use sentira_core::dataset::Groups;
use serde::Serialize;

use crate::{
    groups::{members, short_name},
    phrases::Index,
    quote::Quote,
    side::Side,
    split::rounded,
};

const CONFIDENT: f64 = 0.8;
/// A majority is over half of this many rows at least, and this many times the other side.
const LEAST_ROWS: usize = 5;
const LEAST_LEAD: usize = 2;
const MOST_LISTED: usize = 8;
const QUOTES: usize = 3;

/// The minority opinions of a table.
#[derive(Clone, Debug, Serialize)]
pub struct Minority {
    /// How many rows there are, about any entity.
    pub rows: usize,
    /// The entities with most of them.
    pub entities: Vec<Dissent>,
}

/// Those about one entity.
#[derive(Clone, Debug, Serialize)]
pub struct Dissent {
    /// `None` where no column names one, and the table is taken to be about one thing.
    pub entity: Option<String>,
    /// The side that most of its rows take.
    pub majority: Side,
    /// Their share, from 0 to 1.
    pub majority_share: f64,
    /// How many rows confidently take the other side.
    pub rows: usize,
    /// The most confident of them.
    pub quotes: Vec<Quote>,
}

impl Minority {
    pub(crate) fn new(Index { scoring, verdicts, .. }: &Index, entities: Option<&Groups>, scored: &[usize]) -> Self {
        let members: Vec<_> = match entities {
            Some(entities) => members(entities, scored).into_iter().map(|(name, rows)| (Some(name), rows)).collect(),
            None => vec![(None, scored.to_vec())],
        };
        let named = members
            .into_iter()
            .filter(|(name, rows)| name.is_none_or(|name| name != Groups::BLANK) && rows.len() >= LEAST_ROWS);
        let dissents = named.filter_map(|(name, mut rows)| {
            let count = |side: Side| rows.iter().filter(|&&row| verdicts[row].side == side).count();
            let leads =
                |&side: &Side| 2 * count(side) > rows.len() && count(side) >= LEAST_LEAD * count(side.opposite());
            let majority = [Side::Negative, Side::Positive].into_iter().find(leads)?;
            let share = count(majority) as f64 / rows.len() as f64;
            rows.retain(|&row| verdicts[row].side == majority.opposite() && verdicts[row].confidence >= CONFIDENT);
            (!rows.is_empty()).then_some((name, majority, share, rows))
        });
        let mut dissents: Vec<_> = dissents.collect();
        dissents.sort_by_key(|(.., rows)| Reverse(rows.len()));
        let rows = dissents.iter().map(|(.., rows)| rows.len()).sum();
        let listed = dissents.into_iter().take(MOST_LISTED).map(|(name, majority, share, rows)| Dissent {
            entity: name.map(|name| short_name(name)),
            majority,
            majority_share: rounded(share),
            rows: rows.len(),
            quotes: scoring.surest(verdicts, rows, QUOTES),
        });
        Self { rows, entities: listed.collect() }
    }
}
