//! A table: one file, or several that are alike.

use std::path::Path;

use crate::{
    chain::Chain,
    columns::{listed, same_name},
    error::Error,
    format::Format,
    opening::{Layout, Opened},
    options::ReadOptions,
};

/// An open table, positioned at its first row.
pub struct Table {
    pub(crate) layout: Layout,
    pub(crate) records: Chain,
    /// What it is written as, unless another format is asked for.
    pub(crate) usual_output: Format,
    title_rows: usize,
}

impl Table {
    /// Opens a file or a folder, or with `None` standard input.
    pub fn open(path: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        let Opened { layout, records, usual_output, title_rows } = Opened::new(path, options)?;
        Ok(Self { layout, records: Chain::new(records, options), usual_output, title_rows })
    }

    /// Adds a file's rows after these. It is checked now, so that a wrong one stops a run before it starts.
    pub fn append(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.display().to_string();
        if path.exists() && !path.is_file() {
            return Err(Error::file(&name, "only the first input may be a folder or a pipe; name files"));
        }
        // Jobs that write many parts often leave some empty.
        if path.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            return Ok(());
        }
        let other = Opened::new(Some(path), &self.records.options)?;
        self.layout.take_in(&other.layout).map_err(|problem| Error::file(&name, problem))?;
        self.title_rows += other.title_rows;
        self.records.later.push_back(path.to_owned());
        Ok(())
    }

    /// The names of the text columns.
    pub fn text_columns(&self) -> Vec<String> {
        self.layout.text_columns.iter().map(|&column| self.layout.columns[column].clone()).collect()
    }

    /// How many rows of titles or notes stand above the header, and are left out.
    pub fn title_rows(&self) -> usize {
        self.title_rows
    }

    /// How many of a folder's text files lie beside sub-folders, and are left out.
    pub fn passed_over(&self) -> usize {
        self.records.current.source.passed_over
    }
}

impl Layout {
    /// Makes this the layout of another file's rows too; or says why it cannot be.
    fn take_in(&mut self, other: &Self) -> Result<(), String> {
        let kind = |layout: &Self| if layout.format == Format::Tsv { Format::Csv } else { layout.format };
        let texts =
            |layout: &Self| Vec::from_iter(layout.text_columns.iter().map(|&column| layout.columns[column].clone()));
        let same = |a: &[String], b: &[String]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_name(a, b));
        let first = &self.name;
        if kind(self) != kind(other) {
            return Err(format!("its format is not that of {first}; read them in separate runs"));
        }
        if self.format != Format::JsonLines && !same(&self.columns, &other.columns) {
            let [own, others] = [&self.columns, &other.columns].map(listed);
            return Err(format!(
                "its columns are {others}, and those of {first} are {own}; give them the same, in the same order"
            ));
        }
        if !same(&texts(self), &texts(other)) {
            return Err(format!(
                "its text is in {}, and that of {first} in {}; name it with --text",
                listed(&texts(other)),
                listed(&texts(self))
            ));
        }
        if self.format == Format::JsonLines {
            let new: Vec<_> = other.columns.iter().filter(|name| !self.columns.contains(name)).cloned().collect();
            self.columns.extend(new);
        }
        Ok(())
    }
}
