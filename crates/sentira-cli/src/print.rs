//! Writes for people to read. Users' text never reaches a terminal raw.

use std::{
    fmt::Display,
    io::{self, Write},
};

use sentira::report::Block;
pub use sentira::report::excerpt;
use sentira_io::printable;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::console::Console;

/// Writes a result to standard output.
pub fn result(text: &str) -> io::Result<()> {
    match Console::current() {
        Some(console) => console.print(false, text),
        None => io::stdout().write_all(printable(text).as_bytes())?,
    }
    Ok(())
}

/// The members of two JSON objects, as one.
#[derive(Serialize)]
pub struct Both<'a, T> {
    #[serde(flatten)]
    pub figures: &'a T,
    #[serde(flatten)]
    pub more: serde_json::Value,
}

pub fn to_json(figures: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(figures)? + "\n")
}

/// Writes both to standard output.
pub fn json(figures: &impl Serialize, more: serde_json::Value) -> anyhow::Result<()> {
    Ok(result(&to_json(&Both { figures, more })?)?)
}

/// Blocks as text, with a gap before each heading and after each table. Warnings go to standard error
/// apart, and charts only to a page.
pub fn document(blocks: &[Block]) -> String {
    let (mut text, mut after_table) = (String::new(), false);
    for block in blocks {
        let (lines, wants_gap) = match block {
            Block::Heading(heading) => (format!("{heading}\n"), true),
            Block::Text(line) => (format!("{line}\n"), after_table),
            Block::Table { rows, is_text, .. } => (columns(rows, |column| is_text[column]), after_table),
            Block::Bars { .. } | Block::Scatters(_) | Block::Warning(_) => continue,
        };
        text.extend([if wants_gap && !text.is_empty() { "\n" } else { "" }, &lines]);
        after_table = matches!(block, Block::Table { .. });
    }
    text
}

/// Writes a line to standard error. If that has been closed, the work is still worth finishing.
pub fn note(line: impl Display) {
    match Console::current() {
        Some(console) => console.print(true, &format!("{line}\n")),
        None => _ = writeln!(io::stderr(), "{}", printable(&line.to_string())),
    }
}

pub fn counted(count: impl TryInto<usize>, noun: &str) -> String {
    sentira::report::counted(count.try_into().unwrap_or(usize::MAX), noun)
}

pub fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

/// Lines up cells. Columns for which `is_text` holds go to the left, and the rest to the right.
pub fn columns(rows: &[Vec<String>], is_text: impl Fn(usize) -> bool) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if is_text(column) { format!("  {cell}{padding}") } else { format!("  {padding}{cell}") }
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A row of a table, from its first cell and the rest.
pub fn row(first: impl Display, rest: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    [first.to_string()].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}
