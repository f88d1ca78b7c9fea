//! Decodes a record into its text, and the cells that pass through to the output.

use std::borrow::Cow;

use crate::{
    encode::unguarded,
    error::Fault,
    format::Format,
    json::{self, Member},
    opening::Layout,
    records::{Batch, Record},
};

/// One row. Reusing it keeps its lists' memory.
#[derive(Default)]
pub(crate) struct Row<'a> {
    /// A cell for each column; empty for a JSON object.
    pub cells: Vec<Cow<'a, str>>,
    /// A JSON object as it was written, and its members.
    pub object: Option<&'a str>,
    pub members: Vec<Member<'a>>,
    json_texts: Vec<Cow<'a, str>>,
}

impl<'a> Row<'a> {
    /// Reads a record. Even after a fault, the row holds as much of it as can be written out.
    #[inline]
    pub fn decode(&mut self, layout: &Layout, batch: &'a Batch, record: &Record) -> Result<(), Fault> {
        self.cells.clear();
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
        let line = simdutf8::compat::from_utf8(bytes).map_err(|error| Fault::Encoding(error.valid_up_to() + 1))?;
        // UTF-16 with no byte-order mark is valid UTF-8, and would be scored letter by letter.
        if record.row == 1 && bytes.iter().take(4).any(|&byte| byte == 0) {
            return Err(Fault::ZeroByte);
        }
        if layout.transcoded && line.contains('\u{fffd}') {
            return Err(Fault::WrongEncoding);
        }
        record.fault.clone().map_or(Ok(()), Err)?;
        match layout.format {
            Format::Text => self.cells.push(line.into()),
            Format::JsonLines | Format::Json => {
                json::members(line, &mut self.members)?;
                self.json_texts.clear();
                for &column in &layout.text_columns {
                    self.json_texts.push(match self.member(&layout.columns[column]).unwrap_or("null") {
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
        self.cells.iter_mut().zip(cells).for_each(|(text, cell)| *text = cell.lossy_text(bytes).into());
        if cells.len() > self.cells.len() {
            let last = self.cells.len() - 1;
            let start = cells[last].span.start;
            let quote = usize::from(bytes[..start].ends_with(b"\""));
            self.cells[last] = String::from_utf8_lossy(&bytes[start - quote..]);
        } else if cells.is_empty() {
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
            Format::Text => &self.cells[0],
            Format::JsonLines | Format::Json => &self.json_texts[field],
            Format::Csv | Format::Tsv => unguarded(&self.cells[layout.text_columns[field]]),
        }
    }
}
