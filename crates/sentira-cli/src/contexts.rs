//! The columns that give each row's target, and its place in a document.

use sentira::{Context, Focus};
use sentira_io::{OtherColumn, Table};

/// With one of these, a phrase that comes twice in a text is the one that starts there.
const START_COLUMNS: [&str; 4] = ["start", "from", "begin", "target_start"];
const POSITION_COLUMNS: [&str; 2] = ["line", "position"];

#[derive(clap::Args)]
pub struct Targets {
    /// Find the sentiment towards the word or phrase in this column; it may hold offsets instead, such as 4-11, or name two columns of them as START,END
    #[arg(long, value_name = "COL")]
    target: Option<String>,
}

/// Those columns in one table.
#[derive(Clone)]
pub struct Contexts {
    pub columns: Vec<OtherColumn>,
    /// How many of them the user named.
    named: usize,
    has_start: bool,
    has_position: bool,
}

impl Targets {
    pub fn is_given(&self) -> bool {
        self.target.is_some()
    }

    pub fn named(&self) -> Vec<OtherColumn> {
        self.target.iter().flat_map(|names| names.splitn(2, ',')).map(|name| column(name.trim())).collect()
    }

    pub fn in_table(&self, table: &Table, uses_position: bool) -> Contexts {
        let (named, texts) = (self.named(), table.text_columns());
        let first = |names: &[&str]| {
            let is_free =
                |name: &&&str| table.has_column(name) && !texts.iter().any(|own| own.eq_ignore_ascii_case(name));
            names.iter().find(is_free).map(|name| column(name))
        };
        let start = first(&START_COLUMNS).filter(|_| named.len() == 1);
        let position = first(&POSITION_COLUMNS).filter(|_| uses_position);
        Contexts {
            named: named.len(),
            has_start: start.is_some(),
            has_position: position.is_some(),
            columns: named.into_iter().chain(start).chain(position).collect(),
        }
    }
}

fn column(name: &str) -> OtherColumn {
    OtherColumn { name: name.to_owned(), flag: "--target" }
}

impl Contexts {
    /// Those of rows that have nothing beside their texts, or only a target.
    pub fn plain(has_target: bool) -> Self {
        let columns = Vec::from_iter(has_target.then(|| column("target")));
        Self { named: columns.len(), columns, has_start: false, has_position: false }
    }

    /// From a row's cells in the columns, and its first text.
    #[inline]
    pub fn of<'a>(&self, cells: &[&'a str], text: &str) -> Context<'a> {
        // A data frame writes 4 as 4.0 in a column that has a gap.
        let number = |cell: &&str| cell.trim().trim_end_matches(".0").parse::<usize>().ok();
        let target = match (self.named, cells) {
            (1, [cell, rest @ ..]) => {
                Some(match (Focus::of_cell(cell, text), rest.first().filter(|_| self.has_start).and_then(number)) {
                    (Focus::Phrase(phrase), Some(start)) => Focus::PhraseNear(phrase, start),
                    (focus, _) => focus,
                })
            }
            (2, [start, end, ..]) => {
                Some(Focus::Chars(number(start).zip(number(end)).map_or(0..0, |(start, end)| start..end)))
            }
            _ => None,
        };
        let position = cells.last().filter(|_| self.has_position).and_then(number).and_then(|own| own.try_into().ok());
        Context { target, position }
    }
}
