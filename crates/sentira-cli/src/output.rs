//! Where a command's results go, and keeping them from doing harm.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread::sleep,
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use sentira::report::{Block, Document};
use sentira_io::{Output, Table};
use serde::Serialize;

use crate::{console::Console, input::real_path, print};

/// The options of a command whose result is figures.
#[derive(clap::Args)]
pub struct Figures {
    /// Write a page to this .html file, or the figures to this .json file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    pub json: bool,
}

pub struct Destination {
    /// A file, and whether it is for JSON.
    file: Option<(Output, bool)>,
    prints_json: bool,
}

impl Figures {
    pub fn path(&self) -> Option<&Path> {
        real_path(self.output.as_deref())
    }

    /// Fails now, before the work, if the file cannot be written.
    pub fn open(&self, table: Option<&Table>) -> Result<Destination> {
        let Some(path) = self.path() else { return Ok(Destination { file: None, prints_json: self.json }) };
        let is_json = match path.extension().map(|own| own.to_string_lossy().to_ascii_lowercase()).as_deref() {
            Some("html" | "htm") => false,
            Some("json") => true,
            None => self.json,
            Some(_) => {
                bail!("{} is named like neither a page nor JSON; end its name with .html or .json", path.display())
            }
        };
        let output = guarded(|| Output::create_file(path, table))?;
        Ok(Destination { file: Some((output, is_json)), prints_json: self.json && !is_json })
    }
}

impl Destination {
    /// `text` is what is printed if neither a file nor JSON was asked for.
    pub fn write(
        self,
        figures: &impl Serialize,
        page: impl FnOnce() -> String,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        let has_file = self.file.is_some();
        if let Some((output, is_json)) = self.file {
            output.save(if is_json { print::to_json(figures)? } else { page() }.as_bytes())?;
        }
        if self.prints_json {
            print::result(&print::to_json(figures)?)?;
        } else if !has_file {
            print::result(&text())?;
        }
        Ok(())
    }

    /// The same where one set of blocks makes both the page and the text.
    pub fn write_blocks(
        self,
        figures: &impl Serialize,
        title: &str,
        subject: String,
        blocks: Vec<Block>,
    ) -> Result<()> {
        let document = Document { title: title.to_owned(), subject, blocks };
        self.write(figures, || document.to_html(), || print::document(&document.blocks))
    }
}

/// Refuses an output that is another file that the command reads or writes.
pub fn check_differs(output: Option<&Path>, other: Option<&Path>, what: &str) -> Result<()> {
    if let (Some(output), Some(other)) = (output, other) {
        let same = other.is_file() && output.is_file() && same_file::is_same_file(other, output)?;
        let same_name = !other.exists() && std::path::absolute(other).ok() == std::path::absolute(output).ok();
        ensure!(!same && !same_name, "the output is the {what} file; write to another file");
    }
    Ok(())
}

/// Creates an output whose unfinished file is removed if the program is interrupted.
pub fn guarded(create: impl FnOnce() -> Result<Output, sentira_io::Error>) -> Result<Output> {
    static PARTIALS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    // The signals are then another program's to handle.
    if Console::current().is_some() {
        return Ok(create()?);
    }
    // This fails, rightly, if it is set already, or where signals are ignored, as under nohup.
    let _ = ctrlc::try_set_handler(|| {
        // A file that is being created is waited for, but not a named pipe that nobody opens.
        let locked = (0..100).find_map(|_| PARTIALS.try_lock().inspect_err(|_| sleep(Duration::from_millis(10))).ok());
        locked.iter().flat_map(|partials| partials.iter()).for_each(|partial| _ = std::fs::remove_file(partial));
        std::process::exit(130);
    });
    let mut partials = PARTIALS.lock().unwrap_or_else(PoisonError::into_inner);
    let output = create()?;
    partials.extend(output.partial_path().map(Path::to_owned));
    Ok(output)
}
