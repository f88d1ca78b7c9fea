//! A table: one file, or several that are alike.

use std::path::{Path, PathBuf};

use crate::{
    batch::Batch,
    chain::Chain,
    columnar,
    columns::named_column,
    error::Error,
    format::Format,
    frame::Frame,
    head::Head,
    kind::Kind,
    layout::Layout,
    opening::Opened,
    options::{OtherColumn, ReadOptions},
    row::Row,
};

const FRAME_ROWS: usize = 1024;

/// An open table, positioned at its first row.
pub struct Table {
    pub(crate) layout: Layout,
    pub(crate) records: Chain,
    /// What it is written as, unless another format is asked for.
    pub(crate) usual_output: Format,
    /// The first file or folder; `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    title_rows: usize,
    notes: Vec<String>,
}

impl Table {
    /// Opens a file or a folder, or with `None` standard input.
    pub fn open(path: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        Ok(Self::of_opened(Opened::new(path, options)?, path, options))
    }

    /// Reads columns in memory, as it would a Parquet file.
    pub fn of_frame(frame: &Frame, options: &ReadOptions) -> Result<Self, Error> {
        let batches = Box::new(frame.batches(FRAME_ROWS).into_iter().map(Ok));
        let opened = columnar::of_arrays(Frame::NAME, batches, frame.schema(), frame.rows().max(1) as f64, options);
        let (Head { layout, .. }, reader) = opened.map_err(|problem| Error::file(Frame::NAME, problem))?;
        Ok(Self::of_opened(
            Opened { layout, reader, usual_output: Format::JsonLines, title_rows: 0, note: None },
            None,
            options,
        ))
    }

    fn of_opened(opened: Opened, path: Option<&Path>, options: &ReadOptions) -> Self {
        let Opened { layout, reader, usual_output, title_rows, note } = opened;
        let (records, path) = (Chain::new(&layout, reader, options), path.map(Path::to_owned));
        Self { layout, records, usual_output, path, title_rows, notes: Vec::from_iter(note) }
    }

    /// The names of its columns.
    pub fn columns(&self) -> &[String] {
        &self.layout.columns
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
        self.layout.take_in(&other.layout, columnar::common_field).map_err(|problem| Error::file(&name, problem))?;
        self.records.schema.clone_from(&self.layout.schema);
        self.title_rows += other.title_rows;
        self.notes.extend(other.note);
        self.records.later.push_back(path.to_owned());
        Ok(())
    }

    /// The names of the text columns.
    pub fn text_columns(&self) -> Vec<String> {
        self.layout.text_names()
    }

    /// Whether it has a column of this name.
    pub fn has_column(&self, name: &str) -> bool {
        named_column(&self.layout.columns, name, "").is_ok()
    }

    /// Whether it is CoNLL-U, and so has [`CONLLU_COLUMNS`](crate::CONLLU_COLUMNS).
    pub fn is_conllu(&self) -> bool {
        self.usual_output == Format::Conllu
    }

    /// Makes another column one of the texts, after those that there are.
    pub fn also_read(&mut self, OtherColumn { name, flag }: &OtherColumn) -> Result<(), Error> {
        let Layout { columns, text_columns, others, name: file, .. } = &mut self.layout;
        text_columns.push(named_column(columns, name, flag).map_err(|problem| Error::file(file, problem))?);
        *others += 1;
        Ok(())
    }

    /// How many rows of titles or notes stand above the header, and are left out.
    pub fn title_rows(&self) -> usize {
        self.title_rows
    }

    /// What else was left out, such as a workbook's other sheets, for the user to be told.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Reads JSON files once through, to find every field and what it holds. A pipe cannot be read twice.
    pub(crate) fn survey(&mut self) -> Result<(), Error> {
        let path = self.path.as_deref().filter(|path| path.is_file() && self.layout.format == Format::JsonLines);
        let Some(path) = path else { return Ok(()) };
        let Self { layout, mut records, .. } = Self::open(Some(path), &self.records.options)?;
        records.later.clone_from(&self.records.later);
        let mut batch = Batch::default();
        while records.next_batch(&mut batch).map(|()| !batch.records.is_empty())? {
            let mut row = Row::default();
            for record in &batch.records {
                // A bad row is reported when its turn comes.
                if row.read_object(&batch, record).is_ok() {
                    for (position, (name, value)) in row.members.iter().enumerate() {
                        self.layout.take_in_field(position, name, Kind::of_json(value));
                    }
                } else {
                    self.layout.kinds[layout.text_columns[0]] = Kind::Text;
                }
            }
        }
        Ok(())
    }
}
