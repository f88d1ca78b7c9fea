//! Picks the text columns and some others out of each row.

use std::borrow::Cow;

use crate::{
    batch::Batch,
    columnar::render,
    columns::named_column,
    error::{Error, RowError},
    format::Format,
    json,
    layout::Layout,
    options::OtherColumn,
    row::Row,
};

pub(crate) struct Wanted<'a> {
    layout: &'a Layout,
    /// Each other column, or why there is none. A JSON field may yet appear in any row.
    found: Vec<Result<usize, String>>,
    /// Their names, as the table spells them.
    pub names: Vec<String>,
    keep_going: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(layout: &'a Layout, others: &[OtherColumn], keep_going: bool) -> Result<Self, Error> {
        let found: Vec<_> = others.iter().map(|other| named_column(&layout.columns, &other.name, other.flag)).collect();
        let is_text =
            |found: &Result<usize, _>| found.as_ref().is_ok_and(|column| layout.text_columns.contains(column));
        if let Some((other, _)) = others.iter().zip(&found).find(|(_, found)| is_text(found)) {
            return Err(Error::file(&layout.name, format!("{} names the text column; give it another", other.flag)));
        }
        let name = |(other, found): (&OtherColumn, &Result<usize, _>)| {
            found.as_ref().map_or(&other.name, |&column| &layout.columns[column]).clone()
        };
        let wanted = Self { layout, names: others.iter().zip(&found).map(name).collect(), found, keep_going };
        wanted.check_present(&vec![layout.format == Format::JsonLines; others.len()]).map(|()| wanted)
    }

    /// Refuses a column that is neither in the header nor `present` in some row.
    pub fn check_present(&self, present: &[bool]) -> Result<(), Error> {
        let problem = self.found.iter().zip(present).find_map(|(found, &is)| found.as_ref().err().filter(|_| !is));
        problem.map_or(Ok(()), |problem| Err(Error::file(&self.layout.name, problem)))
    }

    /// Calls `each` with every row's texts and then its other cells, or with what is wrong with it if that is no error.
    pub fn for_each_row(
        &self,
        batch: &mut Batch,
        present: &mut [bool],
        mut each: impl FnMut(Result<&[&str], RowError>),
    ) -> Result<(), Error> {
        let Self { layout, found, names, keep_going } = self;
        render(batch, layout, |column| found.contains(&Ok(column)))
            .map_err(|problem| Error::file(&batch.file, problem))?;
        let (mut row, mut members) = (Row::default(), Vec::<Cow<str>>::new());
        for record in &batch.records {
            if let Err(fault) = row.decode(layout, batch, record) {
                let bad = RowError { file: batch.file.clone(), row: record.row, line: record.line, fault };
                if !keep_going {
                    return Err(Error::Row(bad));
                }
                each(Err(bad));
                continue;
            }
            members.clear();
            for (name, present) in names.iter().zip(&mut *present).filter(|_| layout.format == Format::JsonLines) {
                let value = row.member(name);
                *present |= value.is_some();
                members.push(json::text_of(value.unwrap_or("null")));
            }
            let texts = (0..layout.text_columns.len()).map(|field| row.text(layout, field));
            let cells = found.iter().flatten().filter(|_| members.is_empty()).map(|&column| row.cell(layout, column));
            each(Ok(&Vec::from_iter(texts.chain(cells).chain(members.iter().map(|member| &**member)))));
        }
        Ok(())
    }
}
