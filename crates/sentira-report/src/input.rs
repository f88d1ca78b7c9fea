//! What a report is made from.

use sentira_core::{dataset::Column, features::Language, lexicon::Categories};

use crate::{dates::DateOrder, error::ReportError};

/// A table in memory. Every column has a cell for each row.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// What the page calls it.
    pub name: String,
    /// The text columns: one at least.
    pub texts: Vec<Column>,
    /// When each row was written.
    pub date: Option<Column>,
    /// What to compare rows by.
    pub group: Option<Column>,
    /// What each row is about, for minority opinions, if that is not its group.
    pub entity: Option<Column>,
    /// Stars, or any other rating.
    pub rating: Option<Column>,
    /// The indexes of the rows that could not be read, in order.
    pub bad: Vec<usize>,
    /// How many of the file's lines were no rows: titles above the header, and those with nothing in them.
    pub left_out: usize,
}

impl Rows {
    pub(crate) fn len(&self) -> usize {
        self.texts.first().map_or(0, |column| column.cells.len())
    }

    pub(crate) fn texts_of(&self, row: usize) -> Vec<&str> {
        self.texts.iter().map(|column| column.cells[row].as_str()).collect()
    }

    pub(crate) fn check(&self) -> Result<(), ReportError> {
        let others = [&self.date, &self.group, &self.entity, &self.rating].into_iter().flatten();
        match self.texts.iter().chain(others).find(|column| column.cells.len() != self.len()) {
            _ if self.len() == 0 => Err(ReportError::NoRows),
            Some(column) => Err(ReportError::column(column, "it has another number of cells than the text has")),
            None => Ok(()),
        }
    }
}

/// How to read the rows.
#[derive(Clone, Debug)]
pub struct Options {
    /// Takes every text to be in this language.
    pub language: Option<Language>,
    /// How to read dates such as 03/04/2024, if the column does not show it.
    pub date_order: Option<DateOrder>,
    /// The lowest and highest rating, if the column does not show them. Any other is no rating.
    pub scale: Option<[f64; 2]>,
    /// How many of the least certain rows to list.
    pub uncertain_rows: usize,
    /// Limits the aspects to these topics.
    pub topics: Option<Categories>,
    /// Whether aspects are found in every row, and not only in a sample of a large table.
    pub reads_all_aspects: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            language: None,
            date_order: None,
            scale: None,
            uncertain_rows: 10,
            topics: None,
            reads_all_aspects: false,
        }
    }
}
