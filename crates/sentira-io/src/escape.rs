//! Writes single values, so that text stays text in JSON, in a spreadsheet and on a terminal.

use std::borrow::Cow;

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Whether a spreadsheet would run the cell. A signed number, or a sign alone, is safe.
pub(crate) fn is_formula(cell: &str) -> bool {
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
