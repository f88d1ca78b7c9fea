//! Writes lexicons and review files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::HumanCount;
use sentira::lexicon::{Cell, Lexicon, Sheet};
use sentira_io::{Format, Output, Table, Value, save_table};

use crate::{input::real_path, lexicons, output::guarded, print::counted};

/// Fails now, before the work, if the file cannot be written or is one of `inputs`.
pub fn open(path: Option<&Path>, inputs: &[PathBuf], table: Option<&Table>) -> Result<Output> {
    lexicons::check_output(real_path(path), inputs)?;
    let output = guarded(|| Output::create_table(real_path(path), Format::Tsv, table))?;
    Ok(output)
}

pub fn save(output: Output, Sheet { columns, rows }: &Sheet) -> Result<()> {
    let values = rows.iter().map(|cells| {
        Vec::from_iter(cells.iter().map(|cell| match cell {
            Cell::Text(text) => Value::Text(text),
            Cell::Number(number) => Value::Number(*number),
            Cell::Empty => Value::Empty,
        }))
    });
    save_table(output, columns.iter().map(|&name| name.to_owned()).collect(), 0, &Vec::from_iter(values))?;
    Ok(())
}

pub fn describe(Lexicon { entries, .. }: &Lexicon) -> String {
    let count = |sign: f64| HumanCount(entries.iter().filter(|entry| entry.score * sign > 0.0).count() as u64);
    format!("{}: {} positive, {} negative", counted(entries.len(), "term"), count(1.0), count(-1.0))
}
