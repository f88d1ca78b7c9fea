//! Writes a row, with its added fields, as CSV, TSV or JSON.

use std::borrow::Cow;

use crate::{columns::quoted, format::Format, json, opening::Layout, row::Row};

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Whether a spreadsheet would run the cell. A signed number, or a sign alone, is safe.
fn is_formula(cell: &str) -> bool {
    let is_number = |rest: &str| {
        rest.bytes().all(|byte| byte.is_ascii_digit() || b".,%eE ".contains(&byte)) || rest.parse::<f64>().is_ok()
    };
    cell.starts_with(FORMULA_STARTS) && !cell.strip_prefix(['+', '-']).is_some_and(is_number)
}

/// A cell without the apostrophe that keeps it from being run as a formula.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

/// The text with every control character but tab and line feed replaced, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| letter.is_control() && !matches!(letter, '\t' | '\n');
    if text.contains(steers) { text.replace(steers, "\u{fffd}").into() } else { text.into() }
}

/// The first byte that passes `test`. Whole chunks are tested at once, which the compiler vectorises.
#[inline(always)]
fn position(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    let any = |chunk: &[u8; 16]| chunk.iter().fold(false, |any, &byte| any | test(byte));
    let chunks = bytes.as_chunks().0;
    let start = 16 * chunks.iter().position(any).unwrap_or(chunks.len());
    if bytes.len() - start < 16 && bytes.last_chunk().is_some_and(|last| !any(last)) {
        return None;
    }
    bytes[start..].iter().position(|&byte| test(byte)).map(|offset| start + offset)
}

/// Appends a JSON string.
pub fn write_json_string(out: &mut Vec<u8>, text: &str) {
    write_json_bytes(out, text.as_bytes());
}

/// The same for bytes that have yet to be checked as UTF-8.
#[inline]
pub(crate) fn write_json_bytes(out: &mut Vec<u8>, mut rest: &[u8]) {
    out.push(b'"');
    while let Some(at) = position(rest, |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        out.extend_from_slice(&rest[..at]);
        match rest[at] {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\t' => out.extend_from_slice(b"\\t"),
            byte @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', byte]),
            control => out.extend_from_slice(format!("\\u{control:04x}").as_bytes()),
        }
        rest = &rest[at + 1..];
    }
    out.extend_from_slice(rest);
    out.push(b'"');
}

/// Appends a number with four decimals.
#[inline]
pub fn write_number(out: &mut Vec<u8>, number: f64) {
    let steps = (number.abs() * 10_000.0 + 0.5) as u32;
    if steps >= 100_000 {
        return out.extend_from_slice(format!("{number:.4}").as_bytes());
    }
    let digit = |place: u32| b'0' + (steps / place % 10) as u8;
    let text = [b'-', digit(10_000), b'.', digit(1000), digit(100), digit(10), digit(1)];
    out.extend_from_slice(&text[usize::from(number >= 0.0)..]);
}

pub(crate) fn write_cell(out: &mut Vec<u8>, cell: &str, separator: u8) {
    let special = |byte| (byte == separator) | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    if position(cell.as_bytes(), special).is_none() {
        return out.extend_from_slice(cell.as_bytes());
    }
    out.push(b'"');
    let mut start = 0;
    for quote in memchr::memchr_iter(b'"', cell.as_bytes()) {
        out.extend_from_slice(&cell.as_bytes()[start..=quote]);
        start = quote;
    }
    out.extend_from_slice(&cell.as_bytes()[start..]);
    out.push(b'"');
}

/// How text is written.
#[derive(Clone, Copy)]
struct Style {
    /// `None` for JSON.
    separator: Option<u8>,
    guards: bool,
}

impl Style {
    /// Says whether the cell had to be guarded.
    #[inline]
    fn write(self, out: &mut Vec<u8>, text: &str) -> bool {
        let guarded = self.guards && self.separator.is_some() && is_formula(text);
        match self.separator {
            None => write_json_string(out, text),
            Some(separator) if guarded => write_cell(out, &format!("'{text}"), separator),
            Some(separator) => write_cell(out, text, separator),
        }
        guarded
    }
}

/// Writes rows of one layout in one format.
pub(crate) struct Encoder<'a> {
    layout: &'a Layout,
    added: &'a [String],
    style: Style,
    /// What comes before each column's value, then before each added field's.
    leads: Vec<Vec<u8>>,
}

impl<'a> Encoder<'a> {
    pub fn new(layout: &'a Layout, added: &'a [String], format: Format, guards: bool) -> Result<Self, String> {
        layout.columns.iter().try_for_each(|name| check_is_free(name, added))?;
        let separator = match format {
            Format::JsonLines | Format::Json => None,
            Format::Csv => Some(b','),
            Format::Tsv | Format::Text => Some(b'\t'),
        };
        let mut taken = std::collections::HashSet::new();
        let lead = |(index, name): (usize, &String)| match separator {
            Some(separator) => vec![separator; index.min(1)],
            None => {
                // JSON readers keep only one of two members with the same name.
                let mut key = name.clone();
                while !taken.insert(key.clone()) {
                    key = format!("{key}_{}", index + 1);
                }
                let mut lead = vec![if index == 0 { b'{' } else { b',' }];
                write_json_string(&mut lead, &key);
                lead.push(b':');
                lead
            }
        };
        let leads = layout.columns.iter().chain(added).enumerate().map(lead).collect();
        Ok(Self { layout, added, style: Style { separator, guards }, leads })
    }

