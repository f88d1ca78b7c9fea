//! Writes rows to one sheet. Text is always a string cell, so nothing in it is run.

use arrow_cast::parse::string_to_datetime;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format as Style, Workbook, Worksheet, XlsxError};

use super::MOST_COLUMNS;
use crate::{columns::quoted, contain::contained, encode::tagged_cells, kind::Kind, layout::Layout};

const MOST_ROWS: u32 = 1_048_576;
/// In UTF-16 units, as Excel counts.
const LONGEST_CELL: usize = 32_767;
const DAY_SECONDS: f64 = 86_400.0;
/// The days from Excel's day zero to 1970, and to 1 March 1900, before which its calendar is wrong.
const UNIX_EPOCH: f64 = 25_569.0;
const FIRST_SOUND_DAY: f64 = 61.0;

pub(crate) struct SheetWriter {
    book: Workbook,
    sheet: Worksheet,
    names: Vec<String>,
    /// The columns of a CSV file that hold numbers.
    is_numeric: Vec<bool>,
    row: u32,
    styles: Styles,
}

struct Styles {
    /// Without it, a long number is shown as 1.23E+12.
    whole: Style,
    date: Style,
    date_time: Style,
    time: Style,
}

impl SheetWriter {
    /// `names` are the layout's columns, and then the added ones.
    pub fn new(layout: &Layout, names: Vec<String>) -> Result<Self, String> {
        if names.len() > MOST_COLUMNS {
            return Err(format!("a sheet holds 16,384 columns, and there are {}; write CSV or Parquet", names.len()));
        }
        let is_text = |column: usize| layout.text_columns.contains(&column);
        let kind = |column: usize| layout.kinds[..layout.written().len()].get(column).copied().unwrap_or(Kind::Empty);
        let is_numeric = |column| layout.format.is_delimited() && kind(column).is_number() && !is_text(column);
        let is_numeric = (0..names.len()).map(is_numeric).collect();
        contained(|| {
            let mut book = Workbook::new();
            // A fixed date keeps the same rows the same bytes.
            book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
            book.set_zip_compression_level(2);
            let mut sheet = book.new_worksheet_with_constant_memory()?;
            sheet.set_freeze_panes(1, 0)?;
            for (column, name) in names.iter().enumerate() {
                let least = match kind(column) {
                    _ if is_text(column) => 60,
                    Kind::DateTime | Kind::LongInteger => 20,
                    _ => 12,
                };
                sheet.set_column_width(column as u16, (name.chars().count() + 4).clamp(least, 60) as f64)?;
                sheet.write_string_with_format(0, column as u16, name, &Style::new().set_bold())?;
            }
            let [whole, date, date_time, time] =
                ["0", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[hh]:mm:ss"].map(|code| Style::new().set_num_format(code));
            let styles = Styles { whole, date, date_time, time };
            Ok::<_, XlsxError>(Self { book, sheet, names, is_numeric, row: 0, styles })
        })
    }

    pub fn write(&mut self, tagged: &[u8]) -> Result<(), String> {
        contained(|| {
            for (column, (kind, text)) in (0..self.names.len()).cycle().zip(tagged_cells(tagged)) {
                self.row += u32::from(column == 0);
                if self.row >= MOST_ROWS {
                    return Err(
                        "a sheet holds 1,048,575 rows below its header, and there are more; write CSV or Parquet"
                            .to_owned(),
                    );
                }
                if text.len() > LONGEST_CELL && text.encode_utf16().count() > LONGEST_CELL {
                    return Err(format!(
                        "a sheet's cell holds 32,767 characters, and {} in row {} has more; write CSV or Parquet",
                        quoted(&self.names[column]),
                        self.row
                    ));
                }
                let kind = if self.is_numeric[column] { Kind::of_plain(text) } else { kind };
                self.write_cell(column as u16, kind, text).map_err(|error| error.to_string())?;
            }
            Ok(())
        })
    }

    fn write_cell(&mut self, column: u16, kind: Kind, text: &str) -> Result<(), XlsxError> {
        let Self { sheet, row, styles, .. } = self;
        let (number, style) = match kind {
            Kind::Bool => return sheet.write_boolean(*row, column, text == "true").map(drop),
            Kind::Integer => (text.parse().ok(), Some(&styles.whole).filter(|_| text.len() > 11)),
            Kind::Float => (text.parse().ok(), None),
            Kind::Date => (days_since_zero(text), Some(&styles.date)),
            Kind::DateTime => (days_since_zero(text), Some(&styles.date_time)),
            Kind::Time => (days_long(text), Some(&styles.time)),
            Kind::Empty | Kind::Text | Kind::LongInteger | Kind::Json => (None, None),
        };
        match (number, style) {
            (Some(number), Some(style)) => sheet.write_number_with_format(*row, column, number, style).map(drop),
            (Some(number), None) => sheet.write_number(*row, column, number).map(drop),
            (None, _) => sheet.write_string(*row, column, text).map(drop),
        }
    }

    /// The bytes of the file.
    pub fn finish(self) -> Result<Vec<u8>, String> {
        let Self { mut book, mut sheet, names, row, .. } = self;
        contained(|| {
            sheet.autofilter(0, 0, row, names.len() as u16 - 1)?;
            book.push_worksheet(sheet);
            book.save_to_buffer()
        })
    }
}

/// `None` for a date that a sheet cannot hold, which stays text.
fn days_since_zero(text: &str) -> Option<f64> {
    let moment = string_to_datetime(&"+00:00".parse::<arrow_array::timezone::Tz>().ok()?, text).ok()?;
    Some(moment.timestamp_micros() as f64 / 1e6 / DAY_SECONDS + UNIX_EPOCH).filter(|&days| days >= FIRST_SOUND_DAY)
}

fn days_long(text: &str) -> Option<f64> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?;
    Some(seconds / DAY_SECONDS)
}
