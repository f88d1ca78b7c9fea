//! What the first rows of a file say of it: its columns, and which of them is the text.

use memchr::memchr_iter;

use crate::{
    columns::{is_number, is_prose, is_text_name, names_column, quoted, text_columns},
    delimited::Dialect,
    format::Format,
    header::{Readings, Sample},
    json,
    kind::Kind,
    layout::Layout,
    options::ReadOptions,
    posts::NESTED_TEXTS,
};

const JSON_SAMPLE_ROWS: usize = 1000;

pub(crate) struct Head {
    pub layout: Layout,
    pub dialect: Dialect,
    /// The bytes (in a sheet, the cells) and the lines before the first row.
    pub before: (usize, u64),
    pub title_rows: usize,
    /// What else was left out.
    pub note: Option<String>,
}

impl Head {
    /// With nothing before the first row.
    pub fn new(layout: Layout) -> Self {
        let lenient = layout.format == Format::Tsv;
        let dialect = Dialect { separator: if lenient { b'\t' } else { b',' }, line_end: b'\n', lenient };
        Self { layout, dialect, before: (0, 0), title_rows: 0, note: None }
    }

    /// `None` if more bytes are needed.
    pub fn read(
        name: &str,
        bytes: &[u8],
        at_end: bool,
        format: Format,
        options: &ReadOptions,
    ) -> Result<Option<Self>, String> {
        let wanted = options.text.first().map(String::as_str);
        let mut plain = Self::new(Layout::new(name, format, vec![wanted.unwrap_or("text").to_owned()]));
        let lone_returns =
            memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1).map_or(at_end, |&next| next != b'\n'));
        if lone_returns.count() > 2 * memchr_iter(b'\n', bytes).count() {
            plain.dialect.line_end = b'\r';
        }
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
            Format::Csv | Format::Tsv => {
                Self::of_readings(plain.layout, &Readings::new(bytes, at_end, plain.dialect), at_end, options)
            }
            _ => plain.of_json_lines(bytes, at_end, options),
        }
    }

    /// Finds the header among the first rows; `None` if more are needed.
    pub fn of_readings(
        layout: Layout,
        readings: &Readings,
        at_end: bool,
        options: &ReadOptions,
    ) -> Result<Option<Self>, String> {
        if let Some((sample, header)) =
            readings.by_name(|cell| names_column(cell, options)).filter(|_| !options.no_header)
        {
            return Self::of_sample(layout, sample, header, true, options).map(Some);
        }
        // With no name to go by, a row of data must have come.
        match readings.by_shape() {
            Some((sample, header)) if at_end || options.no_header || header + 1 < sample.rows.len() => {
                Self::of_sample(layout, sample, header, false, options).map(Some)
            }
            None if at_end => Err("it has no header and no rows with anything in them".to_owned()),
            _ => Ok(None),
        }
    }

    fn of_sample(
        layout: Layout,
        sample: &Sample,
        header: usize,
        is_named: bool,
        options: &ReadOptions,
    ) -> Result<Self, String> {
        let (dialect, rows) = (sample.dialect, &sample.rows);
        let first_row = if options.no_header { 0 } else { header + 1 };
        let before = first_row.checked_sub(1).map_or((0, 0), |last| rows[last].end);
        let mut columns = rows[header].cells.clone();
        if options.no_header {
            columns = (1..=columns.len()).map(|number| format!("column{number}")).collect();
        } else if rows[header].is_garbled
            || rows[..header].iter().flat_map(|row| &row.cells).any(|cell| cell.contains('\0'))
        {
            return Err("its header is not UTF-8; save the file as UTF-8 or name its encoding (such as --encoding windows-1252)".to_owned());
        }
        let data: Vec<_> = rows[first_row..].iter().map(|row| row.cells.clone()).collect();
        let text_columns = text_columns(&columns, &data, options)?;
        let text_column = text_columns[0];
        // A survey's question is prose too; but then a column of dates or numbers has a name above it.
        let is_figure = |cell: &str| cell.trim().starts_with(|first: char| first.is_ascii_digit());
        let heads_figures = |(column, name): (usize, &String)| {
            let cells = || data.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.trim().is_empty());
            name.starts_with(char::is_alphabetic) && cells().count() > 1 && cells().all(|cell| is_figure(cell))
        };
        let looks_like_data = is_prose(&columns[text_column]) && !columns.iter().enumerate().any(heads_figures)
            || columns.iter().any(|name| is_number(name));
        if !is_named && looks_like_data {
            let name = quoted(&columns[text_column]);
            return Err(format!(
                "its first row looks like data; pass --no-header if it is, or --text {name} if it is the header"
            ));
        }
        let kinds = (0..columns.len()).map(|column| Kind::of_plain_column(&data, column)).collect();
        let title_rows = rows[..first_row.saturating_sub(1)].iter().filter(|row| row.filled() > 0).count();
        Ok(Self { layout: Layout { columns, kinds, text_columns, ..layout }, dialect, before, title_rows, note: None })
    }

    fn of_json_lines(self, bytes: &[u8], at_end: bool, options: &ReadOptions) -> Result<Option<Self>, String> {
        let mut layout = Layout::new(&self.layout.name, self.layout.format, Vec::new());
        let (text, mut members, mut rows) = (String::from_utf8_lossy(bytes), Vec::new(), Vec::new());
        let mut nested_text = None;
        for line in text.split(char::from(self.dialect.line_end)).take(JSON_SAMPLE_ROWS) {
            if json::members(line, &mut members).is_err() {
                continue;
            }
            // A nested field that was asked for is a column of its own, and holds text.
            let has_text = !options.text.is_empty()
                || members.iter().any(|(name, value)| is_text_name(name) && !value.starts_with('{'));
            let usual = NESTED_TEXTS.into_iter().find(|path| !has_text && json::at_path(&members, path).is_some());
            nested_text = nested_text.or(usual);
            let paths = options.paths().chain(usual);
            let nested = paths.filter_map(|path| Some((path, json::at_path(&members, path)?, Kind::Text)));
            let own = members.iter().map(|(name, value)| (name.as_ref(), *value, Kind::of_json(value)));
            let mut row = Vec::new();
            for (position, (name, value, kind)) in own.chain(nested).enumerate() {
                let Some(column) = layout.take_in_field(position, name, kind) else { break };
                row.resize(row.len().max(column + 1), String::new());
                if !value.starts_with(['[', '{']) {
                    row[column] = json::text_of(value).into_owned();
                }
            }
            rows.push(row);
        }
        if layout.columns.is_empty() {
            // Each row will say what is wrong with it.
            let has_whole_line = at_end || bytes.trim_ascii_start().contains(&self.dialect.line_end);
            return Ok(has_whole_line.then_some(self));
        }
        // A post's nested text is taken only if the rows have none of their own.
        let nested = layout.columns.iter().position(|name| Some(name.as_str()) == nested_text);
        let nested = nested.filter(|_| options.required_text().is_empty());
        rows.iter_mut().filter_map(|row| row.get_mut(nested?)).for_each(String::clear);
        let holds_it =
            |column: usize| nested_text.is_some_and(|path| path.split('.').next() == Some(&layout.columns[column]));
        layout.text_columns = match (text_columns(&layout.columns, &rows, options), nested) {
            (Ok(own), Some(nested)) if holds_it(own[0]) => vec![nested],
            (Err(_), Some(nested)) => vec![nested],
            (own, _) => own?,
        };
        Ok(Some(Self { layout, ..self }))
    }
}
