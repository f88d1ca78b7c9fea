//! Chooses a workbook's sheet, and gives its rows.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek},
};

use calamine::{Reader as _, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{MOST_COLUMNS, cells::Cells};
use crate::{
    batch::{BATCH_BYTES, Batch, Cell, Reader, Record},
    columns::{listed, named, names_column, quoted},
    contain::contained,
    error::Error,
    format::Format,
    head::Head,
    header::{Readings, SAMPLE_ROWS, SampleRow},
    kind::Kind,
    layout::Layout,
    options::ReadOptions,
};

/// This many cells of a sheet are enough to see its header.
const GLANCE_CELLS: usize = 2000;
/// Empty cells take no room in the file, but each must be written out.
const MOST_CELLS: usize = 500_000_000;

const MOST_BYTES: usize = 2 << 30;

/// Reads the whole sheet, so that each column's kind is known.
pub(crate) fn open(name: &str, file: File, options: &ReadOptions) -> Result<(Head, Box<dyn Reader>), String> {
    if let Some(most) = options.most_bytes {
        options.check_size(contained(|| unpacked_size(&file, most)).map_err(unreadable)?)?;
    }
    let mut book = contained(|| Xlsx::new(BufReader::new(file))).map_err(unreadable)?;
    let (sheet, others) = choose_sheet(&mut book, options)?;
    let in_sheet = |problem| format!("in the sheet {}, {problem}", quoted(&sheet));
    let mut cells = read(&mut book, &sheet, usize::MAX, options)?;
    let mut head = read_head(name, &mut cells, options).map_err(in_sheet)?;
    // A title or a note may stand above the table in a column of its own.
    let is_used = |column: usize| !head.layout.columns[column].is_empty() || head.layout.kinds[column] != Kind::Empty;
    if !(0..head.layout.columns.len()).all(is_used) {
        cells.filled.retain(|cell| is_used(cell.column as usize));
        head = Head { title_rows: head.title_rows, ..read_head(name, &mut cells, options).map_err(in_sheet)? };
    }
    if cells.filled.len() - head.before.0 < cells.rows(head.before.0).count() * head.layout.columns.len() {
        let merged = contained(|| book.merge_cells_by_sheet_name(&sheet)).map_err(unreadable)?;
        cells.fill_down(head.before.0, &merged, &head.layout.text_columns);
    }
    head.note = (!others.is_empty()).then(|| {
        format!("{name}: read the sheet {}, and left out {}; --sheet names another", quoted(&sheet), listed(&others))
    });
    let ((next, line), width) = (head.before, head.layout.columns.len());
    Ok((head, Box::new(SheetRows { cells, next, line, rows: 0, width })))
}

fn read_head(name: &str, cells: &mut Cells, options: &ReadOptions) -> Result<Head, String> {
    let width = cells.close_gaps();
    options.check_size(width.saturating_mul(cells.rows(0).count()))?;
    if width > MOST_COLUMNS || width.saturating_mul(cells.rows(0).count()) > MOST_CELLS {
        return Err("the table is over the limit of 16,384 columns or 500 million cells; split it".to_owned());
    }
    let readings = Readings::of_sheet(sample(cells, width));
    let head = Head::of_readings(Layout::new(name, Format::Xlsx, Vec::new()), &readings, true, options)?;
    let mut head = head.ok_or("there is no table")?;
    let kinds = &mut head.layout.kinds;
    kinds.fill(Kind::Empty);
    for cell in &cells.filled[head.before.0..] {
        kinds[cell.column as usize] = kinds[cell.column as usize].join(cell.kind);
    }
    Ok(head)
}

fn unreadable(cause: String) -> String {
    format!(
        "it cannot be read as an xlsx workbook ({cause}); save it again as .xlsx, with no password, or name its format with --format"
    )
}

fn read(book: &mut Xlsx<impl Read + Seek>, sheet: &str, most: usize, options: &ReadOptions) -> Result<Cells, String> {
    let most_bytes = options.most_bytes.unwrap_or(MOST_BYTES);
    let cells = contained::<_, XlsxError>(|| Cells::read(book, sheet, most, most_bytes)).map_err(unreadable)?;
    let (sheet, limit) = (quoted(sheet), most_bytes >> 20);
    cells.ok_or_else(|| format!("the sheet {sheet} is over the limit of {limit} MiB; split it, or save it as CSV"))
}

/// It counts until it passes `most`, since the sizes that an archive states may be false.
fn unpacked_size(file: &File, most: usize) -> zip::result::ZipResult<usize> {
    let (mut archive, mut size) = (zip::ZipArchive::new(BufReader::new(file))?, 0);
    for index in 0..archive.len() {
        size += io::copy(&mut archive.by_index(index)?.take((most + 1 - size) as u64), &mut io::sink())? as usize;
    }
    Ok(size)
}

/// The one that is named; or the only visible one with anything in it, or with the wanted columns.
/// Also the others that might have been meant.
fn choose_sheet(book: &mut Xlsx<impl Read + Seek>, options: &ReadOptions) -> Result<(String, Vec<String>), String> {
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = &options.sheet {
        let missing = || format!("there is no sheet {wanted:?}; choose one of {} with --sheet", listed(&names));
        return named(&names, wanted).first().map(|&index| (names[index].clone(), Vec::new())).ok_or_else(missing);
    }
    let (mut filled, mut likely) = (Vec::new(), Vec::new());
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let mut cells = read(book, &sheet.name, GLANCE_CELLS, options)?;
        let width = cells.close_gaps();
        let readings = Readings::of_sheet(sample(&cells, width));
        likely.extend(readings.by_name(|cell| names_column(cell, options)).map(|_| sheet.name.clone()));
        filled.extend((width > 0).then_some(sheet.name));
    }
    match (&filled[..], &likely[..]) {
        ([only], _) | (_, [only]) => Ok((only.clone(), filled.iter().filter(|&own| own != only).cloned().collect())),
        ([], _) => Err(format!("no visible sheet has anything in it; choose one of {} with --sheet", listed(&names))),
        _ => Err(format!("the table could be in any of the sheets {}; choose one with --sheet", listed(&filled))),
    }
}

