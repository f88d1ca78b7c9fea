//! A Parquet data set, as Spark and its like write one: many files, which need not be quite alike.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use walkdir::WalkDir;

use crate::{columns::same_name, format::Format};

/// What stands for no value in a partition's name.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The paths, with a data set's folder replaced by its files, and without the marks that jobs leave among those.
pub fn with_parts(paths: &[PathBuf]) -> Vec<PathBuf> {
    let is_mark = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"_") || name.as_encoded_bytes().starts_with(b"."))
    };
    let is_part = |path: &PathBuf| matches!(Format::of_path(path, None), Ok(Some(Format::Parquet))) && path.is_file();
    let parts = |path: &PathBuf| {
        let entries = WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|own| own.depth() == 0 || !is_mark(own.path()));
        // What cannot be listed stays, so that opening it says why.
        let found = entries.map(|own| {
            own.map_or_else(|error| (error.path().unwrap_or(path).into(), true), |own| (own.into_path(), false))
        });
        let found = Vec::from_iter(found.filter(|(own, has_failed)| *has_failed || is_part(own)).map(|own| own.0));
        if found.iter().any(is_part) { found } else { vec![path.clone()] }
    };
    let mut all = Vec::from_iter(paths.iter().flat_map(parts));
    if all.iter().any(is_part) {
        all.retain(|path| is_part(path) || !is_mark(path));
    }
    all
}

/// The columns that a file's folders stand for, such as `day=2026-01-05`.
pub(super) struct Partitions {
    pub schema: SchemaRef,
    values: Vec<Option<String>>,
}

impl Partitions {
    pub fn new(path: &Path, own: &Schema) -> Self {
        let (mut fields, mut values) = (own.fields().to_vec(), Vec::new());
        for (name, value) in path.parent().into_iter().flatten().filter_map(|folder| folder.to_str()?.split_once('=')) {
            if !name.is_empty() && !fields.iter().any(|field| same_name(field.name(), name)) {
                fields.push(Field::new(name, DataType::Utf8, true).into());
                values.push(
                    (value != NULL_PARTITION)
                        .then(|| percent_encoding::percent_decode_str(value).decode_utf8_lossy().into()),
                );
            }
        }
        Self { schema: Schema::new_with_metadata(fields, own.metadata().clone()).into(), values }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn add_to(&self, rows: RecordBatch) -> Result<RecordBatch, ArrowError> {
        let column =
            |value: &Option<String>| Arc::new(StringArray::from(vec![value.as_deref(); rows.num_rows()])) as ArrayRef;
        RecordBatch::try_new(
            self.schema.clone(),
            rows.columns().iter().cloned().chain(self.values.iter().map(column)).collect(),
        )
    }
}

/// A field that holds the values of both, with nothing lost.
pub(crate) fn common_field(own: &Field, other: &Field) -> Option<Field> {
    let mut merged = own.clone();
    if merged.try_merge(other).is_ok() {
        return Some(merged);
    }
    let [first, second] = [own, other].map(|field| match field.data_type() {
        DataType::Dictionary(_, values) => &**values,
        plain => plain,
    });
    let both = |is: fn(&DataType) -> bool| is(first) && is(second);
    let common = match (first, second) {
        _ if both(DataType::is_string) => DataType::Utf8,
        _ if both(DataType::is_signed_integer) => DataType::Int64,
        _ if both(DataType::is_floating) => DataType::Float64,
        (DataType::Timestamp(a, zone), DataType::Timestamp(b, other)) if zone == other => {
            DataType::Timestamp(*a.max(b), zone.clone())
        }
        _ => return None,
    };
    Some(own.clone().with_data_type(common).with_nullable(own.is_nullable() || other.is_nullable()))
}

/// The rows with a schema's order and types.
pub(crate) fn conformed(rows: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
    let column = |(position, field): (usize, &Arc<Field>)| {
        let is_named = |&own: &usize| same_name(rows.schema_ref().field(own).name(), field.name());
        let own =
            [position].into_iter().chain(0..rows.num_columns()).filter(|&own| own < rows.num_columns()).find(is_named);
        let own = own.ok_or_else(|| ArrowError::SchemaError(format!("it has lost the column {:?}", field.name())))?;
        cast_with_options(rows.column(own), field.data_type(), &CastOptions { safe: false, ..CastOptions::default() })
    };
    RecordBatch::try_new(schema.clone(), schema.fields().iter().enumerate().map(column).collect::<Result<_, _>>()?)
}
