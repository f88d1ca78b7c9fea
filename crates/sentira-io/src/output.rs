//! Where results go. A file appears under its name only when it is complete.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::{
    columnar::Pipe, compression::Compression, error::Error, escape::printable, folder::is_text_file, format::Format,
    source::is_file, table::Table,
};

const NO_CONLLU: &str = "only `sentira parse` writes CoNLL-U; choose another format";

/// A file, or standard output, with its format.
pub struct Output {
    name: String,
    pub(crate) format: Format,
    pub(crate) compression: Option<Compression>,
    sink: Sink,
}

enum Sink {
    Stdout {
        is_terminal: bool,
    },
    /// A device or a named pipe, which cannot be replaced.
    Stream(File),
    Staged {
        partial: NamedTempFile,
        path: PathBuf,
    },
}

impl Output {
    /// Prepares to write `table` to a path, or with `None` to standard output. The format is the
    /// one given, or the extension's, or the table's own; lines of text become JSON Lines.
    pub fn create(path: Option<&Path>, format: Option<Format>, table: &Table) -> Result<Self, Error> {
        let usual = if table.is_conllu() { Format::JsonLines } else { table.usual_output };
        match named_format(path, format)?.unwrap_or(usual) {
            Format::Conllu => Err(Error::file(&output_name(path), NO_CONLLU)),
            format => Self::open(path, format, Some(table)),
        }
    }

    /// The same, but plain text is the annotator's own [lines](crate::Fields::lines), and is what lines of text stay.
    pub fn create_or_lines(path: Option<&Path>, format: Option<Format>, table: &Table) -> Result<Self, Error> {
        match named_format(path, format)?.unwrap_or(table.layout.format) {
            Format::Text => Self::open(path, Format::Conllu, Some(table)),
            _ => Self::create(path, format, table),
        }
    }

    /// Whether it takes an annotator's lines, and no fields.
    pub fn takes_lines(&self) -> bool {
        self.format == Format::Conllu
    }

    /// Prepares to write CoNLL-U, as the annotator's lines.
    pub fn create_conllu(path: Option<&Path>, table: &Table) -> Result<Self, Error> {
        match path.and_then(|path| Format::of_path(path, None).ok()?) {
            None | Some(Format::Conllu | Format::Text) => Self::open(path, Format::Conllu, Some(table)),
            Some(_) => Err(Error::file(&output_name(path), "parses are written as CoNLL-U; end its name with .conllu")),
        }
    }

    fn open(path: Option<&Path>, format: Format, table: Option<&Table>) -> Result<Self, Error> {
        let name = output_name(path);
        table.map_or(Ok(()), |table| check_is_not_input(path, table))?;
        let compression = path.and_then(Compression::of_path);
        if let Some(compression) = compression.filter(|_| format.is_binary()) {
            let extension = compression.extension();
            return Err(Error::file(
                &name,
                format!("this format is compressed already; drop .{extension} from its name"),
            ));
        }
        if format.is_binary() && path.is_none() && io::stdout().is_terminal() {
            return Err(Error::file(&name, "this format is not for a terminal; name a file with -o"));
        }
        let sink = path.map_or(Ok(Sink::Stdout { is_terminal: io::stdout().is_terminal() }), Sink::open);
        let sink = sink.map_err(|cause| Error::Write { file: name.clone(), cause })?;
        Ok(Self { name, format, compression, sink })
    }

    /// Prepares to write a table that the program makes, from `table` if there is one. Its format is the
    /// extension's, or else `usual`.
    pub fn create_table(path: Option<&Path>, usual: Format, table: Option<&Table>) -> Result<Self, Error> {
        match path.map(|path| Format::of_path(path, None)).transpose()?.flatten().unwrap_or(usual) {
            Format::Conllu => Err(Error::file(&output_name(path), NO_CONLLU)),
            format => Self::open(path, format, table),
        }
    }

    /// Prepares to write a file that is no table, all at once with [`Self::save`].
    pub fn create_file(path: &Path, table: Option<&Table>) -> Result<Self, Error> {
        Ok(Self { compression: None, ..Self::create_text(path, table)? })
    }

    /// The same for a text that is compressed if its name says so.
    pub fn create_text(path: &Path, table: Option<&Table>) -> Result<Self, Error> {
        Self::open(Some(path), Format::Text, table)
    }

    /// Writes the whole of it, as `write` does.
    pub fn save_with(mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let mut out = BufWriter::with_capacity(1 << 20, Pieces(&mut self));
        let written = write(&mut out).and_then(|()| out.flush());
        drop(out);
        written.map_err(|cause| Error::Write { file: self.name.clone(), cause })?;
        self.finish()
    }

