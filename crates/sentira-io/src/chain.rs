//! Several files, read one after another as one table.

use std::{collections::VecDeque, path::PathBuf};

use crate::{
    error::Error,
    opening::Opened,
    options::ReadOptions,
    records::{Batch, Records},
};

/// The rows of every file. Only one is open at a time, since there may be thousands.
pub(crate) struct Chain {
    pub current: Records,
    pub later: VecDeque<PathBuf>,
    pub options: ReadOptions,
    /// The rows, and the blank rows, of the files before the current one.
    before: (u64, u64),
}

impl Chain {
    pub fn new(current: Records, options: &ReadOptions) -> Self {
        Self { current, later: VecDeque::new(), options: options.clone(), before: (0, 0) }
    }

    /// Fills `batch` with at least one record, or with none at the end of the last file.
    pub fn next_batch(&mut self, batch: &mut Batch) -> Result<(), Error> {
        loop {
            self.current.next_batch(batch)?;
            batch.file.clone_from(&self.current.source.name);
            let Some(path) = self.later.pop_front_if(|_| batch.records.is_empty()) else { return Ok(()) };
            self.before = (self.rows(), self.blank_rows());
            self.current = Opened::new(Some(&path), &self.options)?.records;
        }
    }

    pub fn rows(&self) -> u64 {
        self.before.0 + self.current.rows
    }

    pub fn blank_rows(&self) -> u64 {
        self.before.1 + self.current.blank_rows
    }
}
