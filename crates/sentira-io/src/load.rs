//! Reads some of a table's columns into memory.

use crate::{
    batch::Batch,
    error::{Error, RowError},
    options::OtherColumn,
    table::Table,
    wanted::Wanted,
};

/// A cell for each row, in each column that was asked for.
#[derive(Debug, Default)]
pub struct Loaded {
    /// The text columns.
    pub texts: Vec<Vec<String>>,
    /// The others. A JSON list or object is kept as it was written.
    pub others: Vec<Vec<String>>,
    /// Their names, as the table spells them.
    pub other_names: Vec<String>,
    /// The rows that could not be read, whose cells are empty.
    pub bad_rows: Vec<RowError>,
    /// The index of each of those.
    pub bad_indexes: Vec<usize>,
    /// Rows with nothing in any of their columns, which were left out.
    pub blank_rows: u64,
    /// Each file's first row, and its name.
    files: Vec<(usize, String)>,
}

impl Loaded {
    /// The name of the file that a row is from.
    pub fn file_of(&self, row: usize) -> &str {
        self.files.iter().rfind(|(first, _)| *first <= row).map_or("", |(_, name)| name)
    }
}

impl Table {
    /// Reads the text columns and `others`. A bad row is an error, unless `keep_going` is set.
    pub fn load(mut self, others: &[OtherColumn], keep_going: bool) -> Result<Loaded, Error> {
        let wanted = Wanted::new(&self.layout, others, keep_going)?;
        let mut loaded = Loaded {
            texts: vec![Vec::new(); self.layout.text_columns.len()],
            others: vec![Vec::new(); others.len()],
            other_names: wanted.names.clone(),
            ..Loaded::default()
        };
        let (mut batch, mut present) = (Batch::default(), vec![false; others.len()]);
        loop {
            self.records.next_batch(&mut batch)?;
            if batch.records.is_empty() {
                return wanted
                    .check_present(&present)
                    .map(|()| Loaded { blank_rows: self.records.blank_rows, ..loaded });
            }
            if loaded.files.last().is_none_or(|(_, name)| *name != batch.file) {
                loaded.files.push((loaded.texts[0].len(), batch.file.clone()));
            }
            wanted.for_each_row(&mut batch, &mut present, |row| {
                let cells = row.unwrap_or_else(|bad| {
                    loaded.bad_rows.push(bad);
                    loaded.bad_indexes.push(loaded.texts[0].len());
                    &[]
                });
                for (index, column) in loaded.texts.iter_mut().chain(&mut loaded.others).enumerate() {
                    column.push(cells.get(index).copied().unwrap_or_default().to_owned());
                }
            })?;
        }
    }
}
