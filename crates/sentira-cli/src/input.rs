//! The options of every command that reads a table.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use sentira_io::{Format, Frame, OtherColumn, ReadOptions, Scanned, Table};

use crate::{
    console::{Console, pool, threads_or_cores},
    print::{counted, note},
};

#[derive(clap::Args)]
pub struct Input {
    /// A .txt (one text a line), .csv, .tsv, .jsonl, .json, .xlsx, .parquet or .conllu file, perhaps with .gz or .zst, or several, or a folder of texts or of Parquet files; none or - is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The text column's name or number, where it is not evident; or several, such as title,pros,cons
    #[arg(long, value_name = "COL")]
    text: Vec<String>,
    /// Carry on past a row that cannot be read, and count it
    #[arg(long, help_heading = "Running")]
    pub keep_going: bool,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Running")]
    threads: Option<u16>,
    /// Print no progress and no counts
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,

    /// The input's format, whatever its extension: txt, csv, tsv, jsonl, json, xlsx, parquet or conllu
    #[arg(long, help_heading = "Formats")]
    format: Option<Format>,
    /// A workbook's sheet, by name or number, where it is not evident
    #[arg(long, value_name = "NAME", help_heading = "Formats")]
    sheet: Option<String>,
    /// The input's encoding, if it is not UTF-8 and has no byte-order mark, such as windows-1252
    #[arg(long, help_heading = "Formats")]
    encoding: Option<String>,
    /// The first row of the CSV, TSV or sheet is data
    #[arg(long, help_heading = "Formats")]
    no_header: bool,
    #[arg(skip)]
    pub upload: Option<Upload>,
}

/// What is known of a file that was sent to the server.
#[derive(Clone)]
pub struct Upload {
    /// What its sender called it.
    pub name: String,
    pub most_bytes: usize,
}

/// `None` for standard input or output.
pub fn real_path(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

fn unnamed() -> String {
    Console::current().map_or("standard input", |_| Frame::NAME).to_owned()
}

impl Input {
    /// `fields` are the columns that a model was trained on.
    pub fn open(&self, fields: &[String], others: &[OtherColumn]) -> Result<Table> {
        self.open_with(self.format, fields, others)
    }

    /// Whatever its name.
    pub fn open_as(&self, format: Format) -> Result<Table> {
        self.open_with(Some(format), &[], &[])
    }

    fn open_with(&self, format: Option<Format>, fields: &[String], others: &[OtherColumn]) -> Result<Table> {
        let options = ReadOptions {
            format,
            text: self.text.clone(),
            usual_text: fields.to_vec(),
            others: others.to_vec(),
            sheet: self.sheet.clone(),
            encoding: self.encoding.clone(),
            no_header: self.no_header,
            most_bytes: self.upload.as_ref().map(|own| own.most_bytes),
        };
        let files = sentira_io::with_parts(&self.files);
        let mut table = match Console::current().as_ref().and_then(|own| own.frame.as_ref()) {
            Some(frame) => Table::of_frame(frame, &options)?,
            None => Table::open(real_path(files.first().map(PathBuf::as_path)), &options)?,
        };
        files.iter().skip(1).try_for_each(|path| table.append(path))?;
        let named = table.text_columns().len();
        anyhow::ensure!(
            self.text.is_empty() || fields.len() < 2 || named == fields.len(),
            "the model reads {} text columns ({}), and --text names {named}; name one for each, in that order",
            fields.len(),
            fields.join(", ")
        );
        table.notes().iter().filter(|_| !self.quiet).for_each(note);
        Ok(table)
    }

    pub fn name(&self) -> String {
        let first = self.first().map_or_else(unnamed, |path| path.display().to_string());
        if self.files.len() > 1 { format!("{first} and the files after it") } else { first }
    }

    /// The name without its folders, for a page that is handed on.
    pub fn title(&self) -> String {
        let first = self.first().map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
        let others = (self.files.len() > 1).then(|| format!(" and {}", counted(self.files.len() - 1, "more file")));
        let sent = self.upload.as_ref().map(|own| own.name.clone());
        sent.or(first.map(Into::into)).unwrap_or_else(unnamed) + &others.unwrap_or_default()
    }

    /// Does the work on `--threads` threads, and meanwhile shows a terminal that it is going on,
    /// unless `doing` is empty.
    pub fn work<T: Send, E>(&self, doing: &'static str, work: impl FnOnce() -> Result<T, E> + Send) -> Result<T>
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        self.run(doing, work)?.with_context(|| self.name())
    }

    /// The same for work whose errors say where they are.
    pub fn run<T: Send>(&self, doing: &'static str, work: impl FnOnce() -> T + Send) -> Result<T> {
        let pool = pool(Console::current(), self.threads().get())?;
        if !self.shows_progress() || doing.is_empty() {
            return Ok(pool.install(work));
        }
        let bar = ProgressBar::new_spinner();
        bar.set_style(ProgressStyle::with_template("{msg} ({elapsed})")?);
        bar.set_message(doing);
        bar.enable_steady_tick(Duration::from_millis(250));
        let done = pool.install(work);
        bar.finish_and_clear();
        Ok(done)
    }

    pub fn shows_progress(&self) -> bool {
        !self.quiet && Console::current().is_none()
    }

    /// Says how many rows could not be read, if any could not.
    pub fn note_bad_rows(&self, Scanned { bad_rows, first_bad_row, .. }: &Scanned) {
        if let Some(first) = first_bad_row.as_ref().filter(|_| !self.quiet) {
            note(format!("  skipped: {} that could not be read, such as {first}", counted(*bad_rows, "row")));
        }
    }

    fn first(&self) -> Option<&Path> {
        real_path(self.files.first().map(PathBuf::as_path))
    }

    pub fn threads(&self) -> NonZeroUsize {
        threads_or_cores(self.threads)
    }
}
