//! A run of rows, as every kind of file gives them.

use std::{borrow::Cow, ops::Range};

use arrow_array::RecordBatch;

use crate::{
    error::{Error, Fault},
    kind::Kind,
};

/// The longest row that is read: 64 MiB.
pub const MAX_ROW_BYTES: usize = 64 << 20;
/// Big enough that locks and system calls are rare, and small enough to stay in the cache.
pub(crate) const BATCH_BYTES: usize = 128 << 10;

/// The rows of one open file.
pub(crate) trait Reader: Send {
    /// Fills an empty `batch` with at least one record, or with none at the end of the file.
    fn next_batch(&mut self, batch: &mut Batch) -> Result<(), Error>;

    /// How much has been read, from 0 to 1, unless it is a pipe.
    fn share_read(&self) -> Option<f64>;
}

#[derive(Default)]
pub(crate) struct Batch {
    /// The name of the file that it is from.
    pub file: String,
    /// How many rows of the whole table come before it.
    pub rows_before: u64,
    pub bytes: Vec<u8>,
    pub records: Vec<Record>,
    pub cells: Vec<Cell>,
    /// Rows with nothing in any of several columns, which are not records.
    pub blank_rows: u64,
    /// A Parquet file's columns. Its records have no cells until a worker renders those that it needs.
    pub arrays: Option<RecordBatch>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.records.clear();
        self.cells.clear();
        (self.blank_rows, self.arrays) = (0, None);
    }
}

pub(crate) struct Record {
    pub row: u64,
    pub line: u64,
    pub span: Range<usize>,
    pub cells: Range<usize>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    /// In the record, without its quotes.
    pub span: Range<usize>,
    pub has_doubled_quotes: bool,
    pub kind: Kind,
}

impl Cell {
    pub fn new(span: Range<usize>, kind: Kind) -> Self {
        Self { span, has_doubled_quotes: false, kind }
    }

    pub fn text<'a>(&self, record: &'a str) -> Cow<'a, str> {
        let text = &record[self.span.clone()];
        if self.has_doubled_quotes { text.replace("\"\"", "\"").into() } else { text.into() }
    }

    /// For a record that may not be UTF-8.
    pub fn lossy_text(&self, record: &[u8]) -> String {
        let text = String::from_utf8_lossy(&record[self.span.clone()]);
        Self { span: 0..text.len(), ..*self }.text(&text).into_owned()
    }
}
