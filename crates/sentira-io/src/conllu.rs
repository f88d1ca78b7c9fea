//! Gathers CoNLL-U's lines into rows of JSON: a row for each document, or where there are none for
//! each sentence. What the lines mean is left to whoever reads the row.

use crate::{batch::MAX_ROW_BYTES, escape::write_json_bytes};

/// The column of a row's own lines, and that of the number of the first.
pub const CONLLU_COLUMNS: [&str; 2] = ["conllu", "line"];

/// How many of a row's comments become columns.
const MOST_COMMENTS: usize = 100;

#[derive(Default)]
pub(crate) struct Documents {
    /// The row so far, and then the start of a line whose end has not come.
    pending: Vec<u8>,
    /// Where that line starts, and where the comments that it may be among do.
    line_start: usize,
    sentence_start: usize,
    has_words: bool,
    has_documents: bool,
    has_rows: bool,
    lines_written: usize,
}

/// Whether a stream starts as CoNLL-U does.
pub(crate) fn is_conllu(bytes: &[u8]) -> bool {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"#")).unwrap_or_default();
    let cells: Vec<_> = first.split(|&byte| byte == b'\t').collect();
    let is_head = |cell: &[u8]| cell == b"_" || cell.iter().all(u8::is_ascii_digit);
    matches!(cells[..], [b"1" | [b'1', b'-', ..], _, _, _, _, _, head, _, _, _] if is_head(head) && cells.contains(&&b"_"[..]))
}

impl Documents {
    pub fn push(&mut self, bytes: &[u8], at_end: bool, out: &mut Vec<u8>) -> Result<(), String> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.pending.extend_from_slice(part);
            if part.ends_with(b"\n") {
                self.end_line(out)?;
            }
        }
        if at_end {
            self.end_line(out)?;
            self.end_row(self.pending.len(), out);
            if !self.has_rows {
                return Err(
                    "it has no sentences; write a word on each line, and end each line with a line feed".to_owned()
                );
            }
        }
        (self.pending.len() <= MAX_ROW_BYTES)
            .then_some(())
            .ok_or("a document is over the limit of 64 MiB; split it with # newdoc lines".to_owned())
    }

    fn end_line(&mut self, out: &mut Vec<u8>) -> Result<(), String> {
        let line = self.pending[self.line_start..].trim_ascii();
        if simdutf8::basic::from_utf8(line).is_err() {
            let number = self.lines_written + 1 + memchr::memchr_iter(b'\n', &self.pending[..self.line_start]).count();
            return Err(format!(
                "line {number} is not UTF-8; save the file as UTF-8, or name its encoding with --encoding"
            ));
        }
        match line.strip_prefix(b"#") {
            Some(comment) if comment.trim_ascii().starts_with(b"newdoc") => {
                self.has_documents = true;
                self.end_row(self.sentence_start, out);
            }
            Some(_) => {}
            None if line.is_empty() && self.has_documents => self.sentence_start = self.pending.len(),
            None if line.is_empty() => self.end_row(self.pending.len(), out),
            None => (self.has_words, self.sentence_start) = (true, self.pending.len()),
        }
        self.line_start = self.pending.len();
        Ok(())
    }

    fn end_row(&mut self, end: usize, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.has_words) {
            let lines: Vec<u8> = self.pending.drain(..end).collect();
            write_row(&lines, self.lines_written + 1, out);
            self.lines_written += memchr::memchr_iter(b'\n', &lines).count();
            (self.sentence_start, self.has_rows) = (0, true);
        }
    }
}

/// Its comments of the form `# name = value`, its text, and its lines.
fn write_row(lines: &[u8], first_line: usize, out: &mut Vec<u8>) {
    let (mut names, mut text, mut last_part) = (std::collections::HashSet::new(), Vec::new(), 0);
    out.extend(format!("{{\"line\":{first_line}").bytes());
    for line in lines.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        if let Some(comment) = line.strip_prefix(b"#") {
            let (name, value) = comment.split_at(memchr::memchr(b'=', comment).unwrap_or(comment.len()));
            let name = name.trim_ascii();
            if !value.is_empty()
                && ![&b"text"[..], b"conllu", b"line"].iter().any(|own| own.eq_ignore_ascii_case(name))
                && names.len() < MOST_COMMENTS
                && names.insert(name)
            {
                out.push(b',');
                write_json_bytes(out, name);
                out.push(b':');
                write_json_bytes(out, value[1..].trim_ascii());
            }
        } else if let [id, form, .., notes] = line.split(|&byte| byte == b'\t').collect::<Vec<_>>()[..] {
            let id = String::from_utf8_lossy(id);
            let range = id.split_once('-').and_then(|(_, last)| last.parse().ok());
            if range.is_some() || id.parse().is_ok_and(|id: usize| id > last_part) {
                text.extend(form);
                text.extend(memchr::memmem::find(notes, b"SpaceAfter=No").is_none().then_some(b' '));
            }
            last_part = range.unwrap_or(last_part);
        } else if !text.is_empty() && !text.ends_with(b"\n") {
            text.pop_if(|last| *last == b' ');
            text.push(b'\n');
            last_part = 0;
        }
    }
    for (name, value) in [("text", text.trim_ascii()), ("conllu", lines)] {
        out.extend(format!(",\"{name}\":").bytes());
        write_json_bytes(out, value);
    }
    out.extend(b"}\n");
}
