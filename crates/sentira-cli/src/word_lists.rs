//! Files with a word on each line.

use std::path::Path;

use anyhow::{Result, ensure};
use sentira_io::read_text;

/// The cells of each line that has any.
fn lines(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let cells = |line| str::split(line, [',', ';', '\t', ' ']).map(|cell| cell.trim_matches('"'));
    let lines = text.split(['\r', '\n']).map(move |line| Vec::from_iter(cells(line).filter(|cell| !cell.is_empty())));
    lines.filter(|cells| !cells.is_empty())
}

/// The first word of each line, so that a list may have counts too.
pub fn words(path: &Path) -> Result<Vec<String>> {
    Ok(lines(&read_text(path)?).map(|cells| cells[0].to_owned()).collect())
}

/// Each word with its count, which may stand on either side of it.
pub fn counts(path: &Path) -> Result<Vec<(String, f64)>> {
    let counted = |cells: Vec<&str>| {
        let at = cells.iter().rposition(|cell| cell.parse::<f64>().is_ok_and(f64::is_finite))?;
        Some((cells.get(if at == 0 { 1 } else { at - 1 })?.to_string(), cells[at].parse().ok()?))
    };
    let counts = Vec::from_iter(lines(&read_text(path)?).filter_map(counted));
    ensure!(!counts.is_empty(), "{} has no counts; write a word and its count on each line", path.display());
    Ok(counts)
}
