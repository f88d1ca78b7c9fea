//! Reads a Parquet file a batch at a time.

use std::{fs::File, path::Path};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::{
    parts::Partitions,
    render::{column_at, column_of, kind_of, render},
};
use crate::{
    batch::{BATCH_BYTES, Batch, Reader, Record},
    columns::{quoted, text_columns},
    compression::Compression,
    contain::contained,
    error::Error,
    format::Format,
    head::Head,
    header::SAMPLE_ROWS,
    layout::Layout,
    options::ReadOptions,
};

pub(crate) fn open(
    name: &str,
    path: Option<&Path>,
    file: File,
    options: &ReadOptions,
) -> Result<(Head, Box<dyn Reader>), String> {
    let (reader, schema, total) = contained(|| {
        let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
        let total = builder.metadata().file_metadata().num_rows().max(1) as f64;
        let bytes: f64 = builder.metadata().row_groups().iter().map(|group| group.total_byte_size() as f64).sum();
        let rows = (2.0 * BATCH_BYTES as f64 * total / bytes) as usize;
        let schema = builder.schema().clone();
        builder.with_batch_size(rows.clamp(16, 2048)).build().map(|reader| (reader, schema, total))
    })
    .map_err(unreadable)?;
    let partitions = Partitions::new(path.unwrap_or(Path::new("")), &schema);
    // Its columns can be copied as they lie only if they are all in it.
    let file = path.filter(|own| partitions.is_empty() && own.is_file() && Compression::of_path(own).is_none());
    let schema = partitions.schema.clone();
    let (mut head, reader) =
        of_arrays(name, Box::new(reader.map(move |rows| partitions.add_to(rows?))), schema, total, options)?;
    head.layout.parquet_file = file.map(Path::to_owned);
    Ok((head, reader))
}

type Batches = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>;

/// The same for this many rows in batches, none of which is empty.
pub(crate) fn of_arrays(
    name: &str,
    reader: Batches,
    schema: SchemaRef,
    total: f64,
    options: &ReadOptions,
) -> Result<(Head, Box<dyn Reader>), String> {
    let mut rows = ParquetRows { name: name.to_owned(), reader, first: None, rows: 0, total };
    let first = rows.next_arrays()?.unwrap_or_else(|| RecordBatch::new_empty(schema.clone()));

    let mut layout = Layout::new(name, Format::Parquet, schema.fields().iter().map(|own| own.name().clone()).collect());
    layout.schema = Some(schema);
    for path in options.paths().chain(options.others.iter().map(|other| other.name.as_str())) {
        if !layout.columns.iter().any(|own| own == path) && path.contains('.') && column_at(&first, path).is_some() {
            layout.columns.push(path.to_owned());
        }
    }
    let fields = (0..layout.columns.len()).filter_map(|column| column_of(&layout, &first, column));
    let fields: Vec<_> = fields.map(|(field, _)| field).collect();
    layout.kinds = fields.iter().map(|field| kind_of(field)).collect();

    let mut sample = Batch::default();
    fill(&mut sample, first.slice(0, first.num_rows().min(SAMPLE_ROWS)), 0);
    layout.text_columns.clear();
    render(&mut sample, &layout, |column| !fields[column].data_type().is_nested())?;
    let texts = |record: &Record| {
        let cells = &sample.cells[record.cells.clone()];
        cells.iter().map(|cell| cell.lossy_text(&sample.bytes[record.span.clone()])).collect()
    };
    layout.text_columns = text_columns(&layout.columns, &Vec::from_iter(sample.records.iter().map(texts)), options)?;
    if let Some(&column) = layout.text_columns.iter().find(|&&column| fields[column].data_type().is_nested()) {
        let name = quoted(&layout.columns[column]);
        return Err(format!("its column {name} is nested; name a string with --text, such as --text post.body"));
    }
    rows.first = Some(first).filter(|first| first.num_rows() > 0);
    Ok((Head::new(layout), Box::new(rows)))
}

pub(super) fn unreadable(cause: String) -> String {
    format!("it cannot be read as Parquet ({cause}); copy it again, or name its format with --format")
}

struct ParquetRows {
    name: String,
    reader: Batches,
    /// What was read to find the text column.
    first: Option<RecordBatch>,
    rows: u64,
    total: f64,
}

impl ParquetRows {
    fn next_arrays(&mut self) -> Result<Option<RecordBatch>, String> {
        contained(|| self.first.take().map(Ok).or_else(|| self.reader.next()).transpose()).map_err(unreadable)
    }
}

/// Makes a record, as yet with no cells, for each row. They follow `before` others.
fn fill(batch: &mut Batch, arrays: RecordBatch, before: u64) {
    let record = |row| Record { row, line: row, span: 0..0, cells: 0..0, fault: None };
    batch.records.extend((before + 1..).take(arrays.num_rows()).map(record));
    batch.arrays = Some(arrays);
}

impl Reader for ParquetRows {
    fn next_batch(&mut self, batch: &mut Batch) -> Result<(), Error> {
        if let Some(arrays) = self.next_arrays().map_err(|problem| Error::file(&self.name, problem))? {
            fill(batch, arrays, self.rows);
            self.rows += batch.records.len() as u64;
        }
        Ok(())
    }

    fn share_read(&self) -> Option<f64> {
        Some(self.rows as f64 / self.total)
    }
}
