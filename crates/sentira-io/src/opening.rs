//! Opens one file: finds its format, its columns, and which of them is the text.

use std::path::Path;

use memchr::memchr_iter;

use crate::{
    columns::{is_number, is_prose, is_text_name, names_column, quoted, text_columns},
    compression::Compression,
    delimited::Dialect,
    error::Error,
    format::Format,
    header::{Readings, Sample},
    json,
    options::ReadOptions,
    records::{MAX_ROW_BYTES, Records},
    rewrite::{JsonItems, Rewriter},
    source::Source,
};

/// If this much of a table does not show which column is the text, no more is awaited.
const SAMPLE_BYTES: usize = 100_000;

/// What every row of a table has in common.
pub(crate) struct Layout {
    pub name: String,
    pub format: Format,
    /// For JSON Lines, the fields of the first rows; later rows may have others.
    pub columns: Vec<String>,
    pub text_columns: Vec<usize>,
    /// Whether the bytes were converted from a named encoding, which leaves U+FFFD for a bad one.
    pub transcoded: bool,
}

/// An open file, positioned at its first row.
pub(crate) struct Opened {
    pub layout: Layout,
    pub records: Records,
    /// What it is written as, unless another format is asked for.
    pub usual_output: Format,
    pub title_rows: usize,
}

/// What the first bytes of a table say of it.
struct Head {
    dialect: Dialect,
    columns: Vec<String>,
    text_columns: Vec<usize>,
    /// The bytes and lines before the first row.
    before: (usize, u64),
    title_rows: usize,
}

impl Opened {
    pub fn new(path: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        let mut source = Source::open(path, options.encoding.as_deref())?;
        let mut named = match (options.format, path) {
            _ if source.folder.is_some() => Some(Format::JsonLines),
            (None, Some(path)) => Format::of_path(path, "--format")?,
            (format, _) => format,
        };
        let (mut bytes, mut wanted_len, mut own_format) = (Vec::new(), 1, None);
        let (format, head) = loop {
            let mut searched = bytes.len();
            source.read_more(&mut bytes)?;
            if own_format.is_none()
                && let Some((rewriter, format)) = rewriter_for(&bytes, named, options)
            {
                source.rewrite(rewriter, &mut bytes)?;
                (named, own_format, searched) = (Some(Format::JsonLines), Some(format), 0);
            }
            let last_chance = source.ended || bytes.len() > MAX_ROW_BYTES;
            let has_line_end = memchr::memchr2(b'\n', b'\r', &bytes[searched..]).is_some();
            if !(last_chance || has_line_end && bytes.len() >= wanted_len) {
                continue;
            }
            if let Some(kind) = Compression::of_start(&bytes) {
                let problem = format!(
                    "it is compressed; end its name with .{}, or pipe it through {} -d",
                    kind.extension(),
                    kind.name()
                );
                return Err(Error::file(&source.name, problem));
            }
            let format = named.unwrap_or_else(|| format_of(&bytes, options));
            // Later rows may yet show which column is the text, but not one that was named in vain.
            let complete = last_chance || bytes.len() >= SAMPLE_BYTES;
            match Head::read(&bytes, last_chance, format, options) {
                Ok(Some(head)) => break (format, head),
                Err(problem) if complete || !options.text.is_empty() => return Err(Error::file(&source.name, problem)),
                _ => wanted_len = if complete { 2 * bytes.len() } else { 0 },
            }
        };
        bytes.drain(..head.before.0);
        let layout = Layout {
            name: source.name.clone(),
            format,
            columns: head.columns,
            text_columns: head.text_columns,
            transcoded: source.transcoded,
        };
        let records = Records::new(source, format, head.dialect, bytes, head.before.1);
        let usual_output = own_format.unwrap_or(if format == Format::Text { Format::JsonLines } else { format });
        Ok(Self { layout, records, usual_output, title_rows: head.title_rows })
    }
}

/// What turns a stream that starts with these bytes into JSON Lines, and the format that it is in.
fn rewriter_for(bytes: &[u8], named: Option<Format>, options: &ReadOptions) -> Option<(Rewriter, Format)> {
    let json = (Rewriter::Json(JsonItems::default()), Format::Json);
    match named {
        Some(Format::Json) if Compression::of_start(bytes).is_none() => Some(json),
        None | Some(Format::JsonLines) if Rewriter::is_json_array(bytes) => Some(json),
        None | Some(Format::Text) if options.format.is_none() && Rewriter::is_fasttext(bytes) => {
            Some((Rewriter::FastText(Vec::new()), Format::JsonLines))
        }
        _ => None,
    }
}

/// The format of a stream with no extension: lines of text, unless it is plainly a table.
fn format_of(bytes: &[u8], options: &ReadOptions) -> Format {
    let lines = bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
    let mut lines = lines.map(String::from_utf8_lossy);
    let (first, second) = (lines.next().unwrap_or_default(), lines.next());
    let is_header = [',', '\t', ';', '|'].into_iter().any(|separator| {
        let names: Vec<_> = first.split(separator).collect();
        names.len() > 1
            && names.iter().any(|name| is_text_name(name))
            && !names.iter().any(|name| name.starts_with(' ') || is_prose(name))
            && second.as_ref().is_none_or(|row| row.contains([separator, '"']))
    });
    match () {
        _ if first.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}'])) => {
            Format::JsonLines
        }
        _ if !is_header && !options.names_columns() => Format::Text,
        _ if first.contains('\t') => Format::Tsv,
        _ => Format::Csv,
    }
}

