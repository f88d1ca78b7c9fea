//! Several files, read one after another as one table.

use std::{collections::VecDeque, path::PathBuf};

use arrow_schema::SchemaRef;

use crate::{
    batch::{Batch, Reader},
    columnar::conformed,
    error::Error,
    layout::Layout,
    opening::Opened,
    options::ReadOptions,
};

/// The rows of every file. Only one is open at a time, since there may be thousands.
pub(crate) struct Chain {
    name: String,
    pub current: Box<dyn Reader>,
    pub later: VecDeque<PathBuf>,
    pub options: ReadOptions,
    /// What the arrays of several Parquet files are made to fit.
    pub schema: Option<SchemaRef>,
    pub rows: u64,
    pub blank_rows: u64,
    /// How many columns there are, and what the rows so far come to.
    width: usize,
    bytes: usize,
}

impl Chain {
    pub fn new(layout: &Layout, current: Box<dyn Reader>, options: &ReadOptions) -> Self {
        let (name, options) = (layout.name.clone(), options.clone());
        Self {
            name,
            current,
            later: VecDeque::new(),
            options,
            schema: None,
            rows: 0,
            blank_rows: 0,
            width: layout.columns.len(),
            bytes: 0,
        }
    }

    /// Fills `batch` with at least one record, or with none at the end of the last file.
    pub fn next_batch(&mut self, batch: &mut Batch) -> Result<(), Error> {
        loop {
            batch.clear();
            self.current.next_batch(batch)?;
            if let Some((arrays, schema)) = batch.arrays.as_mut().zip(self.schema.as_ref()) {
                let failed = |error| {
                    Error::file(
                        &self.name,
                        format!("it does not fit the other files ({error}); read it in a run of its own"),
                    )
                };
                *arrays = conformed(arrays, schema).map_err(failed)?;
            }
            self.bytes = self.bytes.saturating_add(batch.bytes.len() + batch.records.len() * self.width);
            self.options.check_size(self.bytes).map_err(|problem| Error::file(&self.name, problem))?;
            batch.file.clone_from(&self.name);
            batch.rows_before = self.rows;
            self.rows += batch.records.len() as u64;
            self.blank_rows += batch.blank_rows;
            let Some(path) = self.later.pop_front_if(|_| batch.records.is_empty()) else { return Ok(()) };
            let next = Opened::new(Some(&path), &self.options)?;
            (self.name, self.current) = (next.layout.name, next.reader);
        }
    }
}
