//! Writes a row, with its added fields, as CSV, TSV, JSON or tagged cells.

use crate::{
    added::Added,
    columns::{distinct, quoted},
    escape::{is_formula, write_cell, write_json_string, write_number},
    format::Format,
    json,
    kind::Kind,
    layout::Layout,
    row::Row,
};

/// Starts each tagged cell. It is in no UTF-8 text.
const CELL_MARK: u8 = 0xff;

/// How values are written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Json,
    Delimited {
        separator: u8,
        guards: bool,
    },
    /// For formats with types: each cell is a mark, its kind and its text.
    Tagged,
    /// Nothing but the lines that the annotator gives.
    Lines,
}

impl Style {
    /// What comes before the value of a column.
    pub fn lead(self, index: usize, name: &str) -> Vec<u8> {
        match self {
            Self::Delimited { separator, .. } => vec![separator; index.min(1)],
            Self::Tagged => vec![CELL_MARK],
            Self::Lines => Vec::new(),
            Self::Json => {
                let mut lead = vec![if index == 0 { b'{' } else { b',' }];
                write_json_string(&mut lead, name);
                lead.push(b':');
                lead
            }
        }
    }

    /// Says whether the cell had to be guarded.
    #[inline]
    fn write(self, out: &mut Vec<u8>, kind: Kind, text: &str) -> bool {
        match self {
            Self::Json if kind == Kind::Empty => out.extend_from_slice(b"null"),
            Self::Json if kind.is_json() => out.extend_from_slice(text.as_bytes()),
            Self::Json => write_json_string(out, text),
            Self::Lines => {}
            Self::Delimited { separator, guards: true } if is_formula(text) => {
                write_cell(out, &format!("'{text}"), separator);
                return true;
            }
            Self::Delimited { separator, .. } => write_cell(out, text, separator),
            Self::Tagged => {
                out.push(kind as u8);
                out.extend_from_slice(text.as_bytes());
            }
        }
        false
    }
}

/// Reads back the cells of rows that were written for a format with types.
pub(crate) fn tagged_cells(bytes: &[u8]) -> impl Iterator<Item = (Kind, &str)> {
    let ends = memchr::memchr_iter(CELL_MARK, bytes).skip(1).chain((!bytes.is_empty()).then_some(bytes.len()));
    ends.scan(0, |start, end| {
        let cell = &bytes[std::mem::replace(start, end) + 1..end];
        Some((
            Kind::ALL[usize::from(cell[0])],
            simdutf8::basic::from_utf8(&cell[1..]).expect("it was written from text"),
        ))
    })
}

/// Writes rows of one layout in one format.
pub(crate) struct Encoder<'a> {
    pub layout: &'a Layout,
    pub added: &'a [Added],
    style: Style,
    /// What comes before the value of each of the input's columns that is written as a cell.
    leads: Vec<Vec<u8>>,
    added_leads: Vec<Vec<u8>>,
}

impl<'a> Encoder<'a> {
    pub fn new(layout: &'a Layout, added: &'a [Added], format: Format, guards: bool) -> Result<Self, String> {
        layout.written().iter().try_for_each(|name| check_is_free(name, added))?;
        let style = match format {
            Format::JsonLines | Format::Json => Style::Json,
            Format::Csv => Style::Delimited { separator: b',', guards },
            Format::Tsv | Format::Text => Style::Delimited { separator: b'\t', guards },
            Format::Xlsx | Format::Parquet => Style::Tagged,
            Format::Conllu => Style::Lines,
        };
        let lead = |(index, name): (usize, &String)| style.lead(index, name);
        let mut encoder = Self { layout, added, style, leads: Vec::new(), added_leads: Vec::new() };
        encoder.leads = distinct(encoder.names()).iter().enumerate().map(lead).collect();
        encoder.added_leads = encoder.leads.split_off(layout.written().len());
        if (layout.format, format) == (Format::Parquet, Format::Parquet) || style == Style::Lines {
            encoder.leads.clear();
        }
        Ok(encoder)
    }

    /// The output's columns.
    pub fn names(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        self.layout.written().iter().chain(self.added.iter().map(|added| &added.name))
    }

    /// How many of the input's columns it writes. From Parquet to Parquet they pass by it, as arrays.
    pub fn own_columns(&self) -> usize {
        self.leads.len()
    }

    pub fn header(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if let Style::Delimited { .. } = self.style {
            for (lead, name) in self.leads.iter().chain(&self.added_leads).zip(self.names()) {
                out.extend_from_slice(lead);
                self.style.write(&mut out, Kind::Text, name);
            }
            out.push(b'\n');
        }
        out
    }