impl Head {
    /// `None` if more bytes are needed.
    fn read(bytes: &[u8], at_end: bool, format: Format, options: &ReadOptions) -> Result<Option<Self>, String> {
        let lone_returns =
            memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1).map_or(at_end, |&next| next != b'\n'));
        let line_end = if lone_returns.count() > 2 * memchr_iter(b'\n', bytes).count() { b'\r' } else { b'\n' };
        let dialect = Dialect {
            separator: if format == Format::Tsv { b'\t' } else { b',' },
            line_end,
            lenient: format == Format::Tsv,
        };
        let wanted = options.text.first().map(String::as_str);
        let plain = Self {
            dialect,
            columns: vec![wanted.unwrap_or("text").to_owned()],
            text_columns: vec![0],
            before: (0, 0),
            title_rows: 0,
        };
        match format {
            Format::Text if !options.others.is_empty() => Err(format!(
                "it is read as one text a line, so {} has no column to choose; name a table format with --format",
                options.others[0].flag
            )),
            Format::Text if options.text.len() > 1 || wanted.is_some_and(|name| name != "text") => Err(
                "it is read as one text a line, so --text has no column to choose; name a table format with --format"
                    .to_owned(),
            ),
            Format::Text => Ok(Some(plain)),
            _ if bytes.trim_ascii().is_empty() && at_end && !options.others.is_empty() => Err("it is empty".to_owned()),
            _ if bytes.trim_ascii().is_empty() => Ok(at_end.then_some(Self { before: (bytes.len(), 0), ..plain })),
            Format::JsonLines | Format::Json => plain.of_json_lines(bytes, at_end, options),
            Format::Csv | Format::Tsv => {
                let readings = Readings::new(bytes, at_end, dialect);
                if let Some((sample, header)) =
                    readings.by_name(|cell| names_column(cell, options)).filter(|_| !options.no_header)
                {
                    return Self::of_sample(bytes, sample, header, true, options).map(Some);
                }
                // With no name to go by, a row of data must have come.
                match readings.by_shape() {
                    Some((sample, header)) if at_end || options.no_header || header + 1 < sample.rows.len() => {
                        Self::of_sample(bytes, sample, header, false, options).map(Some)
                    }
                    None if at_end => Err("it has no header and no rows with anything in them".to_owned()),
                    _ => Ok(None),
                }
            }
        }
    }

    fn of_sample(
        bytes: &[u8],
        sample: &Sample,
        header: usize,
        is_named: bool,
        options: &ReadOptions,
    ) -> Result<Self, String> {
        let (dialect, rows) = (sample.dialect, &sample.rows);
        let first_row = if options.no_header { 0 } else { header + 1 };
        let before = first_row.checked_sub(1).map_or((0, 0), |last| rows[last].end);
        let header_start = header.checked_sub(1).map_or(0, |above| rows[above].end.0).min(before.0);
        if str::from_utf8(&bytes[header_start..before.0]).is_err() || bytes[..before.0].contains(&0) {
            return Err("its header is not UTF-8; save the file as UTF-8 or name its encoding (such as --encoding windows-1252)".to_owned());
        }
        let mut columns = rows[header].cells.clone();
        if options.no_header {
            columns = (1..=columns.len()).map(|number| format!("column{number}")).collect();
        }
        let data: Vec<_> = rows[first_row..].iter().map(|row| row.cells.clone()).collect();
        let text_columns = text_columns(&columns, &data, options)?;
        let text_column = text_columns[0];
        let looks_like_data = is_prose(&columns[text_column]) || columns.iter().any(|name| is_number(name));
        if !is_named && looks_like_data {
            let name = quoted(&columns[text_column]);
            return Err(format!(
                "its first row looks like data; pass --no-header if it is, or --text {name} if it is the header"
            ));
        }
        let title_rows = rows[..first_row.saturating_sub(1)].iter().filter(|row| row.filled() > 0).count();
        Ok(Self { dialect, columns, text_columns, before, title_rows })
    }

    fn of_json_lines(self, bytes: &[u8], at_end: bool, options: &ReadOptions) -> Result<Option<Self>, String> {
        let (mut columns, mut rows) = (Vec::<String>::new(), Vec::new());
        let text = String::from_utf8_lossy(bytes);
        let mut members = Vec::new();
        for line in text.split(char::from(self.dialect.line_end)).take(1000) {
            if json::members(line, &mut members).is_ok() {
                let mut row = vec![String::new(); columns.len()];
                // A nested field that was asked for is a column of its own.
                let wanted = options
                    .text
                    .iter()
                    .flat_map(|names| names.split(','))
                    .chain(options.usual_text.iter().map(String::as_str));
                let nested = wanted.filter_map(|path| Some((path.into(), json::at_path(&members, path)?)));
                for (name, value) in members.iter().take(1000).cloned().chain(nested) {
                    let index = columns.iter().position(|column| *column == name).unwrap_or_else(|| {
                        columns.push(name.to_string());
                        row.push(String::new());
                        columns.len() - 1
                    });
                    row[index] =
                        if value.starts_with(['[', '{']) { String::new() } else { json::text_of(value).into_owned() };
                }
                rows.push(row);
            }
        }
        if columns.is_empty() {
            // Each row will say what is wrong with it.
            let has_whole_line = at_end || bytes.trim_ascii_start().contains(&self.dialect.line_end);
            return Ok(has_whole_line.then_some(self));
        }
        Ok(Some(Self { text_columns: text_columns(&columns, &rows, options)?, columns, ..self }))
    }
}
