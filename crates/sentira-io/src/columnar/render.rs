//! Turns Arrow's arrays into cells of text.

use std::io::Write;

use arrow_array::{Array, ArrayRef, RecordBatch, cast::AsArray, make_array};
use arrow_cast::{
    cast,
    display::{ArrayFormatter, FormatOptions},
};
use arrow_json::writer::{EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields};
use serde_json::value::RawValue;

use super::{JSON_MARK, read::unreadable};
use crate::{
    batch::{Batch, Cell},
    columns::same_name,
    contain::contained,
    error::Fault,
    kind::Kind,
    layout::Layout,
    records::MAX_ROW_BYTES,
};

const STYLE: FormatOptions = FormatOptions::new()
    .with_timestamp_format(Some("%Y-%m-%d %H:%M:%S%.f"))
    .with_datetime_format(Some("%Y-%m-%d %H:%M:%S%.f"));

/// The type of the values, whether or not they are kept in a dictionary.
fn value_type(field: &Field) -> &DataType {
    match field.data_type() {
        DataType::Dictionary(_, values) => values,
        own => own,
    }
}

/// What a column holds. Each number's own digits say which kind of number it is.
pub(super) fn kind_of(field: &Field) -> Kind {
    match value_type(field) {
        own if own.is_nested() || field.extension_type_name() == Some(JSON_MARK.1) => Kind::Json,
        own if own.is_numeric() => Kind::Float,
        DataType::Null => Kind::Empty,
        DataType::Boolean => Kind::Bool,
        DataType::Date32 => Kind::Date,
        DataType::Date64 | DataType::Timestamp(_, None) => Kind::DateTime,
        DataType::Time32(_) | DataType::Time64(_) => Kind::Time,
        _ => Kind::Text,
    }
}

/// One of a layout's columns.
pub(super) fn column_of(layout: &Layout, arrays: &RecordBatch, column: usize) -> Option<(FieldRef, ArrayRef)> {
    match arrays.schema_ref().fields().get(column) {
        Some(field) => Some((field.clone(), arrays.column(column).clone())),
        None => column_at(arrays, &layout.columns[column]),
    }
}

/// The field at a path such as `post.body`.
pub(super) fn column_at(arrays: &RecordBatch, path: &str) -> Option<(FieldRef, ArrayRef)> {
    fn find(fields: &Fields, arrays: &[ArrayRef], path: &str) -> Option<(FieldRef, ArrayRef)> {
        let named = |name: &str| fields.iter().position(|field| same_name(field.name(), name));
        let nested = || {
            path.match_indices('.').find_map(|(dot, _)| {
                let parent = arrays[named(&path[..dot])?].as_struct_opt()?;
                let (field, array) = find(parent.fields(), parent.columns(), &path[dot + 1..])?;
                // A field that cannot be null has a stand-in value wherever its parent is.
                let nulls = array.nulls().or(parent.nulls()).filter(|_| *array.data_type() != DataType::Null).cloned();
                Some((field, make_array(array.to_data().into_builder().nulls(nulls).build().ok()?)))
            })
        };
        named(path).map(|index| (fields[index].clone(), arrays[index].clone())).or_else(nested)
    }
    find(arrays.schema_ref().fields(), arrays.columns(), path)
}

