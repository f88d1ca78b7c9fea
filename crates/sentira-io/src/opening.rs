//! Opens one file: finds its format, its columns, and which of them is the text.

use std::path::Path;

use crate::{
    batch::{MAX_ROW_BYTES, Reader},
    columnar,
    columns::{is_prose, is_text_name},
    compression::Compression,
    conllu::{Documents, is_conllu},
    error::Error,
    format::Format,
    head::Head,
    layout::Layout,
    options::ReadOptions,
    posts,
    records::Records,
    rewrite::{JsonItems, Rewriter},
    source::{Source, name_of, seekable},
    workbook,
};

/// If this much of a table does not show which column is the text, no more is awaited.
const SAMPLE_BYTES: usize = 100_000;

/// An open file, positioned at its first row.
pub(crate) struct Opened {
    pub layout: Layout,
    pub reader: Box<dyn Reader>,
    /// What it is written as, unless another format is asked for.
    pub usual_output: Format,
    pub title_rows: usize,
    /// What else was left out.
    pub note: Option<String>,
}

impl Opened {
    pub fn new(path: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        let name = name_of(path);
        let named = match (options.format, path) {
            (_, Some(path)) if path.is_dir() => Some(Format::JsonLines),
            (None, Some(path)) => Format::of_path(path, Some("--format"))?,
            (format, _) => format,
        };
        if options.sheet.is_some() && named != Some(Format::Xlsx) {
            return Err(Error::file(&name, "it is no xlsx workbook, so it has no sheets; leave out --sheet"));
        }
        let Some(format) = named.filter(|format| format.is_binary()) else {
            return Self::of_stream(path, named, options);
        };
        let file = seekable(path).map_err(|cause| Error::Read { file: name.clone(), cause })?;
        let (opened, usual_output) = match format {
            Format::Xlsx => (workbook::open(&name, file, options), Format::Csv),
            _ => (columnar::open(&name, path, file, options), Format::JsonLines),
        };
        let (head, reader) = opened.map_err(|problem| Error::file(&name, problem))?;
        let layout = head.layout;
        Ok(Self { layout, reader, usual_output, title_rows: head.title_rows, note: head.note })
    }

    fn of_stream(path: Option<&Path>, mut named: Option<Format>, options: &ReadOptions) -> Result<Self, Error> {
        let mut source = Source::open(path, options.encoding.as_deref())?;
        let (mut bytes, mut wanted_len, mut own_format) = (Vec::new(), 1, None);
        let (format, head) = loop {
            let mut searched = bytes.len();
            source.read_more(&mut bytes)?;
            if own_format.is_none() && named == Some(Format::Json) && bytes.starts_with(posts::ARCHIVE_START) {
                bytes.drain(..memchr::memchr(b'=', &bytes).map_or(0, |equals| equals + 1));
            }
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
            if let Some(problem) = Format::advice_on_start(&bytes) {
                return Err(Error::file(&source.name, problem));
            }
            let format = match named {
                // Excel saves "Unicode Text" with tabs and a header.
                Some(Format::Text)
                    if options.format.is_none() && format_of(&bytes, &ReadOptions::default()) == Format::Tsv =>
                {
                    Format::Tsv
                }
                named => named.unwrap_or_else(|| format_of(&bytes, options)),
            };
            // Later rows may yet show which column is the text, but not one that was named in vain.
            let complete = last_chance || bytes.len() >= SAMPLE_BYTES;
            match Head::read(&source.name, &bytes, last_chance, format, options) {
                Ok(Some(head)) => break (format, head),
                Err(problem) if complete || !options.text.is_empty() => return Err(Error::file(&source.name, problem)),
                _ => wanted_len = if complete { 2 * bytes.len() } else { 0 },
            }
        };
        bytes.drain(..head.before.0);
        let layout = Layout { transcoded: source.transcoded, ..head.layout };
        let usual_output = own_format.unwrap_or(if format == Format::Text { Format::JsonLines } else { format });
        let plural = if source.passed_over == 1 { "" } else { "s" };
        let note = (source.passed_over > 0)
            .then(|| format!("left out: {} text file{plural} beside the sub-folders", source.passed_over));
        let reader = Box::new(Records::new(source, format, head.dialect, bytes, head.before.1));
        Ok(Self { layout, reader, usual_output, title_rows: head.title_rows, note })
    }
}

/// What turns a stream that starts with these bytes into JSON Lines, and the format that it is in.
fn rewriter_for(bytes: &[u8], named: Option<Format>, options: &ReadOptions) -> Option<(Rewriter, Format)> {
    let json = (Rewriter::Json(JsonItems::default()), Format::Json);
    let conllu = (Rewriter::Conllu(Documents::default()), Format::Conllu);
    let wanted = || options.paths().chain(options.others.iter().map(|other| other.name.as_str()));
    match named {
        None | Some(Format::Json | Format::JsonLines) if posts::may_be_paged(bytes, wanted()) => {
            let is_lines = named != Some(Format::Json) && bytes.starts_with(b"{\"");
            Some((
                Rewriter::Pages((!is_lines).then(JsonItems::default), Vec::new()),
                named.unwrap_or(Format::JsonLines),
            ))
        }
        Some(Format::Conllu) if Compression::of_start(bytes).is_none() => Some(conllu),
        None | Some(Format::Text) if options.format.is_none() && is_conllu(bytes) => Some(conllu),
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
