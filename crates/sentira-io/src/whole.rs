//! Reads a file that is no table of texts, such as a list of words.

use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
};

use crate::{
    error::Error,
    format::Format,
    options::{OtherColumn, ReadOptions},
    source::Source,
    table::Table,
};

/// The largest file that is read whole: 256 MiB.
const MAX_WHOLE_BYTES: usize = 256 << 20;

/// A file's bytes as UTF-8, unpacked if its name ends in `.gz` or `.zst`.
pub fn open_text(path: &Path) -> Result<impl BufRead + use<>, Error> {
    if path.is_dir() {
        return Err(Error::file(&path.display().to_string(), "it is a folder; name a file"));
    }
    Ok(BufReader::with_capacity(1 << 16, Source::open(Some(path), None)?.reader))
}

/// The whole of a file, with U+FFFD for any byte that is not UTF-8. A workbook or Parquet becomes lines with tabs.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let (file, mut bytes) = (path.display().to_string(), Vec::new());
    if let Ok(Some(format @ (Format::Xlsx | Format::Parquet))) = Format::of_path(path, None) {
        return as_lines(path, format == Format::Parquet);
    }
    let read = open_text(path)?.take(MAX_WHOLE_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::Read { file: file.clone(), cause })?;
    let problem = (bytes.len() > MAX_WHOLE_BYTES).then(|| "it is over the limit of 256 MiB; check the path".to_owned());
    match problem.or_else(|| Format::advice_on_start(&bytes)) {
        Some(problem) => Err(Error::file(&file, problem)),
        None => Ok(String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned())),
    }
}

fn as_lines(path: &Path, has_names: bool) -> Result<String, Error> {
    let options = ReadOptions { text: vec!["1".to_owned()], no_header: !has_names, ..ReadOptions::default() };
    let table = Table::open(Some(path), &options)?;
    let names = table.layout.written().to_vec();
    let others =
        Vec::from_iter((2..=names.len()).map(|number| OtherColumn { name: number.to_string(), flag: "a column" }));
    let loaded = table.load(&others, false)?;
    let cells = |row: usize| {
        loaded.texts.iter().chain(&loaded.others).map(move |cells| cells[row].replace(['\t', '\n', '\r'], " "))
    };
    let rows = (0..loaded.texts[0].len()).map(|row| Vec::from_iter(cells(row)));
    Ok(has_names.then_some(names).into_iter().chain(rows).map(|cells| cells.join("\t") + "\n").collect())
}
