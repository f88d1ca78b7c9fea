//! Lexicons and review files as tables. Each starts with the columns `term` and `score`, and reads back as a lexicon.

use sentira_core::lexicon::{Entry, Lexicon, Role};

use super::{Candidate, Salient};

/// A table, ready to be written.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The header.
    pub columns: Vec<&'static str>,
    /// A cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

/// A cell of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Cell {
    Text(String),
    Number(f64),
    Empty,
}

/// A column's name, and what an item has in it.
type Column<'a, T> = (&'static str, &'a dyn Fn(&T) -> Cell);

fn text(text: Option<impl ToString>) -> Cell {
    text.map_or(Cell::Empty, |text| Cell::Text(text.to_string()))
}

fn number(number: Option<f64>) -> Cell {
    number.map_or(Cell::Empty, Cell::Number)
}

fn yes_or_no(is_yes: bool) -> Cell {
    text(Some(if is_yes { "yes" } else { "no" }))
}

impl Sheet {
    /// After the first two, a column that would be empty is left out.
    fn of<T>(items: &[T], columns: &[Column<T>]) -> Self {
        let is_used =
            |&(index, (_, cell)): &(usize, &Column<T>)| index < 2 || items.iter().any(|own| cell(own) != Cell::Empty);
        let (columns, cells): (Vec<_>, Vec<_>) =
            columns.iter().enumerate().filter(is_used).map(|(_, own)| *own).unzip();
        Self { columns, rows: items.iter().map(|item| cells.iter().map(|cell| cell(item)).collect()).collect() }
    }

    /// What holds for the whole lexicon is in every row, so that sorting and deleting rows cannot lose it.
    pub fn of_lexicon(Lexicon { entries, threshold, is_plain }: &Lexicon) -> Self {
        let role = |entry: &Entry| Role::NAMED.into_iter().find(|own| Some(own.0) == entry.role).map(|own| own.1);
        Self::of(
            entries,
            &[
                ("term", &|own| text(Some(&own.term))),
                ("score", &|own| Cell::Number(own.score)),
                ("valence", &|own| number(own.valence)),
                ("count", &|own| number(own.count.map(|count| count as f64))),
                ("pos", &|own| text(own.tag)),
                ("role", &|own| text(role(own))),
                ("threshold", &|_| number(Some(*threshold).filter(|&threshold| threshold != 0.0))),
                ("reading", &|_| text(is_plain.then_some("plain"))),
            ],
        )
    }

    /// A review file of extracted terms.
    pub fn of_salient(terms: &[Salient]) -> Self {
        Self::of(
            terms,
            &[
                ("term", &|own| text(Some(&own.term))),
                ("score", &|own| Cell::Number(own.score)),
                ("keep", &|own| yes_or_no(own.keep)),
                ("label", &|own| text(Some(&own.label))),
                ("llr", &|own| Cell::Number(own.ratio)),
                ("count", &|own| Cell::Number(own.counts[0] as f64)),
                ("count_elsewhere", &|own| Cell::Number(own.counts[1] as f64)),
                ("evidence", &|own| number(own.evidence)),
            ],
        )
    }

    /// A review file of translations.
    pub fn of_candidates(candidates: &[Candidate]) -> Self {
        Self::of(
            candidates,
            &[
                ("term", &|own| text(Some(&own.term))),
                ("score", &|own| Cell::Number(own.score)),
                ("keep", &|own| yes_or_no(own.keep)),
                ("pos", &|own| text(own.tag)),
                ("translates", &|own| text(Some(own.sources.join(", ")))),
                ("route", &|own| text(Some(own.route.as_str()))),
                ("support", &|own| Cell::Number(own.support)),
                ("evidence", &|own| number(own.evidence)),
            ],
        )
    }
}
