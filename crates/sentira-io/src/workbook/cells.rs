//! The filled cells of one sheet, as text.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt::Write,
    io::{Read, Seek},
    ops::Range,
};

use calamine::{DataRef, Dimensions, ExcelDateTime, Xlsx, XlsxError};

use crate::kind::Kind;

#[derive(Clone)]
pub(super) struct Filled {
    pub row: u32,
    pub column: u32,
    /// Its column in the sheet, whatever columns are left out.
    letter: u32,
    pub kind: Kind,
    span: Range<usize>,
}

/// In reading order.
#[derive(Default)]
pub(super) struct Cells {
    pub filled: Vec<Filled>,
    text: String,
}

impl Cells {
    /// Reads a sheet, or with `most` only that many of its cells. `None` if it is over `most_bytes`.
    pub fn read(
        book: &mut Xlsx<impl Read + Seek>,
        sheet: &str,
        most: usize,
        most_bytes: usize,
    ) -> Result<Option<Self>, XlsxError> {
        let (mut cells, mut reader) = (Self::default(), book.worksheet_cells_reader(sheet)?);
        while let Some(cell) = reader.next_cell()?.filter(|_| cells.filled.len() < most) {
            let ((row, column), start) = (cell.get_position(), cells.text.len());
            let kind = render(cell.get_value(), &mut cells.text);
            let span = start..cells.text.len();
            cells.filled.extend((!span.is_empty()).then_some(Filled { row, column, letter: column, kind, span }));
            if cells.text.len() + size_of_val(&cells.filled[..]) > most_bytes {
                return Ok(None);
            }
        }
        cells.put_in_order();
        Ok(Some(cells))
    }

    pub fn text(&self, cell: &Filled) -> &str {
        &self.text[cell.span.clone()]
    }

    /// The cells of each row that has any, from the cell with this index.
    pub fn rows(&self, from: usize) -> impl Iterator<Item = &[Filled]> {
        self.filled[from..].chunk_by(|a, b| a.row == b.row)
    }

    /// Gives a merged cell's value to each row that it spans, from the cell with this index on. A text stays in one.
    pub fn fill_down(&mut self, from: usize, merged: &[Dimensions], text_columns: &[usize]) {
        let mut last_rows: HashMap<_, _> = merged.iter().map(|area| (area.start, area.end.0)).collect();
        last_rows.retain(|start, end| *end > start.0);
        let (mut open, mut copies) = (BTreeMap::<u32, (&Filled, u32)>::new(), Vec::new());
        for row in self.rows(from) {
            open.retain(|_, &mut (_, last)| last >= row[0].row);
            copies.extend(open.values().map(|&(cell, _)| Filled { row: row[0].row, ..cell.clone() }));
            let others = row.iter().filter(|cell| !text_columns.contains(&(cell.column as usize)));
            open.extend(
                others.filter_map(|cell| Some((cell.column, (cell, *last_rows.get(&(cell.row, cell.letter))?)))),
            );
        }
        self.filled.append(&mut copies);
        self.put_in_order();
    }

    fn put_in_order(&mut self) {
        self.filled.sort_by_key(|cell| (cell.row, cell.column));
        self.filled.dedup_by_key(|cell| (cell.row, cell.column));
    }

    /// Numbers the columns that have anything in them from 0, and returns how many there are.
    pub fn close_gaps(&mut self) -> usize {
        let columns = Vec::from_iter(BTreeSet::from_iter(self.filled.iter().map(|cell| cell.column)));
        for cell in &mut self.filled {
            cell.column = columns.partition_point(|&column| column < cell.column) as u32;
        }
        columns.len()
    }
}

fn render(value: &DataRef, out: &mut String) -> Kind {
    let start = out.len();
    let mut write = |value: &dyn std::fmt::Display, kind| write!(out, "{value}").map_or(Kind::Empty, |()| kind);
    let kind = match value {
        DataRef::Empty => Kind::Empty,
        DataRef::String(text) | DataRef::DurationIso(text) => write(text, Kind::Text),
        DataRef::SharedString(text) => write(text, Kind::Text),
        DataRef::Error(error) => write(error, Kind::Text),
        DataRef::Bool(value) => write(value, Kind::Bool),
        DataRef::Int(number) => write(number, Kind::Float),
        DataRef::Float(number) if !number.is_finite() => write(number, Kind::Text),
        // Beyond this, the zeros that a double is padded with would pass for the digits of an id.
        DataRef::Float(number) if number.abs() >= 1e16 => write(&format_args!("{number:e}"), Kind::Float),
        DataRef::Float(number) => write(number, Kind::Float),
        DataRef::DateTimeIso(text) => match text.split_once('T') {
            _ if arrow_cast::parse::string_to_timestamp_nanos(text).is_err() || text.ends_with('Z') => {
                write(text, Kind::Text)
            }
            Some((date, time)) => write(&format_args!("{date} {time}"), Kind::DateTime),
            None => write(text, Kind::Date),
        },
        DataRef::DateTime(moment) => {
            let (text, kind) = moment_text(moment);
            write(&text, kind)
        }
    };
    if kind == Kind::Float { Kind::of_number(&out[start..]) } else { kind }
}

fn moment_text(moment: &ExcelDateTime) -> (String, Kind) {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    let fraction = |milli: u64| if milli == 0 { String::new() } else { format!(".{milli:03}") };
    let days = moment.as_f64();
    if !(0.0..DAYS_TO_YEAR_10000).contains(&days) {
        return (days.to_string(), if days.is_finite() { Kind::Float } else { Kind::Text });
    }
    if moment.is_duration() || days < 1.0 {
        let milli = (days * 86_400_000.0).round() as u64;
        let [hours, minutes, seconds] = [milli / 3_600_000, milli / 60_000 % 60, milli / 1000 % 60];
        return (format!("{hours:02}:{minutes:02}:{seconds:02}{}", fraction(milli % 1000)), Kind::Time);
    }
    let (year, month, day, hours, minutes, seconds, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hours, minutes, seconds, milli) {
        // Excel counts a 29 February 1900, which never was.
        _ if (year, month, day) == (1900, 2, 29) || year > 9999 => (date, Kind::Text),
        (0, 0, 0, 0) => (date, Kind::Date),
        _ => (format!("{date} {hours:02}:{minutes:02}:{seconds:02}{}", fraction(milli.into())), Kind::DateTime),
    }
}