    /// Writes the row and whatever `add` gives its fields, and returns how many cells were guarded.
    #[inline]
    pub fn write_row(
        &self,
        out: &mut Vec<u8>,
        row: &Row,
        number: u64,
        add: impl FnOnce(&mut Fields) -> Result<(), String>,
    ) -> Result<u64, String> {
        let (layout, start, mut guarded, mut after_brace) = (self.layout, out.len(), 0, false);
        let mut write = |out: &mut Vec<u8>, lead: &[u8], kind: Kind, text: &str| {
            out.extend_from_slice(lead);
            guarded += u64::from(self.style.write(out, kind, text));
        };
        match (row.object, self.style) {
            (_, Style::Lines) => {}
            // A line that is no object has no other fields.
            (None, Style::Json) if layout.format == Format::JsonLines => {
                let text = layout.text_columns[0];
                out.push(b'{');
                write(out, &self.leads[text][1..], Kind::Text, &row.cells[text]);
            }
            (None, style) => {
                for (column, lead) in self.leads.iter().enumerate() {
                    // From CSV to CSV a cell keeps any guard that it has.
                    let is_delimited = matches!(style, Style::Delimited { .. });
                    let text = if is_delimited { &row.cells[column] } else { row.cell(layout, column) };
                    write(out, lead, row.kinds.get(column).copied().unwrap_or_default(), text);
                }
            }
            (Some(object), Style::Json) => {
                row.members.iter().try_for_each(|(name, _)| check_is_free(name, self.added))?;
                let object = object.trim_ascii();
                out.extend_from_slice(object[..object.len() - 1].trim_ascii_end().as_bytes());
                after_brace = row.members.is_empty();
            }
            (Some(_), _) => {
                if let Some((name, _)) =
                    row.members.iter().find(|(name, _)| !layout.columns.iter().any(|own| own == name))
                {
                    return Err(format!(
                        "the field {} is in none of the first rows, so it has no column; read the input from a file, or write JSON Lines",
                        quoted(name)
                    ));
                }
                for (lead, column) in self.leads.iter().zip(&layout.columns) {
                    let exact = row.members.iter().rfind(|(name, _)| name == column).map(|&(_, value)| value);
                    let value = exact.or_else(|| json::at_path(&row.members, column)).unwrap_or("null");
                    write(out, lead, Kind::of_json(value), &json::text_of(value));
                }
            }
        }
        add(&mut Fields { after_brace, number, ..Fields::new(out, &self.added_leads, self.style, &mut guarded) })
            .inspect_err(|_| out.truncate(start))?;
        out.extend_from_slice(match self.style {
            Style::Json => b"}\n",
            Style::Delimited { .. } => b"\n",
            Style::Tagged | Style::Lines => b"",
        });
        Ok(guarded)
    }
}

#[inline]
fn check_is_free(name: &str, added: &[Added]) -> Result<(), String> {
    if added.iter().any(|added| added.name == name) {
        return Err(format!(
            "it already has a column {}; give the new columns another name with --prefix",
            quoted(name)
        ));
    }
    Ok(())
}

/// Takes the values of a row's added fields, one call for each, in order.
pub struct Fields<'a> {
    out: &'a mut Vec<u8>,
    leads: std::slice::Iter<'a, Vec<u8>>,
    style: Style,
    after_brace: bool,
    guarded: &'a mut u64,
    number: u64,
}

impl<'a> Fields<'a> {
    #[inline]
    pub(crate) fn new(out: &'a mut Vec<u8>, leads: &'a [Vec<u8>], style: Style, guarded: &'a mut u64) -> Self {
        Self { out, leads: leads.iter(), style, after_brace: false, guarded, number: 0 }
    }

    #[inline]
    fn lead(&mut self) {
        let lead = self.leads.next().expect("a value for a field that was not named");
        self.out.extend_from_slice(&lead[usize::from(std::mem::take(&mut self.after_brace))..]);
    }

    /// Starts a value that is written the same in every style.
    #[inline]
    fn start(&mut self, kind: Kind) {
        self.lead();
        self.out.extend((self.style == Style::Tagged).then_some(kind as u8));
    }

    /// For CoNLL-U and plain text: the row's number in the whole table, and where to write its lines.
    pub fn lines(&mut self) -> (u64, &mut Vec<u8>) {
        (self.number, self.out)
    }

    /// No value: an empty cell, or null.
    #[inline]
    pub fn empty(&mut self) {
        self.lead();
        self.style.write(self.out, Kind::Empty, "");
    }

    /// A name of the program's own, with nothing in it to escape.
    #[inline]
    pub fn name(&mut self, name: Option<&str>) {
        let Some(name) = name else { return self.empty() };
        self.start(Kind::Text);
        let quote = (self.style == Style::Json).then_some(b'"');
        self.out.extend(quote);
        self.out.extend_from_slice(name.as_bytes());
        self.out.extend(quote);
    }

    /// Any text.
    #[inline]
    pub fn text(&mut self, text: Option<&str>) {
        let Some(text) = text else { return self.empty() };
        self.lead();
        *self.guarded += u64::from(self.style.write(self.out, Kind::Text, text));
    }

    /// A number, with four decimals.
    #[inline]
    pub fn number(&mut self, number: Option<f64>) {
        let Some(number) = number else { return self.empty() };
        self.start(Kind::Float);
        write_number(self.out, number);
    }

    /// True or false.
    pub fn boolean(&mut self, value: Option<bool>) {
        let Some(value) = value else { return self.empty() };
        self.start(Kind::Bool);
        self.out.extend_from_slice(if value { b"true" } else { b"false" });
    }

    /// A JSON list or object, which `write` appends; in CSV, TSV and xlsx it is the text of a cell.
    pub fn list(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.start(Kind::Json);
        let start = self.out.len();
        write(self.out);
        if let Style::Delimited { separator, .. } = self.style {
            let list = self.out.split_off(start);
            write_cell(self.out, &String::from_utf8_lossy(&list), separator);
        }
    }
}
