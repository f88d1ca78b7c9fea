//! How encoded rows become a file. Workers pack their own rows, and take turns to write them.

use arrow_array::RecordBatch;

use crate::{
    columnar::{Arrays, ParquetWriter},
    compression::Compression,
    encode::Encoder,
    error::Error,
    format::Format,
    kind::Kind,
    layout::Layout,
    output::Output,
    row::{Row, Value},
    workbook::SheetWriter,
};

/// The part of writing that can be done in parallel.
pub(crate) struct Packing {
    is_array: bool,
    compression: Option<Compression>,
    arrays: Option<Arrays>,
}

/// Rows that are ready to write.
#[derive(Default)]
pub(crate) struct Packed {
    pub bytes: Vec<u8>,
    arrays: Option<RecordBatch>,
}

impl Packed {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), arrays: None }
    }
}

impl Packing {
    /// Packs the encoded rows in `rows.bytes`. `own` are their arrays, if they came from Parquet.
    pub fn pack(&self, rows: &mut Packed, own: Option<&RecordBatch>, is_first: bool) -> Result<(), String> {
        match &self.arrays {
            _ if rows.bytes.is_empty() => {}
            Some(arrays) => rows.arrays = Some(arrays.of(own, &rows.bytes)?),
            None if self.is_array => rows.bytes = self.compressed(as_items(&rows.bytes, is_first)),
            None => rows.bytes = self.compressed(std::mem::take(&mut rows.bytes)),
        }
        Ok(())
    }

    fn compressed(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.compression.map(|compression| compression.compress(&bytes)).unwrap_or(bytes)
    }
}

/// In a JSON array, a comma comes before each line but the very first.
fn as_items(lines: &[u8], is_first: bool) -> Vec<u8> {
    let (mut items, mut start) = (Vec::with_capacity(2 * lines.len()), 0);
    for end in memchr::memchr_iter(b'\n', lines) {
        items.extend_from_slice(&b",\n"[usize::from(is_first && start == 0)..]);
        items.extend_from_slice(&lines[start..end]);
        start = end + 1;
    }
    items
}

pub(crate) struct Writer {
    output: Output,
    body: Body,
}

enum Body {
    /// Lines, and the bytes that close them.
    Stream(Vec<u8>),
    Parquet(Box<ParquetWriter>),
    Sheet(Box<SheetWriter>),
}

impl Writer {
    /// Writes whatever comes before the rows.
    pub fn start(mut output: Output, encoder: &Encoder) -> Result<(Self, Packing), Error> {
        let Encoder { layout, added, .. } = encoder;
        let arrays = (output.format == Format::Parquet).then(|| Arrays::new(layout, added));
        let packing = Packing { is_array: output.format == Format::Json, compression: output.compression, arrays };
        let body = match &packing.arrays {
            Some(arrays) => output
                .pipe()
                .and_then(|out| ParquetWriter::new(out, arrays, layout))
                .map(|writer| Body::Parquet(writer.into())),
            None if output.format == Format::Xlsx => {
                SheetWriter::new(layout, encoder.names().cloned().collect()).map(|writer| Body::Sheet(writer.into()))
            }
            None if packing.is_array => {
                output.write(&packing.compressed(b"[".into()))?;
                Ok(Body::Stream(packing.compressed(b"\n]\n".into())))
            }
            None => output.write(&packing.compressed(encoder.header())).map(|()| Ok(Body::Stream(Vec::new())))?,
        };
        Ok((Self { body: body.map_err(|problem| output.failure(problem))?, output }, packing))
    }

    pub fn write(&mut self, rows: &Packed) -> Result<(), Error> {
        let written = match (&mut self.body, &rows.arrays) {
            (Body::Stream(_), _) => return self.output.write(&rows.bytes),
            (Body::Parquet(writer), Some(arrays)) => writer.write(arrays),
            (Body::Parquet(_), None) => return Ok(()),
            (Body::Sheet(writer), _) => writer.write(&rows.bytes),
        };
        written.map_err(|problem| self.output.failure(problem))
    }

    pub fn finish(self) -> Result<(), Error> {
        let rest = match self.body {
            Body::Stream(end) => Ok(end),
            Body::Parquet(writer) => writer.finish().map(|()| Vec::new()),
            Body::Sheet(writer) => writer.finish(),
        };
        let rest = rest.map_err(|problem| self.output.failure(problem))?;
        self.output.end_with(&rest)
    }
}

/// Writes a table that the program makes, some rows at a time.
pub struct TableWriter {
    layout: Layout,
    format: Format,
    writer: Writer,
    packing: Packing,
    is_first: bool,
    guarded: u64,
}

impl TableWriter {
    /// Every column holds text, and the column `text` the texts.
    pub fn new(output: Output, columns: Vec<String>, text: usize) -> Result<Self, Error> {
        Self::of_layout(output, Layout { text_columns: vec![text], ..Layout::new("the rows", Format::Xlsx, columns) })
    }

    fn of_layout(output: Output, layout: Layout) -> Result<Self, Error> {
        let format = output.format;
        let encoder = Encoder::new(&layout, &[], format, true).map_err(|problem| output.failure(problem))?;
        let (writer, packing) = Writer::start(output, &encoder)?;
        Ok(Self { layout, format, writer, packing, is_first: true, guarded: 0 })
    }

    /// Writes rows, each with a cell for every column.
    pub fn write<'a, R: IntoIterator<Item = Value<'a>>>(
        &mut self,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<(), Error> {
        let failure = |problem| self.writer.output.failure(problem);
        let encoder = Encoder::new(&self.layout, &[], self.format, true).map_err(failure)?;
        let (mut packed, mut row) = (Packed::default(), Row::default());
        for cells in rows {
            row.fill(cells);
            self.guarded += encoder.write_row(&mut packed.bytes, &row, 0, |_| Ok(())).map_err(failure)?;
        }
        let is_first = !packed.bytes.is_empty() && std::mem::take(&mut self.is_first);
        self.packing.pack(&mut packed, None, is_first).map_err(failure)?;
        self.writer.write(&packed)
    }

    /// Gives the file its name, and returns how many cells were guarded.
    pub fn finish(self) -> Result<u64, Error> {
        self.writer.finish().map(|()| self.guarded)
    }
}

/// Writes a table whose column `text` holds its texts. Returns how many cells were guarded.
pub fn save_table(output: Output, columns: Vec<String>, text: usize, rows: &[Vec<Value>]) -> Result<u64, Error> {
    let kinds =
        (0..columns.len()).map(|column| rows.iter().map(|row| row[column].cell().1).fold(Kind::Empty, Kind::join));
    let layout =
        Layout { kinds: kinds.collect(), text_columns: vec![text], ..Layout::new("the rows", Format::Xlsx, columns) };
    let mut writer = TableWriter::of_layout(output, layout)?;
    writer.write(rows.iter().map(|row| row.iter().copied()))?;
    writer.finish()
}
