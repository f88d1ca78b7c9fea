//! Finds the cells of one CSV or TSV record.
//!
//! CSV libraries take a stray quote, which tweets are full of, to open a cell that runs on through
//! later rows, and so lose those rows in silence. Here a cell is quoted only if its closing quote
//! ends it; any other quote is text or, where that cannot be, a fault of that one line.

use memchr::{memchr, memchr2};

use crate::{batch::Cell, kind::Kind};

/// How a table separates things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dialect {
    /// For a table of one column, the same as `line_end`.
    pub separator: u8,
    /// A line feed, or a carriage return in an old Mac file.
    pub line_end: u8,
    /// Whether a quote that is never closed is text, as in TSV, rather than a fault.
    pub lenient: bool,
}

pub(crate) struct Extent {
    /// Without the line ending.
    pub len: usize,
    /// Where the next record starts.
    pub next: usize,
    pub lines: u64,
    pub open_quote: bool,
}

enum Quoted {
    /// The closing quote's place, and whether there are doubled ones before it.
    Yes(usize, bool),
    /// The first lone quote, if there is one, does not end the cell.
    No(Option<usize>),
}

impl Dialect {
    pub fn is_single_column(&self) -> bool {
        self.separator == self.line_end
    }

    /// The line that starts `bytes`; `None` if more bytes are needed to tell.
    #[inline]
    pub fn line(&self, bytes: &[u8], at_end: bool) -> Option<Extent> {
        let end = memchr(self.line_end, bytes).or(at_end.then_some(bytes.len()))?;
        Some(extent(bytes, end, 1, false))
    }

    /// Appends the cells of the record that starts `bytes`; `None` if more bytes are needed to tell.
    pub fn record(&self, bytes: &[u8], at_end: bool, cells: &mut Vec<Cell>) -> Option<Extent> {
        let (mut start, mut lines, mut open_quote) = (0, 1, false);
        loop {
            let mut inside = None;
            // People type a space after the comma.
            let opening = start + usize::from(bytes.get(start) == Some(&b' ') && !self.lenient);
            if bytes.get(opening) == Some(&b'"') {
                match self.quoted(bytes, opening, at_end)? {
                    Quoted::Yes(close, has_doubled_quotes) => {
                        lines += memchr::memchr_iter(self.line_end, &bytes[start..close]).count() as u64;
                        inside = Some(Cell { span: opening + 1..close, has_doubled_quotes, kind: Kind::Text });
                    }
                    Quoted::No(lone) => {
                        let on_this_line =
                            lone.is_some_and(|lone| memchr(self.line_end, &bytes[start..lone]).is_none());
                        open_quote |= !self.lenient && !on_this_line && opening == start;
                    }
                }
            }
            let from = inside.as_ref().map_or(start, |cell| cell.span.end);
            let end = memchr2(self.separator, self.line_end, &bytes[from..])
                .map(|end| from + end)
                .or(at_end.then_some(bytes.len()))?;
            if bytes.get(end).is_none_or(|&byte| byte == self.line_end) {
                let extent = extent(bytes, end, lines, open_quote);
                cells.push(inside.unwrap_or(Cell::new(start.min(extent.len)..extent.len, Kind::Text)));
                return Some(extent);
            }
            cells.push(inside.unwrap_or(Cell::new(start..end, Kind::Text)));
            start = end + 1;
        }
    }

    /// Whether the line with this quote and the next one have as many tabs, as two rows would and
    /// the lines of one cell hardly ever do.
    fn next_line_is_a_row(&self, bytes: &[u8], quote: usize, at_end: bool) -> Option<bool> {
        let start = memchr::memrchr(self.line_end, &bytes[..quote]).map_or(0, |end| end + 1);
        let lines = bytes[start..].split_inclusive(|&byte| byte == self.line_end);
        let whole = lines.filter(|line| (at_end || line.ends_with(&[self.line_end])) && !line.trim_ascii().is_empty());
        let mut tabs = whole.map(|line| memchr::memchr_iter(b'\t', line).count());
        match (tabs.next(), tabs.next()) {
            (Some(own), Some(next)) => Some(own == next && (own > 0 || self.is_single_column())),
            _ => at_end.then_some(true),
        }
    }

    fn quoted(&self, bytes: &[u8], opening: usize, at_end: bool) -> Option<Quoted> {
        let (mut from, mut doubled, mut spans_lines) = (opening + 1, false, false);
        loop {
            let close = memchr(b'"', &bytes[from..]).map(|close| from + close);
            let line_ends = || memchr(self.line_end, &bytes[from..close.unwrap_or(bytes.len())]).is_some();
            if self.lenient && !spans_lines && line_ends() {
                spans_lines = true;
                if self.next_line_is_a_row(bytes, opening, at_end)? {
                    return Some(Quoted::No(close));
                }
            }
            let Some(close) = close else { return at_end.then_some(Quoted::No(None)) };
            if bytes.get(close + 1) == Some(&b'"') {
                (from, doubled) = (close + 2, true);
                continue;
            }
            let after = bytes[close + 1..].iter().find(|&&byte| byte == self.line_end || !matches!(byte, b' ' | b'\r'));
            return match after {
                Some(&byte) if byte != self.separator && byte != self.line_end => Some(Quoted::No(Some(close))),
                None if !at_end => None,
                _ => Some(Quoted::Yes(close, doubled)),
            };
        }
    }
}

#[inline]
fn extent(bytes: &[u8], end: usize, lines: u64, open_quote: bool) -> Extent {
    let returns = bytes[..end].iter().rev().take_while(|&&byte| byte == b'\r').count();
    Extent { len: end - returns, next: bytes.len().min(end + 1), lines, open_quote }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::escape::write_cell;

    const CSV: Dialect = Dialect { separator: b',', line_end: b'\n', lenient: false };
    const TSV: Dialect = Dialect { separator: b'\t', line_end: b'\n', lenient: true };

    fn first_record(dialect: Dialect, text: &str) -> (Vec<String>, bool) {
        let mut cells = Vec::new();
        let extent = dialect.record(text.as_bytes(), true, &mut cells).unwrap();
        (cells.iter().map(|cell| cell.text(text).into_owned()).collect(), extent.open_quote)
    }

    #[test]
    fn stray_quotes_never_swallow_the_next_row() {
        assert_eq!(
            first_record(TSV, "\"so good\tpos\nsix feet\"\tneg\n"),
            (vec!["\"so good".into(), "pos".into()], false)
        );
        assert_eq!(first_record(CSV, "\"Wow\" she said,1\n"), (vec!["\"Wow\" she said".into(), "1".into()], false));
        assert_eq!(
            first_record(CSV, "1,\"never closed\n2,\"fine\"\n"),
            (vec!["1".into(), "\"never closed".into()], true)
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn written_cells_come_back_wherever_the_bytes_are_cut(cells in prop::collection::vec("[a \",\n\r\té]{0,6}", 1..4)) {
            let mut bytes = Vec::new();
            for cell in &cells {
                write_cell(&mut bytes, cell, b',');
                bytes.push(b',');
            }
            *bytes.last_mut().unwrap() = b'\n';
            for cut in 0..bytes.len() {
                prop_assert!(CSV.record(&bytes[..cut], false, &mut Vec::new()).is_none());
            }
            prop_assert_eq!(first_record(CSV, str::from_utf8(&bytes).unwrap()), (cells, false));
        }
    }
}
