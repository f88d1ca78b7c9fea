//! Parses that come with the rows, in CoNLL-U.

use anyhow::{Context, Result};
use sentira::syntax::{ConlluError, Sentence, read_conllu};
use sentira_io::{CONLLU_COLUMNS, Loaded, OtherColumn, Table};

#[derive(clap::Args)]
pub struct Parsed {
    /// A column with each row's parse in CoNLL-U, to take in place of a parser's [default: a .conllu file's own]
    #[arg(long, value_name = "COL", help_heading = "Formats")]
    parsed: Option<String>,
}

impl Parsed {
    /// The column of parses, and in a CoNLL-U file that of their first lines; or none.
    pub fn columns(&self, table: &Table) -> Vec<OtherColumn> {
        match &self.parsed {
            Some(name) => vec![OtherColumn { name: name.clone(), flag: "--parsed" }],
            None => own_columns(table),
        }
    }
}

fn own_columns(table: &Table) -> Vec<OtherColumn> {
    let names = CONLLU_COLUMNS.into_iter().filter(|_| table.is_conllu());
    names.map(|name| OtherColumn { name: name.to_owned(), flag: "--parsed" }).collect()
}

/// A row's sentences, from its cells in those columns.
pub fn sentences(cells: &[&str]) -> Result<Vec<Sentence>, String> {
    read_conllu(cells[0]).map_err(|ConlluError { line, problem }| {
        match cells.get(1).and_then(|first| first.parse::<usize>().ok()) {
            Some(first) => format!("line {}: {problem}", first + line - 1),
            None => format!("line {line} of its parse: {problem}"),
        }
    })
}

/// The same for every row of the columns that were loaded after the first few.
pub fn all_sentences(loaded: &Loaded, before: usize) -> Result<Vec<Vec<Sentence>>> {
    let columns = &loaded.others[before..];
    let of_row = |row: usize| {
        let read =
            sentences(&Vec::from_iter(columns.iter().map(|cells| cells[row].as_str()))).map_err(anyhow::Error::msg);
        let place = if columns.len() > 1 { String::new() } else { format!(", row {}", row + 1) };
        read.with_context(|| format!("{}{place}", loaded.file_of(row)))
    };
    (0..columns.first().map_or(0, Vec::len)).map(of_row).collect()
}

/// Every sentence of a CoNLL-U file.
pub fn treebank(table: Table, name: &str) -> Result<Vec<Sentence>> {
    anyhow::ensure!(table.is_conllu(), "{name} is not in CoNLL-U; end its name with .conllu, or pass --format conllu");
    let columns = own_columns(&table);
    let rows = all_sentences(&table.load(&columns, false)?, 0)?;
    Ok(rows.into_iter().flatten().collect())
}