/// Gives the records of a Parquet batch their cells. Those of a column that is not needed stay empty.
pub(crate) fn render(batch: &mut Batch, layout: &Layout, is_needed: impl Fn(usize) -> bool) -> Result<(), String> {
    let Batch { arrays: Some(arrays), bytes, records, cells, .. } = batch else { return Ok(()) };
    let rendered = contained(|| {
        let mut columns = Vec::new();
        for column in 0..layout.columns.len() {
            let is_text = layout.text_columns.contains(&column);
            let found = column_of(layout, arrays, column).filter(|_| is_text || is_needed(column));
            columns
                .push(found.map(|(field, array)| plain(&field, array, is_text).map(|own| (field, own))).transpose()?);
        }
        let options = EncoderOptions::default().with_explicit_nulls(true);
        let writers = columns.iter().map(|own| own.as_ref().map(|(field, array)| Values::new(field, array, &options)));
        let mut writers = writers.map(Option::transpose).collect::<Result<Vec<_>, _>>()?;
        for (row, record) in records.iter_mut().enumerate() {
            let (start, first_cell) = (bytes.len(), cells.len());
            for values in &mut writers {
                let from = bytes.len() - start;
                let kind = values.as_mut().map_or(Ok(Kind::Empty), |values| values.write(row, bytes))?;
                cells.push(Cell::new(from..bytes.len() - start, kind));
            }
            if bytes.len() - start > MAX_ROW_BYTES {
                bytes.truncate(start);
                cells.truncate(first_cell);
                record.fault = Some(Fault::TooLong);
            }
            (record.span, record.cells) = (start..bytes.len(), first_cell..cells.len());
        }
        Ok::<_, ArrowError>(())
    });
    rendered.map_err(unreadable)
}

/// Strings of every layout as plain bytes. Some writers do not mark their strings as such.
fn plain(field: &Field, array: ArrayRef, is_text: bool) -> Result<ArrayRef, ArrowError> {
    let values = value_type(field);
    let is_utf8 = || cast(&array, &DataType::Utf8).is_ok_and(|text| text.null_count() == array.null_count());
    match values {
        _ if values.is_string() => cast(&cast(&array, values)?, &DataType::LargeBinary),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView if is_text || is_utf8() => {
            cast(&array, &DataType::LargeBinary)
        }
        DataType::LargeBinary => cast(&array, &DataType::BinaryView),
        _ => cast(&array, values),
    }
}

/// Writes the values of one array.
struct Values<'a> {
    array: &'a ArrayRef,
    kind: Kind,
    form: Form<'a>,
}

enum Form<'a> {
    Bytes(&'a arrow_array::LargeBinaryArray),
    Nested(NullableEncoder<'a>),
    Other(ArrayFormatter<'a>),
}

impl<'a> Values<'a> {
    fn new(field: &'a FieldRef, array: &'a ArrayRef, options: &'a EncoderOptions) -> Result<Self, ArrowError> {
        let mut kind = kind_of(field);
        let form = match array.as_binary_opt() {
            Some(bytes) => Form::Bytes(bytes),
            // JSON has no map whose keys are numbers.
            None => match array.data_type().is_nested().then(|| make_encoder(field, array, options)) {
                Some(Ok(encoder)) => Form::Nested(encoder),
                _ => Form::Other(ArrayFormatter::try_new(array, &STYLE)?),
            },
        };
        if kind == Kind::Json && matches!(form, Form::Other(_)) {
            kind = Kind::Text;
        }
        Ok(Self { array, kind, form })
    }

    fn write(&mut self, row: usize, out: &mut Vec<u8>) -> Result<Kind, ArrowError> {
        if self.kind == Kind::Empty || self.array.is_null(row) {
            return Ok(Kind::Empty);
        }
        let start = out.len();
        match &mut self.form {
            Form::Bytes(bytes) => out.extend_from_slice(bytes.value(row)),
            Form::Nested(encoder) => encoder.encode(row, out),
            Form::Other(formatter) => write!(out, "{}", formatter.value(row))?,
        }
        Ok(match (self.kind, &out[start..]) {
            (Kind::Float, b"NaN") => {
                out.truncate(start);
                Kind::Empty
            }
            (Kind::Float, number @ [.., b'0'..=b'9']) => str::from_utf8(number).map_or(Kind::Text, Kind::of_number),
            (Kind::Float, _) => Kind::Text,
            // It will be written into a line of JSON as it stands.
            (Kind::Json, json) if memchr::memchr2(b'\n', b'\r', json).is_some() => Kind::Text,
            (Kind::Json, json) if serde_json::from_slice::<&RawValue>(json).is_err() => Kind::Text,
            (kind, _) => kind,
        })
    }
}
