//! From one Parquet file to another, the input's columns are copied as they lie, still compressed,
//! and only the added ones are encoded.

use std::{collections::VecDeque, fs::File, io::Write, sync::Arc};

use arrow_array::RecordBatch;
use arrow_schema::{Fields, Schema};
use parquet::{
    arrow::{
        ArrowWriter, add_encoded_arrow_schema_to_metadata,
        arrow_writer::{ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves},
    },
    column::writer::ColumnCloseResult,
    errors::{ParquetError, Result},
    file::{
        metadata::{ParquetMetaDataReader, RowGroupMetaData},
        properties::WriterProperties,
        writer::SerializedFileWriter,
    },
    schema::types::Type,
};

use super::Pipe;

pub(super) struct Splicer {
    writer: SerializedFileWriter<Pipe>,
    input: File,
    /// The input's row groups that are still to be written, and how many rows of the first have come.
    groups: VecDeque<RowGroupMetaData>,
    rows: usize,
    added: Fields,
    factory: ArrowRowGroupWriterFactory,
    columns: Vec<ArrowColumnWriter>,
}

impl Splicer {
    /// The first `own` fields of `schema` are the input's.
    pub fn new(out: Pipe, input: File, schema: &Schema, own: usize, mut properties: WriterProperties) -> Result<Self> {
        let (metadata, added) =
            (ParquetMetaDataReader::new().parse_and_finish(&input)?, Fields::from(&schema.fields()[own..]));
        let alone = ArrowWriter::try_new(Vec::new(), Schema::new(added.clone()).into(), Some(properties.clone()))?;
        let (alone, factory) = alone.into_serialized_writer()?;
        let fields =
            [metadata.file_metadata().schema(), alone.schema_descr().root_schema()].map(Type::get_fields).concat();
        let root = Arc::new(Type::group_type_builder("schema").with_fields(fields).build()?);
        add_encoded_arrow_schema_to_metadata(schema, &mut properties);
        Ok(Self {
            writer: SerializedFileWriter::new(out, root, properties.into())?,
            groups: metadata.row_groups().iter().filter(|group| group.num_rows() > 0).cloned().collect(),
            columns: factory.create_column_writers(0)?,
            input,
            rows: 0,
            added,
            factory,
        })
    }

    pub fn write(&mut self, rows: &RecordBatch) -> Result<()> {
        let (arrays, mut start) = (&rows.columns()[rows.num_columns() - self.added.len()..], 0);
        while start < rows.num_rows() {
            let wanted = self.groups.front().map_or(usize::MAX, |group| group.num_rows() as usize);
            let (len, mut columns) = ((wanted - self.rows).min(rows.num_rows() - start), self.columns.iter_mut());
            for (field, array) in self.added.iter().zip(arrays) {
                let leaves = compute_leaves(field, &array.slice(start, len))?;
                leaves.iter().zip(&mut columns).try_for_each(|(leaf, column)| column.write(leaf))?;
            }
            (start, self.rows) = (start + len, self.rows + len);
            if let Some(group) = self.groups.pop_front_if(|_| self.rows == wanted) {
                self.end_group(&group)?;
            }
        }
        Ok(())
    }

    fn end_group(&mut self, own: &RowGroupMetaData) -> Result<()> {
        let columns = std::mem::replace(&mut self.columns, self.factory.create_column_writers(0)?);
        let (mut group, rows_written) = (self.writer.next_row_group()?, std::mem::take(&mut self.rows) as u64);
        for chunk in own.columns() {
            let (bytes_written, metadata) = (chunk.compressed_size() as u64, chunk.clone());
            let (bloom_filter, column_index, offset_index) = (None, None, None);
            group.append_column(
                &self.input,
                ColumnCloseResult { bytes_written, rows_written, metadata, bloom_filter, column_index, offset_index },
            )?;
        }
        columns.into_iter().try_for_each(|column| column.close()?.append_to_row_group(&mut group))?;
        group.close().map(drop)
    }

    pub fn finish(self) -> Result<()> {
        if !self.groups.is_empty() || self.rows > 0 {
            return Err(ParquetError::General(
                "the input has another number of rows than it says; copy it again".into(),
            ));
        }
        Ok(self.writer.into_inner()?.flush()?)
    }
}
