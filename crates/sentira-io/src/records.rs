//! Cuts a stream into batches of whole records. This is the one step that cannot run in parallel,
//! so it finds boundaries and leaves all decoding to the workers.

use memchr::memchr;

use crate::{
    batch::{Batch, Cell, MAX_ROW_BYTES, Reader, Record},
    delimited::Dialect,
    error::{Error, Fault},
    format::Format,
    source::Source,
};

pub(crate) struct Records {
    source: Source,
    format: Format,
    dialect: Dialect,
    /// Bytes that were read but are in no batch yet.
    pending: Vec<u8>,
    /// Whether the stream is inside a row that was too long, and is being passed over.
    skipping: bool,
    rows: u64,
    lines: u64,
}

impl Records {
    /// Starts with the `pending` bytes, which follow that many `lines`.
    pub fn new(source: Source, format: Format, dialect: Dialect, pending: Vec<u8>, lines: u64) -> Self {
        Self { source, format, dialect, pending, skipping: false, rows: 0, lines }
    }

    /// Adds every whole record in the batch's bytes, and returns how many bytes they took.
    fn split(&mut self, batch: &mut Batch) -> usize {
        let mut start = 0;
        if self.skipping {
            let end = memchr(self.dialect.line_end, &batch.bytes);
            (start, self.skipping) = (end.map_or(batch.bytes.len(), |end| end + 1), end.is_none());
        }
        while start < batch.bytes.len() {
            let (rest, first_cell) = (&batch.bytes[start..], batch.cells.len());
            let at_end = self.source.ended || rest.len() > MAX_ROW_BYTES + 2;
            let extent = match self.format.is_delimited() {
                true => self.dialect.record(rest, at_end, &mut batch.cells),
                false => self.dialect.line(rest, at_end),
            };
            let cut_short = |len| !self.source.ended && len == rest.len() && rest[len - 1] != self.dialect.line_end;
            let Some(extent) = extent else {
                batch.cells.truncate(first_cell);
                break;
            };
            let (line, mut span) = (self.lines + 1, start..start + extent.len);
            let mut fault = extent.open_quote.then_some(Fault::OpenQuote);
            if extent.len > MAX_ROW_BYTES {
                self.skipping = cut_short(extent.next);
                batch.cells.truncate(first_cell);
                (span, fault) = (start..start, Some(Fault::TooLong));
            }
            if fault.is_none() && self.is_blank(&rest[..extent.len], &batch.cells[first_cell..]) {
                batch.blank_rows += 1;
                batch.cells.truncate(first_cell);
            } else {
                self.rows += 1;
                batch.records.push(Record { row: self.rows, line, span, cells: first_cell..batch.cells.len(), fault });
            }
            self.lines += extent.lines;
            start += extent.next;
        }
        start
    }

    /// In a table of one column, a blank line is a row with an empty text.
    fn is_blank(&self, record: &[u8], cells: &[Cell]) -> bool {
        match self.format {
            Format::Text => false,
            Format::JsonLines | Format::Json => record.trim_ascii().is_empty(),
            _ if self.dialect.is_single_column() => false,
            _ => cells.iter().all(|cell| record[cell.span.clone()].trim_ascii().is_empty()),
        }
    }
}

impl Reader for Records {
    fn next_batch(&mut self, batch: &mut Batch) -> Result<(), Error> {
        batch.bytes.append(&mut self.pending);
        let (mut searched, mut retry_at) = (0, 0);
        loop {
            let len = batch.bytes.len();
            let has_line_end = memchr(self.dialect.line_end, &batch.bytes[searched..]).is_some();
            if has_line_end && len >= retry_at || self.source.ended || len > MAX_ROW_BYTES || self.skipping {
                let used = self.split(batch);
                if !batch.records.is_empty() || self.source.ended {
                    self.pending.extend_from_slice(&batch.bytes[used..]);
                    return Ok(());
                }
                batch.bytes.drain(..used);
                // A huge cell of many lines is searched again only when it has doubled.
                retry_at = if batch.bytes.len() > 1 << 20 { 2 * len } else { 0 };
            }
            searched = batch.bytes.len();
            self.source.read_more(&mut batch.bytes)?;
        }
    }

    fn share_read(&self) -> Option<f64> {
        self.source.share_read()
    }
}
