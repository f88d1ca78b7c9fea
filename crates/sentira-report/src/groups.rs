//! Compares groups of rows.

use std::cmp::Reverse;

use rayon::prelude::*;
use sentira_core::dataset::{Column, Groups};
use serde::Serialize;

use crate::{
    phrases::Index,
    quote::excerpt,
    split::Split,
    themes::{Subject, Theme},
};

const MOST_GROUPS: usize = 30;
const PHRASES: usize = 3;
pub(crate) const LONGEST_NAME: usize = 60;

/// The largest groups, side by side.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The column that names them.
    pub column: String,
    /// The most positive first; or the largest, where labels have no sides.
    pub groups: Vec<Group>,
    /// How many smaller groups there are.
    pub other_groups: usize,
    /// Their rows, together.
    pub others: Option<Split>,
}

/// One group.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// Its name, as it first appears.
    pub name: String,
    /// How its rows divide.
    #[serde(flatten)]
    pub split: Split,
    /// The complaints and praise that are more usual in it than in the other groups.
    pub themes: Vec<Theme>,
}

/// With its middle left out if it is long, since products' names often differ only at the end.
pub(crate) fn short_name(name: &str) -> String {
    match name
        .trim_end()
        .char_indices()
        .nth_back(LONGEST_NAME / 2)
        .filter(|_| name.chars().nth(LONGEST_NAME + 1).is_some())
    {
        Some((end, _)) => excerpt(name, LONGEST_NAME / 2) + &excerpt(&name[end..], LONGEST_NAME),
        None => excerpt(name, LONGEST_NAME + 1),
    }
}

/// Each group's name and rows, the largest first.
pub(crate) fn members<'g>(groups: &'g Groups, scored: &[usize]) -> Vec<(&'g String, Vec<usize>)> {
    let mut members: Vec<_> = groups.names.iter().map(|name| (name, Vec::new())).collect();
    scored.iter().for_each(|&row| members[groups.of_row[row] as usize].1.push(row));
    members.retain(|(_, rows)| !rows.is_empty());
    members.sort_by_key(|(_, rows)| Reverse(rows.len()));
    members
}

impl Comparison {
    pub(crate) fn new(index: &Index, subjects: &[Subject], column: &Column, groups: &Groups, scored: &[usize]) -> Self {
        let split = |rows: &[usize]| Split::of(index.scoring, &index.verdicts, rows);
        let members = members(groups, scored);
        let (largest, others) = members.split_at(members.len().min(MOST_GROUPS));
        let group = |(name, rows): &(&String, Vec<usize>)| {
            let theme = |subject: &Subject| {
                let [here, _] = &index.tally(rows, subject.facet);
                subject.named(index.phrases(&subject.search(rows, here, &(&subject.whole[0] - here), PHRASES), 0))
            };
            let themes = subjects.iter().filter(|_| index.scoring.sides.is_some()).map(theme).collect();
            Group { name: short_name(name), split: split(rows), themes }
        };
        let mut groups: Vec<_> = largest.par_iter().map(group).collect();
        let net = |group: &Group| group.split.net.map_or(0.0, |net| net.value);
        groups.sort_by(|a, b| net(b).total_cmp(&net(a)));
        let rest: Vec<_> = others.iter().flat_map(|(_, rows)| rows).copied().collect();
        let column = excerpt(&column.name, LONGEST_NAME);
        Self { column, groups, other_groups: others.len(), others: (!rest.is_empty()).then(|| split(&rest)) }
    }
}