    /// Writes the whole of it.
    pub fn save(self, bytes: &[u8]) -> Result<(), Error> {
        let packed = self.compression.map(|compression| compression.compress(bytes));
        self.end_with(packed.as_deref().unwrap_or(bytes))
    }

    /// Writes the rest of it, and gives it its name.
    pub(crate) fn end_with(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write(bytes).and_then(|()| self.finish())
    }

    /// The file that is being written, which a program that is interrupted should remove.
    pub fn partial_path(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Staged { partial, .. } => Some(partial.path()),
            _ => None,
        }
    }

    /// For a library that writes by itself.
    pub(crate) fn pipe(&self) -> Result<Pipe, String> {
        let inner: io::Result<Box<dyn Write + Send>> = match &self.sink {
            Sink::Stdout { .. } => Ok(Box::new(io::stdout())),
            Sink::Stream(file) => file.try_clone().map(|file| Box::new(file) as _),
            Sink::Staged { partial, .. } => partial.as_file().try_clone().map(|file| Box::new(file) as _),
        };
        inner.map(|inner| BufWriter::with_capacity(1 << 20, inner)).map_err(|cause| cause.to_string())
    }

    pub(crate) fn failure(&self, problem: String) -> Error {
        Error::Write { file: self.name.clone(), cause: io::Error::other(problem) }
    }

    /// Writes whole rows, with no buffering.
    pub(crate) fn write(&mut self, rows: &[u8]) -> Result<(), Error> {
        let written = self.sink.write(rows);
        written.map_err(|cause| Error::Write { file: self.name.clone(), cause })
    }

    fn finish(self) -> Result<(), Error> {
        let finished = match self.sink {
            Sink::Stdout { .. } => io::stdout().flush(),
            Sink::Stream(_) => Ok(()),
            // What replaces an old file must be on the disk before the old one goes.
            Sink::Staged { partial, path } => (if path.exists() { partial.as_file().sync_all() } else { Ok(()) })
                .and_then(|()| partial.persist(path).map(drop).map_err(|failure| failure.error)),
        };
        finished.map_err(|cause| Error::Write { file: self.name, cause })
    }
}

/// Compresses each piece that is written to it, if the output is compressed.
struct Pieces<'a>(&'a mut Output);

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let packed = self.0.compression.map(|compression| compression.compress(bytes));
        self.0.sink.write(packed.as_deref().unwrap_or(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn named_format(path: Option<&Path>, format: Option<Format>) -> Result<Option<Format>, Error> {
    path.filter(|_| format.is_none()).map_or(Ok(format), |path| Format::of_path(path, Some("--output-format")))
}

fn check_is_not_input(path: Option<&Path>, table: &Table) -> Result<(), Error> {
    let name = output_name(path);
    let existing = match path {
        Some(path) => path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
        None => Handle::stdout().ok(),
    };
    let mut files = table.path.iter().chain(&table.records.later).filter(|path| path.is_file());
    let stdin = Handle::stdin().ok().filter(|stdin| table.path.is_none() && is_file(stdin));
    if existing.is_some() && (existing == stdin || files.any(|path| Handle::from_path(path).ok() == existing)) {
        return Err(Error::file(&name, "the output is the input file; write to another file"));
    }
    let folder = table.path.as_ref().filter(|path| path.is_dir()).and_then(|path| path.canonicalize().ok());
    let is_inside = |path: &Path| path.canonicalize().ok().zip(folder).is_some_and(|(own, all)| own.starts_with(all));
    if path.is_some_and(|path| is_text_file(path) && is_inside(path)) {
        return Err(Error::file(&name, "the output is one of the input folder's texts; write to another file"));
    }
    Ok(())
}

fn output_name(path: Option<&Path>) -> String {
    path.map_or("standard output".to_owned(), |path| path.display().to_string())
}

impl Sink {
    fn write(&mut self, rows: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout { is_terminal: true } => {
                io::stdout().write_all(printable(&String::from_utf8_lossy(rows)).as_bytes())
            }
            Self::Stdout { .. } => io::stdout().write_all(rows),
            Self::Stream(file) => file.write_all(rows),
            Self::Staged { partial, .. } => partial.as_file().write_all(rows),
        }
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return File::options().write(true).open(path).map(Self::Stream);
        }
        // Through a link, it is the target that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let partial = tempfile::Builder::new()
            .prefix(".sentira-")
            .suffix(".partial")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = existing {
            partial.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Staged { partial, path })
    }
}
