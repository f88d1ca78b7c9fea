//! Turns Arrow's arrays into cells of text.

use std::io::Write;

use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray, LargeBinaryArray, RecordBatch, cast::AsArray, make_array};
use arrow_cast::{
    cast,
    display::{ArrayFormatter, FormatOptions},
};
use arrow_json::writer::{EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields};
use serde_json::value::RawValue;

use super::{JSON_MARK, read::unreadable};
use crate::{
    batch::{Batch, Cell, MAX_ROW_BYTES},
    columns::same_name,
    contain::contained,
    error::Fault,
    kind::Kind,
    layout::Layout,
};

const STYLE: FormatOptions = FormatOptions::new()
    .with_display_error(false)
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
                .push(found.map(|(field, array)| plain(&field, array).map(|own| (field, own, is_text))).transpose()?);
        }
        let options = EncoderOptions::default().with_explicit_nulls(true);
        let writers = columns
            .iter()
            .map(|own| own.as_ref().map(|(field, array, is_text)| Values::new(field, array, *is_text, &options)));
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

/// Strings and bytes of every layout as one, and values out of their dictionary.
fn plain(field: &Field, array: ArrayRef) -> Result<ArrayRef, ArrowError> {
    let values = value_type(field);
    let array = cast(&array, values)?;
    if values.is_string() || values.is_binary() { cast(&array, &DataType::LargeBinary) } else { Ok(array) }
}

/// Writes the values of one array.
struct Values<'a> {
    array: &'a ArrayRef,
    kind: Kind,
    form: Form<'a>,
}

enum Form<'a> {
    Text(&'a LargeBinaryArray),
    /// Some writers do not mark their strings as such; but these may be no text.
    Bytes(&'a LargeBinaryArray),
    Uuid(&'a FixedSizeBinaryArray),
    Nested(NullableEncoder<'a>),
    Other(ArrayFormatter<'a>, String),
}

impl<'a> Values<'a> {
    fn new(
        field: &'a FieldRef,
        array: &'a ArrayRef,
        is_text: bool,
        options: &'a EncoderOptions,
    ) -> Result<Self, ArrowError> {
        let mut kind = kind_of(field);
        let form = match array.as_binary_opt() {
            Some(bytes) if is_text || value_type(field).is_string() => Form::Text(bytes),
            Some(bytes) => Form::Bytes(bytes),
            None if let Some(ids) =
                array.as_fixed_size_binary_opt().filter(|_| field.extension_type_name() == Some("arrow.uuid")) =>
            {
                Form::Uuid(ids)
            }
            // JSON has no map whose keys are numbers.
            None => match array.data_type().is_nested().then(|| make_encoder(field, array, options)) {
                Some(Ok(encoder)) => Form::Nested(encoder),
                _ => Form::Other(ArrayFormatter::try_new(array, &STYLE)?, String::new()),
            },
        };
        if kind == Kind::Json && matches!(form, Form::Other(..)) {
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
            Form::Bytes(bytes) if str::from_utf8(bytes.value(row)).is_err() => {
                bytes.value(row).iter().try_for_each(|byte| write!(out, "{byte:02x}"))?;
            }
            Form::Text(bytes) | Form::Bytes(bytes) => out.extend_from_slice(bytes.value(row)),
            Form::Uuid(ids) => {
                let dash = |at| if [4, 6, 8, 10].contains(&at) { "-" } else { "" };
                ids.value(row).iter().enumerate().try_for_each(|(at, byte)| write!(out, "{}{byte:02x}", dash(at)))?;
            }
            Form::Nested(encoder) => encoder.encode(row, out),
            Form::Other(formatter, text) => {
                text.clear();
                formatter.value(row).write(text)?;
                out.extend_from_slice(text.as_bytes());
            }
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
