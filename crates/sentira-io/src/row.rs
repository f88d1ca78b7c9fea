//! Decodes a record into its text, and the cells that pass through to the output.

use std::borrow::Cow;

use crate::{
    batch::{Batch, Record},
    error::Fault,
    escape::unguarded,
    format::Format,
    json::{self, Member},
    kind::Kind,
    layout::Layout,
    posts,
};

/// A cell of a table in memory.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64),
    Empty,
}

impl<'a> Value<'a> {
    pub(crate) fn cell(self) -> (Cow<'a, str>, Kind) {
        match self {
            Self::Text(text) => (text.into(), Kind::Text),
            Self::Number(number) => (number.to_string().into(), Kind::of_plain(&number.to_string())),
            Self::Empty => ("".into(), Kind::Empty),
        }
    }
}

/// One row. Reusing it keeps its lists' memory.
#[derive(Default)]
pub(crate) struct Row<'a> {
    /// A cell for each column; empty for a JSON object.
    pub cells: Vec<Cow<'a, str>>,
    /// What each holds, in a format that says; otherwise empty.
    pub kinds: Vec<Kind>,
    /// A JSON object as it was written, and its members.
    pub object: Option<&'a str>,
    pub members: Vec<Member<'a>>,
    json_texts: Vec<Cow<'a, str>>,
}

impl<'a> Row<'a> {
    pub fn fill(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        self.cells.clear();
        self.kinds.clear();
        for (text, kind) in values.into_iter().map(Value::cell) {
            self.cells.push(text);
            self.kinds.push(kind);
        }
    }

    /// Reads just the members of a record of JSON.
    pub fn read_object(&mut self, batch: &'a Batch, record: &Record) -> Result<(), Fault> {
        json::members(utf8(&batch.bytes[record.span.clone()])?, &mut self.members)
    }

    /// Reads a record. Even after a fault, the row holds as much of it as can be written out.
    #[inline]
    pub fn decode(&mut self, layout: &Layout, batch: &'a Batch, record: &Record) -> Result<(), Fault> {
        self.cells.clear();
        self.kinds.clear();
        self.object = None;
        let bytes = &batch.bytes[record.span.clone()];
        let decoded = self.decode_sound(layout, batch, record, bytes);
        if decoded.is_err() {
            self.salvage(layout, batch, record, bytes);
        }
        decoded
    }

    #[inline]
    fn decode_sound(&mut self, layout: &Layout, batch: &Batch, record: &Record, bytes: &'a [u8]) -> Result<(), Fault> {
        let line = utf8(bytes)?;
        // UTF-16 with no byte-order mark is valid UTF-8, and would be scored letter by letter.
        if record.row == 1 && !layout.format.is_binary() && bytes.iter().take(4).any(|&byte| byte == 0) {
            return Err(Fault::ZeroByte);
        }
        if layout.transcoded && line.contains('\u{fffd}') {
            return Err(Fault::WrongEncoding);
        }
        record.fault.clone().map_or(Ok(()), Err)?;
        match layout.format {
            Format::Text => self.cells.push(line.into()),
            Format::JsonLines | Format::Json | Format::Conllu => {
                json::members(line, &mut self.members)?;
                self.json_texts.clear();
                for &column in &layout.text_columns {
                    let name = &layout.columns[column];
                    let whole = posts::whole_text(&self.members).filter(|_| name == "text");
                    self.json_texts.push(match whole.or_else(|| self.member(name)).unwrap_or("null") {
                        value if self.json_texts.len() + layout.others >= layout.text_columns.len() => {
                            json::text_of(value)
                        }
                        value if value.starts_with('[') => return Err(Fault::NotText("a list")),
                        value if value.starts_with('{') => return Err(Fault::NotText("an object")),
                        value => json::text_of(value),
                    });
                }
                self.object = Some(line);
            }
            Format::Csv | Format::Tsv => {
                let width = layout.columns.len();
                self.cells.extend(batch.cells[record.cells.clone()].iter().map(|cell| cell.text(line)));
                if self.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                    return Err(Fault::TooManyCells(self.cells.len(), width));
                }
                self.cells.resize(width, Cow::default());
            }
            Format::Xlsx | Format::Parquet => {
                for cell in &batch.cells[record.cells.clone()] {
                    // Two cells of bytes may be valid only when joined.
                    self.cells.push(line.get(cell.span.clone()).ok_or(Fault::Encoding(cell.span.end))?.into());
                    self.kinds.push(cell.kind);
                }
            }
        }
        Ok(())
    }

    /// Keeps all of a bad record: surplus cells join the last one, and a line that is no JSON
    /// object becomes the text.
    #[cold]
    fn salvage(&mut self, layout: &Layout, batch: &Batch, record: &Record, bytes: &'a [u8]) {
        self.cells.clear();
        self.cells.resize(layout.columns.len(), Cow::default());
        let cells = &batch.cells[record.cells.clone()];
        self.kinds = cells.iter().map(|cell| cell.kind).collect();
        self.cells.iter_mut().zip(cells).for_each(|(text, cell)| *text = cell.lossy_text(bytes).into());
        if cells.len() > self.cells.len() {
            let last = self.cells.len() - 1;
            let start = cells[last].span.start;
            let quote = usize::from(bytes[..start].ends_with(b"\""));
            self.cells[last] = String::from_utf8_lossy(&bytes[start - quote..]);
        } else if cells.is_empty() {
            self.kinds.resize(layout.columns.len(), Kind::Empty);
            self.kinds[layout.text_columns[0]] = Kind::Text;
            self.cells[layout.text_columns[0]] = String::from_utf8_lossy(bytes);
        }
        if layout.format == Format::JsonLines {
            self.object = str::from_utf8(bytes).ok().filter(|line| json::members(line, &mut self.members).is_ok());
        }
    }

    /// The value, as JSON, of an object's member with this name or dotted path.
    #[inline]
    pub fn member(&self, wanted: &str) -> Option<&'a str> {
        json::member(&self.members, wanted).or_else(|| json::at_path(&self.members, wanted))
    }

    /// The text in one of the text columns.
    #[inline]
    pub fn text(&self, layout: &Layout, field: usize) -> &str {
        match layout.format {
            Format::JsonLines | Format::Json => &self.json_texts[field],
            _ => self.cell(layout, layout.text_columns[field]),
        }
    }

    /// A cell of a row that is no JSON object, as its writer meant it.
    #[inline]
    pub fn cell(&self, layout: &Layout, column: usize) -> &str {
        if layout.format.is_delimited() { unguarded(&self.cells[column]) } else { &self.cells[column] }
    }
}

#[inline]
fn utf8(bytes: &[u8]) -> Result<&str, Fault> {
    simdutf8::compat::from_utf8(bytes).map_err(|error| Fault::Encoding(error.valid_up_to() + 1))
}
