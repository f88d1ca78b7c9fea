//! Added fields with no table around them, for a caller that holds its rows in memory.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use crate::{
    added::Added,
    columnar::Arrays,
    encode::{Fields, Style, tagged_cells},
    format::Format,
    kind::Kind,
    layout::Layout,
};

/// Writes rows of added fields, either as JSON objects or to be read back as values or arrays.
pub struct Results {
    style: Style,
    leads: Vec<Vec<u8>>,
    arrays: Arrays,
}

/// A field's value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Written<'a> {
    Empty,
    Text(&'a str),
    Number(f64),
    Boolean(bool),
    /// A list or an object.
    Json(&'a str),
}

impl Results {
    /// Each row is a JSON object, with a comma after it.
    pub fn json(added: &[Added]) -> Self {
        Self::new(added, Style::Json)
    }

    /// The rows are for [`Self::values`] and [`Self::arrays`].
    pub fn typed(added: &[Added]) -> Self {
        Self::new(added, Style::Tagged)
    }

    fn new(added: &[Added], style: Style) -> Self {
        let leads = added.iter().enumerate().map(|(index, own)| style.lead(index, &own.name)).collect();
        Self { style, leads, arrays: Arrays::new(&Layout::new("", Format::Xlsx, Vec::new()), added) }
    }

    /// Appends a row, to whose fields `add` gives their values.
    #[inline]
    pub fn write_row<T>(&self, out: &mut Vec<u8>, add: impl FnOnce(&mut Fields) -> T) -> T {
        let added = add(&mut Fields::new(out, &self.leads, self.style, &mut 0));
        out.extend_from_slice(if self.style == Style::Json { b"}," } else { b"" });
        added
    }

    /// Each field of each row in turn.
    #[inline]
    pub fn values(rows: &[u8]) -> impl Iterator<Item = Written<'_>> {
        tagged_cells(rows).map(|(kind, text)| match kind {
            Kind::Empty => Written::Empty,
            Kind::Float => text.parse().map_or(Written::Empty, Written::Number),
            Kind::Bool => Written::Boolean(text == "true"),
            Kind::Json => Written::Json(text),
            _ => Written::Text(text),
        })
    }

    /// The rows as Arrow's arrays.
    pub fn arrays(&self, rows: &[u8]) -> Result<RecordBatch, String> {
        self.arrays.of(None, rows)
    }

    /// The fields' names and types.
    pub fn schema(&self) -> SchemaRef {
        self.arrays.schema()
    }
}
