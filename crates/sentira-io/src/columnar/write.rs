//! Writes Parquet. Workers make the arrays, and a Parquet input's own pass through untouched.

use std::{collections::HashMap, fs::File, io::Write, sync::Arc};

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray, new_empty_array, new_null_array,
};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef, TimeUnit};
use parquet::{
    arrow::ArrowWriter,
    basic::Compression,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
    },
    schema::types::ColumnPath,
};

use super::{JSON_MARK, Pipe, splice::Splicer};
use crate::{
    added::{Added, Shape},
    columns::{distinct, quoted},
    contain::contained,
    encode::tagged_cells,
    kind::Kind,
    layout::Layout,
};

const ROW_GROUP_BYTES: usize = 16 << 20;
/// A column with more different values than fill this is written plainly.
const DICTIONARY_BYTES: usize = 256 << 10;

/// Makes arrays of tagged cells.
pub(crate) struct Arrays {
    schema: SchemaRef,
    /// How many columns come as arrays already.
    passed: usize,
    /// What each of the input's other columns holds.
    kinds: Vec<Kind>,
}

impl Arrays {
    pub fn new(layout: &Layout, added: &[Added]) -> Self {
        let (mut fields, mut kinds, mut metadata) = (Vec::new(), Vec::new(), HashMap::new());
        if let Some(schema) = &layout.schema {
            fields.extend(schema.fields().iter().map(|field| field.as_ref().clone()));
            // This restores a data frame's index and types. Spark's note would hide the added columns.
            metadata.extend(schema.metadata().get("pandas").map(|note| ("pandas".to_owned(), note.clone())));
        } else {
            // CSV has no types, and a guess from one day's rows would not hold for the next.
            let known = |&kind| if layout.format.is_delimited() || kind == Kind::Empty { Kind::Text } else { kind };
            kinds.extend(layout.kinds.iter().map(known));
            fields.extend(distinct(&layout.columns).into_iter().zip(&kinds).map(|(name, &kind)| field(name, kind)));
        }
        let passed = fields.len() - kinds.len();
        fields.extend(added.iter().map(|own| Field::new(&own.name, data_type(&own.shape), true)));
        Self { schema: Schema::new_with_metadata(fields, metadata).into(), passed, kinds }
    }

    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// Whole rows, from the input's arrays if it has any, and the cells of every other column.
    pub fn of(&self, own: Option<&RecordBatch>, tagged: &[u8]) -> Result<RecordBatch, String> {
        let (passed, fields) = self.schema.fields().split_at(self.passed);
        let mut columns = vec![Vec::new(); fields.len()];
        for (column, (kind, text)) in (0..fields.len()).cycle().zip(tagged_cells(tagged)) {
            if self.kinds.get(column).is_some_and(|&own| own.join(kind) != own) {
                return Err(format!(
                    "{} holds {}, which is unlike its first rows; read the input from a file, or write JSON Lines",
                    quoted(fields[column].name()),
                    quoted(text)
                ));
            }
            columns[column].push(Some(text).filter(|_| kind != Kind::Empty));
        }
        let own = own.into_iter().flat_map(RecordBatch::columns).zip(passed).map(|(array, field)| match array {
            // A file in which a column is all empty may give it no type.
            _ if array.data_type().is_null() => Ok(new_null_array(field.data_type(), array.len())),
            _ => cast(array, field.data_type()),
        });
        let made = columns.iter().zip(fields).map(|(cells, field)| array(field, cells));
        contained(|| RecordBatch::try_new(self.schema.clone(), own.chain(made).collect::<Result<_, _>>()?))
    }
}

