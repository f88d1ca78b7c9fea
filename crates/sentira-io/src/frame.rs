//! Columns in memory, as Arrow's arrays.

use std::{collections::VecDeque, sync::Arc};

use arrow_array::{Array, ArrayRef, RecordBatch, cast::AsArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use crate::{columns::quoted, contain::contained};

/// Named columns of one length, each in pieces of its own.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    fields: Vec<Field>,
    columns: Vec<VecDeque<ArrayRef>>,
}

impl Frame {
    /// What messages call it.
    pub const NAME: &str = "the table";

    /// Adds a column, whose pieces must be of this type.
    pub fn push(&mut self, name: &str, data_type: DataType, pieces: Vec<ArrayRef>) -> Result<(), String> {
        let rows: usize = pieces.iter().map(|own| own.len()).sum();
        if let Some(first) = self.fields.first().filter(|_| rows != self.rows()) {
            let (name, first, others) = (quoted(name), quoted(first.name()), self.rows());
            return Err(format!("{name} has {rows} rows and {first} has {others}; give them as many"));
        }
        self.fields.push(Field::new(name, data_type, true));
        self.columns.push(pieces.into_iter().filter(|own| !own.is_empty()).collect());
        Ok(())
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |pieces| pieces.iter().map(|own| own.len()).sum())
    }

    pub(crate) fn schema(&self) -> SchemaRef {
        Arc::new(Schema::new(self.fields.clone()))
    }

    /// Its rows, up to `most` at a time. Nothing is copied.
    pub fn batches(&self, most: usize) -> Vec<RecordBatch> {
        let (schema, mut columns, mut batches) = (self.schema(), self.columns.clone(), Vec::new());
        while let Some(len) = columns.iter().filter_map(|own| Some(own.front()?.len().min(most))).min() {
            let cut = columns.iter_mut().filter_map(|pieces| {
                let first = pieces.pop_front()?;
                if len < first.len() {
                    pieces.push_front(first.slice(len, first.len() - len));
                }
                Some(first.slice(0, len))
            });
            batches.push(RecordBatch::try_new(schema.clone(), cut.collect()).expect("the pieces have their types"));
        }
        batches
    }
}

/// Calls `read` with the cells of each row in turn, as text. A null is empty.
pub fn with_cells<T>(batch: &RecordBatch, read: impl FnOnce(&[&str]) -> T) -> Result<T, String> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let as_text = |array: &ArrayRef| contained(|| cast_with_options(array, &DataType::Utf8View, &strict));
    let columns = batch.columns().iter().map(as_text).collect::<Result<Vec<_>, _>>()?;
    let mut cells = vec![""; batch.num_rows() * columns.len()];
    for (first, column) in columns.iter().enumerate() {
        let places = cells.iter_mut().skip(first).step_by(columns.len());
        places.zip(column.as_string_view()).for_each(|(cell, text)| *cell = text.unwrap_or_default());
    }
    Ok(read(&cells))
}