    pub fn header(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if self.style.separator.is_some() {
            for (lead, name) in self.leads.iter().zip(self.layout.columns.iter().chain(self.added)) {
                out.extend_from_slice(lead);
                self.style.write(&mut out, name);
            }
            out.push(b'\n');
        }
        out
    }

    /// Writes the row and whatever `add` gives its fields, and returns how many cells were guarded.
    #[inline]
    pub fn write_row(&self, out: &mut Vec<u8>, row: &Row, add: impl FnOnce(&mut Fields)) -> Result<u64, String> {
        let (mut guarded, mut after_brace) = (0, false);
        let mut write = |out: &mut Vec<u8>, lead: &[u8], text: &str| {
            out.extend_from_slice(lead);
            guarded += u64::from(self.style.write(out, text));
        };
        match (row.object, self.style.separator) {
            // A line that is no object has no other fields.
            (None, None) if self.layout.format == Format::JsonLines => {
                let text = self.layout.text_columns[0];
                out.push(b'{');
                write(out, &self.leads[text][1..], &row.cells[text]);
            }
            (None, _) => self.leads.iter().zip(&row.cells).for_each(|(lead, cell)| write(out, lead, cell)),
            (Some(object), None) => {
                row.members.iter().try_for_each(|(name, _)| check_is_free(name, self.added))?;
                let object = object.trim_ascii();
                out.extend_from_slice(object[..object.len() - 1].trim_ascii_end().as_bytes());
                after_brace = row.members.is_empty();
            }
            (Some(_), Some(_)) => {
                let columns = &self.layout.columns;
                if let Some((name, _)) =
                    row.members.iter().find(|(name, _)| !columns.iter().any(|column| column == name))
                {
                    return Err(format!(
                        "the field {} is in none of the first rows, so it has no column; write JSON Lines instead",
                        quoted(name)
                    ));
                }
                for (lead, column) in self.leads.iter().zip(columns) {
                    let exact = row.members.iter().rfind(|(name, _)| name == column).map(|&(_, value)| value);
                    write(
                        out,
                        lead,
                        &json::text_of(exact.or_else(|| json::at_path(&row.members, column)).unwrap_or("null")),
                    );
                }
            }
        }
        let leads = self.leads[self.layout.columns.len()..].iter();
        add(&mut Fields { out, leads, style: self.style, after_brace, guarded: &mut guarded });
        out.extend_from_slice(if self.style.separator.is_some() { b"\n" } else { b"}\n" });
        Ok(guarded)
    }
}

#[inline]
fn check_is_free(name: &str, added: &[String]) -> Result<(), String> {
    if added.iter().any(|added| added == name) {
        return Err(format!(
            "it already has a column {}; give the new columns another name with --prefix",
            quoted(name)
        ));
    }
    Ok(())
}

/// Takes the values of a row's added fields, one call for each, in order.
pub struct Fields<'a> {
    out: &'a mut Vec<u8>,
    leads: std::slice::Iter<'a, Vec<u8>>,
    style: Style,
    after_brace: bool,
    guarded: &'a mut u64,
}

impl Fields<'_> {
    #[inline]
    fn start(&mut self) {
        let lead = self.leads.next().expect("a value for a field that was not named");
        self.out.extend_from_slice(&lead[usize::from(std::mem::take(&mut self.after_brace))..]);
    }

    /// No value: an empty cell, or null.
    #[inline]
    pub fn empty(&mut self) {
        self.start();
        if self.style.separator.is_none() {
            self.out.extend_from_slice(b"null");
        }
    }

    /// A name of the program's own, with nothing in it to escape.
    #[inline]
    pub fn name(&mut self, name: Option<&str>) {
        let Some(name) = name else { return self.empty() };
        self.start();
        let quote = self.style.separator.is_none().then_some(b'"');
        self.out.extend(quote);
        self.out.extend_from_slice(name.as_bytes());
        self.out.extend(quote);
    }

    /// Any text.
    #[inline]
    pub fn text(&mut self, text: Option<&str>) {
        let Some(text) = text else { return self.empty() };
        self.start();
        *self.guarded += u64::from(self.style.write(self.out, text));
    }

    /// A number, with four decimals.
    #[inline]
    pub fn number(&mut self, number: Option<f64>) {
        let Some(number) = number else { return self.empty() };
        self.start();
        write_number(self.out, number);
    }

    /// A JSON list, which `write` appends; in CSV and TSV it is the text of a cell.
    pub fn list(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.start();
        let start = self.out.len();
        write(self.out);
        if let Some(separator) = self.style.separator {
            let list = self.out.split_off(start);
            write_cell(self.out, &String::from_utf8_lossy(&list), separator);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn formulas_are_guarded_and_numbers_are_not() {
        assert!(["=1+1", "@user hi", "-2+cmd|x", "+SUM(A1)", "\t=x"].into_iter().all(is_formula));
        assert!(!["-0.5", "+1e-3", "-1,5", "-", "a=b", ""].into_iter().any(is_formula));
        assert_eq!([unguarded("'@user hi"), unguarded("'tis good")], ["@user hi", "'tis good"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn json_strings_come_back(text in "([a-z é好]{0,20}[\"\\\\\x00-\x1f]?){0,4}") {
            let mut out = Vec::new();
            write_json_string(&mut out, &text);
            prop_assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);
        }

        #[test]
        fn numbers_are_written_as_the_standard_library_would(steps in -200_000..200_000) {
            let (number, mut out) = (f64::from(steps) / 10_000.0, Vec::new());
            write_number(&mut out, number);
            prop_assert_eq!(String::from_utf8(out).unwrap(), format!("{number:.4}"));
        }
    }
}
