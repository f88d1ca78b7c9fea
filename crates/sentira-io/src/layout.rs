//! What every row of a table has in common.

use std::path::PathBuf;

use arrow_schema::{Field, Schema, SchemaRef};

use crate::{
    columns::{listed, same_name},
    format::Format,
    kind::Kind,
};

/// JSON objects with more fields than this between them are no table.
const MOST_FIELDS: usize = 2000;

#[derive(Clone)]
pub(crate) struct Layout {
    pub name: String,
    pub format: Format,
    /// For JSON Lines, the fields of the rows seen so far; later rows may have others.
    pub columns: Vec<String>,
    /// What each holds. For CSV and JSON, in the rows seen so far.
    pub kinds: Vec<Kind>,
    pub text_columns: Vec<usize>,
    /// How many of the last of those are no texts, but are read with them.
    pub others: usize,
    /// Whether the bytes were converted from a named encoding, which leaves U+FFFD for a bad one.
    pub transcoded: bool,
    /// A Parquet file's own columns. Any after those are fields nested in them, which are not written.
    pub schema: Option<SchemaRef>,
    /// Present if the table is one Parquet file that can be opened again.
    pub parquet_file: Option<PathBuf>,
}

impl Layout {
    /// Columns of text, the first of which is the one to read.
    pub fn new(name: &str, format: Format, columns: Vec<String>) -> Self {
        let (kinds, text_columns) = (vec![Kind::Text; columns.len()], vec![0]);
        Self {
            name: name.to_owned(),
            format,
            columns,
            kinds,
            text_columns,
            others: 0,
            transcoded: false,
            schema: None,
            parquet_file: None,
        }
    }

    /// The columns that pass through to the output.
    pub fn written(&self) -> &[String] {
        &self.columns[..self.schema.as_ref().map_or(self.columns.len(), |schema| schema.fields().len())]
    }

    /// Notes a JSON field, which was `position`th in its object, and returns its column.
    pub fn take_in_field(&mut self, position: usize, name: &str, kind: Kind) -> Option<usize> {
        let usual = Some(position).filter(|&position| self.columns.get(position).is_some_and(|own| own == name));
        let column = usual.or_else(|| self.columns.iter().position(|own| own == name)).or_else(|| {
            (self.columns.len() < MOST_FIELDS).then(|| {
                self.columns.push(name.to_owned());
                self.kinds.push(Kind::Empty);
                self.columns.len() - 1
            })
        })?;
        self.kinds[column] = self.kinds[column].join(kind);
        Some(column)
    }

    /// Makes this the layout of another file's rows too; or says why it cannot be. `common` gives what holds two Parquet columns' values.
    pub fn take_in(&mut self, other: &Self, common: fn(&Field, &Field) -> Option<Field>) -> Result<(), String> {
        let family = |layout: &Self| if layout.format == Format::Tsv { Format::Csv } else { layout.format };
        let same = |a: &[String], b: &[String]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_name(a, b));
        let first = &self.name;
        let other = &other.in_order_of(self);
        if family(self) != family(other) {
            return Err(format!("its format is not that of {first}; read them in separate runs"));
        }
        if self.format != Format::JsonLines && !same(&self.columns, &other.columns) {
            let [own, others] = [&self.columns, &other.columns].map(listed);
            return Err(format!(
                "its columns are {others}, and those of {first} are {own}; give them the same, in the same order"
            ));
        }
        if !same(&self.text_names(), &other.text_names()) {
            let [own, others] = [&self.text_names(), &other.text_names()].map(listed);
            return Err(format!("its text is in {others}, and that of {first} in {own}; name it with --text"));
        }
        if let (Some(own), Some(others)) = (&self.schema, &other.schema) {
            let mut fields: Vec<_> = own.fields().iter().map(|field| field.as_ref().clone()).collect();
            for (field, other) in fields.iter_mut().zip(others.fields()) {
                let types = format!("{} and in {first} {}", other.data_type(), field.data_type());
                *field = common(field, other).ok_or_else(|| {
                    format!(
                        "its column {:?} is {types}; give them one type, or read them in separate runs",
                        other.name()
                    )
                })?;
            }
            self.parquet_file = None;
            self.schema = Some(Schema::new_with_metadata(fields, own.metadata().clone()).into());
        }
        for (position, (name, &kind)) in other.columns.iter().zip(&other.kinds).enumerate() {
            match self.format {
                Format::JsonLines => _ = self.take_in_field(position, name, kind),
                _ => self.kinds[position] = self.kinds[position].join(kind),
            }
        }
        Ok(())
    }

    /// The same with a Parquet file's columns in the order of another's, if it has just those.
    fn in_order_of(&self, other: &Self) -> Self {
        let reordered = || {
            let (schema, find) =
                (self.schema.as_ref()?, |name: &String| self.columns.iter().position(|own| same_name(own, name)));
            let order: Vec<_> = other.columns.iter().map(find).collect::<Option<_>>()?;
            let places: Vec<_> =
                (0..self.columns.len()).map(|old| order.iter().position(|&own| own == old)).collect::<Option<_>>()?;
            Some(Self {
                columns: other.columns.clone(),
                kinds: order.iter().map(|&old| self.kinds[old]).collect(),
                text_columns: self.text_columns.iter().map(|&old| places[old]).collect(),
                schema: Some(schema.project(order.get(..schema.fields().len())?).ok()?.into()),
                ..self.clone()
            })
        };
        reordered().unwrap_or_else(|| self.clone())
    }

    pub fn text_names(&self) -> Vec<String> {
        self.text_columns.iter().map(|&column| self.columns[column].clone()).collect()
    }
}
