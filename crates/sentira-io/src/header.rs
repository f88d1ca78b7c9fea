//! Finds the separator and the header of a CSV or TSV file from its first lines.

use crate::{
    columns::{is_text_name, same_name},
    delimited::Dialect,
};

const SEPARATORS: [u8; 4] = *b",\t;|";
const SAMPLE_ROWS: usize = 200;
const MOST_TITLE_ROWS: usize = 20;

/// The first records, as one dialect reads them.
pub(crate) struct Sample {
    pub dialect: Dialect,
    pub rows: Vec<SampleRow>,
    /// The index of the header, or of the first row of data if there is none.
    pub header: usize,
}

pub(crate) struct SampleRow {
    pub cells: Vec<String>,
    /// How many bytes and lines there are to the end of this row.
    pub end: (usize, u64),
}

impl SampleRow {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

impl Sample {
    fn read(bytes: &[u8], at_end: bool, dialect: Dialect) -> Self {
        let (mut rows, mut spans, mut end) = (Vec::<SampleRow>::new(), Vec::new(), (0, 0));
        while end.0 < bytes.len() && rows.len() < SAMPLE_ROWS {
            let rest = &bytes[end.0..];
            let Some(extent) = dialect.record(rest, at_end, &mut spans) else { break };
            end = (end.0 + extent.next, end.1 + extent.lines);
            rows.push(SampleRow { cells: spans.drain(..).map(|cell| cell.lossy_text(rest)).collect(), end });
        }
        let header = rows.iter().position(|row| row.filled() > 0).unwrap_or(0);
        Self { dialect, rows, header }
    }

    /// Whether everything above this row is a title or a note, with fewer cells than it has.
    fn could_be_header(&self, index: usize) -> bool {
        let filled = self.rows[index].filled();
        filled > 0
            && self.rows[..index]
                .iter()
                .all(|row| row.filled() < filled || row.filled() <= 2 && row.cells[0].ends_with(':'))
    }
}

/// The file as each separator reads it, the usual one first; then as a single column.
fn readings(bytes: &[u8], at_end: bool, usual: Dialect) -> impl Iterator<Item = Sample> {
    let others = SEPARATORS.into_iter().filter(move |&separator| separator != usual.separator);
    let dialects = others.map(move |separator| Dialect { separator, lenient: separator == b'\t', ..usual });
    let single = Dialect { separator: usual.line_end, ..usual };
    [usual].into_iter().chain(dialects).chain([single]).map(move |dialect| Sample::read(bytes, at_end, dialect))
}

/// The reading with a header that names the text column. It needs no more than the header's line.
pub(crate) fn by_name(bytes: &[u8], at_end: bool, usual: Dialect, wanted: Option<&str>) -> Option<Sample> {
    let names_text = |cell: &String| wanted.map_or_else(|| is_text_name(cell), |wanted| same_name(cell, wanted));
    let named = readings(bytes, at_end, usual).filter_map(|sample| {
        let is_single = sample.dialect.separator == usual.line_end;
        let is_header = |&index: &usize| {
            let row = &sample.rows[index];
            (is_single || row.cells.len() > 1) && row.cells.iter().any(names_text) && sample.could_be_header(index)
        };
        // A lone "Reviews" may be the title above the real header.
        let headers = (0..sample.rows.len().min(MOST_TITLE_ROWS)).filter(is_header);
        let header = headers.min_by_key(|&index| sample.rows[index].filled() == 1)?;
        Some(Sample { header, ..sample })
    });
    named.min_by_key(|sample| (sample.rows[sample.header].filled() == 1, sample.header))
}

/// The reading in which most rows have the same number of cells.
pub(crate) fn by_shape(bytes: &[u8], at_end: bool, usual: Dialect) -> Option<Sample> {
    let shaped = readings(bytes, at_end, usual).filter_map(|sample| {
        let widths: Vec<_> = sample.rows.iter().filter(|row| row.filled() > 0).map(|row| row.cells.len()).collect();
        let count = |width| widths.iter().filter(|&&other| other == width).count();
        let width = widths.iter().copied().max_by_key(|&width| (count(width), width))?;
        if sample.dialect.separator == usual.line_end {
            return Some((0, sample));
        }
        let full =
            |&index: &usize| sample.rows[index].cells.len() >= width && 2 * sample.rows[index].filled() >= width.max(3);
        // The header of a table with a nameless index column has an empty first cell.
        let is_header = |index: &usize| {
            (full(index) || width == 2 && sample.rows[*index].cells[0].is_empty()) && sample.could_be_header(*index)
        };
        let header = (0..sample.rows.len().min(MOST_TITLE_ROWS)).find(is_header)?;
        (width > 1 && 2 * count(width) > widths.len()).then(|| (count(width), Sample { header, ..sample }))
    });
    shaped.min_by_key(|&(agreeing, _)| usize::MAX - agreeing).map(|(_, sample)| sample)
}