fn field(name: String, kind: Kind) -> Field {
    let data_type = match kind {
        Kind::Integer | Kind::LongInteger => DataType::Int64,
        Kind::Float => DataType::Float64,
        Kind::Bool => DataType::Boolean,
        Kind::Date => DataType::Date32,
        Kind::DateTime => DataType::Timestamp(TimeUnit::Microsecond, None),
        Kind::Empty | Kind::Text | Kind::Time | Kind::Json => DataType::Utf8,
    };
    let mark = (kind == Kind::Json).then(|| (JSON_MARK.0.to_owned(), JSON_MARK.1.to_owned()));
    Field::new(name, data_type, true).with_metadata(HashMap::from_iter(mark))
}

fn data_type(shape: &Shape) -> DataType {
    match shape {
        Shape::Text => DataType::Utf8,
        Shape::Boolean => DataType::Boolean,
        Shape::Integer => DataType::Int64,
        Shape::Number => DataType::Float64,
        Shape::List(item) => DataType::new_list(data_type(item), true),
        Shape::Object(members) => {
            DataType::Struct(members.iter().map(|(name, shape)| Field::new(name, data_type(shape), true)).collect())
        }
    }
}

fn array(field: &Arc<Field>, cells: &[Option<&str>]) -> Result<ArrayRef, ArrowError> {
    let cells = cells.iter().copied();
    Ok(match field.data_type() {
        DataType::Int64 => Arc::new(Int64Array::from_iter(cells.map(|cell| cell?.parse().ok()))),
        DataType::Float64 => Arc::new(Float64Array::from_iter(cells.map(|cell| cell?.parse().ok()))),
        DataType::Boolean => Arc::new(BooleanArray::from_iter(cells.map(|cell| Some(cell? == "true")))),
        nested if nested.is_nested() => {
            let builder = arrow_json::ReaderBuilder::new_with_field(field.clone());
            let mut decoder = builder.with_batch_size(cells.len() + 1).build_decoder()?;
            for bytes in cells.flat_map(|cell| [cell.unwrap_or("null"), "\n"]) {
                decoder.decode(bytes.as_bytes())?;
            }
            decoder.flush()?.map_or_else(|| new_empty_array(nested), |batch| batch.column(0).clone())
        }
        other => {
            let strict = CastOptions { safe: false, ..CastOptions::default() };
            cast_with_options(&StringArray::from_iter(cells), other, &strict)?
        }
    })
}

pub(crate) struct ParquetWriter(Way);

enum Way {
    Encoding(Box<ArrowWriter<Pipe>>),
    Splicing(Box<Splicer>),
}

impl ParquetWriter {
    pub fn new(out: Pipe, arrays: &Arrays, layout: &Layout) -> Result<Self, String> {
        let notes = arrays.schema.metadata().iter().map(|(key, note)| KeyValue::new(key.clone(), note.clone()));
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_key_value_metadata(Some(notes.collect()))
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES))
            .set_offset_index_disabled(layout.parquet_file.is_some())
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES);
        // Texts seldom repeat, and nobody filters by their first letters.
        for text in layout.text_names().into_iter().map(ColumnPath::from) {
            properties = properties
                .set_column_dictionary_enabled(text.clone(), false)
                .set_column_statistics_enabled(text, EnabledStatistics::None);
        }
        let (schema, properties) = (&arrays.schema, properties.build());
        let way = contained(|| match layout.parquet_file.as_ref().filter(|_| arrays.passed < schema.fields().len()) {
            Some(path) => Splicer::new(out, File::open(path)?, schema, arrays.passed, properties)
                .map(|own| Way::Splicing(own.into())),
            None => ArrowWriter::try_new(out, schema.clone(), Some(properties)).map(|own| Way::Encoding(own.into())),
        });
        way.map(Self)
    }

    pub fn write(&mut self, rows: &RecordBatch) -> Result<(), String> {
        contained(|| match &mut self.0 {
            Way::Encoding(writer) => writer.write(rows),
            Way::Splicing(splicer) => splicer.write(rows),
        })
    }

    pub fn finish(self) -> Result<(), String> {
        contained(|| match self.0 {
            Way::Encoding(writer) => Ok(writer.into_inner()?.flush()?),
            Way::Splicing(splicer) => splicer.finish(),
        })
    }
}
