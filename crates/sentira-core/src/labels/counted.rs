//! The labels of a column, with their spellings merged.

use std::{cmp::Reverse, collections::BTreeMap};

use super::spelling;

/// A label in its commonest spelling.
pub(super) struct Counted {
    pub name: String,
    pub rows: usize,
}

/// How many rows have each spelling of a label.
pub(super) type Spellings<'a> = BTreeMap<&'a str, usize>;

pub(super) fn spellings(cells: &[impl AsRef<str>]) -> Spellings<'_> {
    let mut spellings = Spellings::new();
    let filled = cells.iter().map(AsRef::as_ref).filter(|cell| !spelling::is_missing(cell));
    filled.for_each(|cell| *spellings.entry(cell).or_default() += 1);
    spellings
}

/// Each cell as one label.
pub(super) fn whole(spellings: &Spellings) -> Vec<Counted> {
    count(spellings.iter().map(|(&cell, &rows)| (cell.to_owned(), rows)))
}

/// Each cell as a list of labels.
pub(super) fn split(spellings: &Spellings) -> Vec<Counted> {
    count(spellings.iter().flat_map(|(cell, &rows)| spelling::parts(cell).into_iter().map(move |part| (part, rows))))
}

fn count(spellings: impl Iterator<Item = (String, usize)>) -> Vec<Counted> {
    let mut labels = BTreeMap::<String, BTreeMap<String, usize>>::new();
    for (spelling, rows) in spellings {
        let tidy = spelling::single(&spelling).split_whitespace().collect::<Vec<_>>().join(" ");
        *labels.entry(spelling::identity(&spelling)).or_default().entry(tidy).or_default() += rows;
    }
    let counted = labels.into_values().filter_map(|spellings| {
        let rows = spellings.values().sum();
        // Lower case sorts last, and so wins a tie.
        let (name, _) = spellings.into_iter().rev().min_by_key(|&(_, rows)| Reverse(rows))?;
        Some(Counted { name, rows })
    });
    counted.collect()
}
