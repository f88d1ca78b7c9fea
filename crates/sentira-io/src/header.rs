//! Finds the separator and the header of a CSV or TSV file, or the header of a sheet, from its first rows.

use std::cmp::Reverse;

use crate::{columns::is_number, delimited::Dialect};

const SEPARATORS: [u8; 4] = *b",\t;|";
pub(crate) const SAMPLE_ROWS: usize = 200;
const MOST_TITLE_ROWS: usize = 20;

/// The first records, as one dialect reads them.
pub(crate) struct Sample {
    pub dialect: Dialect,
    pub rows: Vec<SampleRow>,
    /// The index of the first row with anything in it.
    first: usize,
}

pub(crate) struct SampleRow {
    pub cells: Vec<String>,
    /// How many bytes and lines there are to the end of this row.
    pub end: (usize, u64),
    /// Whether it has a zero byte, or is not UTF-8.
    pub is_garbled: bool,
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
            let is_garbled = rest[..extent.len].contains(&0) || str::from_utf8(&rest[..extent.len]).is_err();
            rows.push(SampleRow {
                cells: spans.drain(..).map(|cell| cell.lossy_text(rest)).collect(),
                end,
                is_garbled,
            });
        }
        let first = rows.iter().position(|row| row.filled() > 0).unwrap_or(0);
        Self { dialect, rows, first }
    }

    /// Whether the first row with anything in it is a full row of the table below it, and so no title.
    fn starts_with_table(&self) -> bool {
        let mut rows = self.rows.iter().filter(|row| row.filled() > 0);
        let Some(first) = rows.next() else { return false };
        // A nameless first column is an index.
        let is_full = first.cells.len() > 1 && first.cells[1..].iter().all(|cell| !cell.trim().is_empty());
        is_full && 2 * rows.clone().filter(|row| row.cells.len() == first.cells.len()).count() > rows.count()
    }

    /// Whether most of the rows below this one, if there are any, have as many cells as it.
    fn heads_rows(&self, index: usize) -> bool {
        let below = self.rows[index + 1..].iter().filter(|row| row.filled() > 0);
        2 * below.clone().filter(|row| row.cells.len() == self.rows[index].cells.len()).count() >= below.count()
    }

    /// Whether this row has no number, and everything above it is a title or a note with fewer cells.
    fn could_be_header(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let is_title = |above: &SampleRow| above.filled() < row.filled();
        index == self.first || !row.cells.iter().any(|cell| is_number(cell)) && self.rows[..index].iter().all(is_title)
    }

    /// The rows that could be the header.
    fn header_candidates(&self, has_titles: bool) -> impl Iterator<Item = usize> {
        let end = if has_titles { self.first + MOST_TITLE_ROWS } else { self.first + 1 };
        (self.first..end.min(self.rows.len())).filter(|&index| self.could_be_header(index))
    }
}

/// The first lines as each separator reads them.
pub(crate) struct Readings {
    samples: Vec<Sample>,
    may_have_titles: bool,
}

impl Readings {
    /// Tries the usual separator first, then the others, then a single column.
    pub fn new(bytes: &[u8], at_end: bool, usual: Dialect) -> Self {
        let others = SEPARATORS.into_iter().filter(|&separator| separator != usual.separator);
        let others = others.map(|separator| Dialect { separator, lenient: separator == b'\t', ..usual });
        let dialects = [usual].into_iter().chain(others).chain([Dialect { separator: usual.line_end, ..usual }]);
        let samples: Vec<_> = dialects.map(|dialect| Sample::read(bytes, at_end, dialect)).collect();
        Self { may_have_titles: !samples.iter().any(Sample::starts_with_table), samples }
    }

    /// A sheet's rows, each of the same width, have only one reading.
    pub fn of_sheet(rows: Vec<SampleRow>) -> Self {
        let separator = if rows.first().is_some_and(|row| row.cells.len() > 1) { b',' } else { b'\n' };
        let sample = Sample { dialect: Dialect { separator, line_end: b'\n', lenient: false }, rows, first: 0 };
        Self { may_have_titles: !sample.starts_with_table(), samples: vec![sample] }
    }

    /// The reading with a header that names a wanted column. It needs no more than the header's line.
    pub fn by_name(&self, is_name: impl Fn(&str) -> bool) -> Option<(&Sample, usize)> {
        let named = self.samples.iter().flat_map(|sample| {
            let is_header = |&index: &usize| {
                let cells = &sample.rows[index].cells;
                (sample.dialect.is_single_column() || cells.len() > 1) && cells.iter().any(|cell| is_name(cell))
            };
            let headers = sample.header_candidates(self.may_have_titles).filter(is_header);
            headers.map(|header| (sample, header)).collect::<Vec<_>>()
        });
        // "Reviews" or "Reviews, March" may be the title above the real header, or a heading over some of its columns.
        named.min_by_key(|&(sample, header)| {
            let filled = sample.rows[header].filled();
            (filled == 1, !sample.heads_rows(header), Reverse(filled), header)
        })
    }

    /// The reading in which most rows have the same number of cells.
    pub fn by_shape(&self) -> Option<(&Sample, usize)> {
        let shaped = self.samples.iter().filter_map(|sample| {
            let widths: Vec<_> = sample.rows.iter().filter(|row| row.filled() > 0).map(|row| row.cells.len()).collect();
            let count = |width| widths.iter().filter(|&&other| other == width).count();
            let width = widths.iter().copied().max_by_key(|&width| (count(width), width))?;
            if sample.dialect.is_single_column() {
                return Some((0, (sample, sample.first)));
            }
            let is_full = |&index: &usize| {
                let row = &sample.rows[index];
                sample.starts_with_table() || row.cells.len() >= width && 2 * row.filled() >= width.max(3)
            };
            let header = sample.header_candidates(self.may_have_titles).find(is_full)?;
            (width > 1 && 2 * count(width) > widths.len()).then(|| (count(width), (sample, header)))
        });
        shaped.min_by_key(|&(agreeing, _)| Reverse(agreeing)).map(|(_, reading)| reading)
    }
}
