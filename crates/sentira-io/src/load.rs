//! Reads some of a table's columns into memory.

use crate::{
    batch::Batch,
    columnar::render,
    columns::named_column,
    error::{Error, RowError},
    format::Format,
    json,
    options::OtherColumn,
    row::Row,
    table::Table,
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
        let layout = &self.layout;
        let found: Vec<_> = others.iter().map(|other| named_column(&layout.columns, &other.name, other.flag)).collect();
        // A JSON field may first appear in any row.
        let mut missing: Vec<_> = found.iter().map(|found| found.clone().err()).collect();
        let check = |missing: &[Option<String>]| {
            missing.iter().flatten().next().map_or(Ok(()), |problem| Err(Error::file(&layout.name, problem)))
        };
        if layout.format != Format::JsonLines {
            check(&missing)?;
        }
        if let Some((other, _)) = others
            .iter()
            .zip(&found)
            .find(|(_, found)| found.as_ref().is_ok_and(|column| layout.text_columns.contains(column)))
        {
            return Err(Error::file(&layout.name, format!("{} names the text column; give it another", other.flag)));
        }
        let name = |(other, found): (&OtherColumn, &Result<usize, _>)| {
            found.as_ref().map_or(&other.name, |&column| &layout.columns[column]).clone()
        };
        let mut loaded = Loaded {
            texts: vec![Vec::new(); layout.text_columns.len()],
            others: vec![Vec::new(); others.len()],
            other_names: others.iter().zip(&found).map(name).collect(),
            ..Loaded::default()
        };
        let mut batch = Batch::default();
        loop {
            self.records.next_batch(&mut batch)?;
            if batch.records.is_empty() {
                return check(&missing).map(|()| Loaded { blank_rows: self.records.blank_rows, ..loaded });
            }
            render(&mut batch, layout, |column| found.contains(&Ok(column)))
                .map_err(|problem| Error::file(&batch.file, problem))?;
            if loaded.files.last().is_none_or(|(_, name)| *name != batch.file) {
                loaded.files.push((loaded.texts[0].len(), batch.file.clone()));
            }
            let mut row = Row::default();
            for record in &batch.records {
                if let Err(fault) = row.decode(layout, &batch, record) {
                    let bad = RowError { file: batch.file.clone(), row: record.row, line: record.line, fault };
                    if !keep_going {
                        return Err(Error::Row(bad));
                    }
                    loaded.bad_rows.push(bad);
                    loaded.bad_indexes.push(loaded.texts[0].len());
                    loaded.texts.iter_mut().chain(&mut loaded.others).for_each(|cells| cells.push(String::new()));
                    continue;
                }
                for (field, cells) in loaded.texts.iter_mut().enumerate() {
                    cells.push(row.text(layout, field).to_owned());
                }
                for (index, cells) in loaded.others.iter_mut().enumerate() {
                    cells.push(match (&found[index], layout.format) {
                        (&Ok(column), format) if format != Format::JsonLines => row.cell(layout, column).to_owned(),
                        _ => {
                            let value = row.member(&loaded.other_names[index]);
                            missing[index].take_if(|_| value.is_some());
                            json::text_of(value.unwrap_or("null")).into_owned()
                        }
                    });
                }
            }
        }
    }
}