/// The first rows. Each ends at the index of the next row's first cell.
fn sample(cells: &Cells, width: usize) -> Vec<SampleRow> {
    let mut next = 0;
    let rows = cells.rows(0).take(SAMPLE_ROWS).map(|filled| {
        let mut texts = vec![String::new(); width];
        filled.iter().for_each(|cell| texts[cell.column as usize] = cells.text(cell).to_owned());
        next += filled.len();
        SampleRow { cells: texts, end: (next, u64::from(filled[0].row) + 1), is_garbled: false }
    });
    rows.collect()
}

struct SheetRows {
    cells: Cells,
    /// The index of the next cell.
    next: usize,
    /// The number, in the sheet, of the last row that was read.
    line: u64,
    rows: u64,
    width: usize,
}

impl Reader for SheetRows {
    fn next_batch(&mut self, batch: &mut Batch) -> Result<(), Error> {
        for filled in self.cells.rows(self.next) {
            if batch.bytes.len() + batch.cells.len() >= BATCH_BYTES {
                break;
            }
            let line = u64::from(filled[0].row) + 1;
            batch.blank_rows += line - self.line - 1;
            (self.line, self.next) = (line, self.next + filled.len());
            if self.width > 1 && filled.iter().all(|cell| self.cells.text(cell).trim().is_empty()) {
                batch.blank_rows += 1;
                continue;
            }
            let (start, first_cell) = (batch.bytes.len(), batch.cells.len());
            batch.cells.resize(first_cell + self.width, Cell::new(0..0, Kind::Empty));
            for cell in filled {
                let from = batch.bytes.len() - start;
                batch.bytes.extend_from_slice(self.cells.text(cell).as_bytes());
                batch.cells[first_cell + cell.column as usize] = Cell::new(from..batch.bytes.len() - start, cell.kind);
            }
            self.rows += 1;
            let (span, cells) = (start..batch.bytes.len(), first_cell..batch.cells.len());
            batch.records.push(Record { row: self.rows, line, span, cells, fault: None });
        }
        Ok(())
    }

    fn share_read(&self) -> Option<f64> {
        Some(self.next as f64 / self.cells.filled.len().max(1) as f64)
    }
}
