//! The options of every command that counts the terms of labelled rows.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;
use sentira::{
    Language,
    counts::{Counting, Counts, Gathered, Gatherer},
};
use sentira_io::{OtherColumn, Table};

use crate::{
    input::Input,
    print::{counted, excerpt, note},
};

#[derive(clap::Args)]
pub struct Counted {
    #[command(flatten)]
    pub input: Input,
    /// The column of labels or ratings
    #[arg(long, value_name = "COL", default_value = "label")]
    label: String,
    /// Take every text to be in this language
    #[arg(long, value_name = "ISO")]
    pub lang: Option<Language>,
}

pub fn is_counts(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".counts", ".counts.gz", ".counts.zst"].iter().any(|ending| name.ends_with(ending))
}

impl Counted {
    fn label(&self) -> [OtherColumn; 1] {
        [OtherColumn { name: self.label.clone(), flag: "--label" }]
    }

    /// `None` if the files are counts.
    pub fn open(&self) -> Result<Option<Table>> {
        let shards = self.input.files.iter().filter(|path| is_counts(path)).count();
        ensure!(
            [0, self.input.files.len()].contains(&shards),
            "some files are counts and some are texts; count the texts first, with -o NAME.counts"
        );
        (shards == 0).then(|| self.input.open(&[], &self.label())).transpose()
    }

    /// Counts the words of the table, or with none adds up the files of counts.
    pub fn count_words(&self, table: Option<Table>, counting: &Counting) -> Result<Counts> {
        let Some(table) = table else { return self.merge() };
        let gatherer = || {
            let mut gatherer = Gatherer::new(sentira::builtin(), counting);
            gatherer.language = self.lang;
            gatherer
        };
        self.count(table, counting, gatherer, Gatherer::add)
    }

    /// Counts whatever `add` gathers from each text and its label.
    pub fn count<W: Send>(
        &self,
        table: Table,
        counting: &Counting,
        worker: impl Fn() -> W + Send,
        add: impl Fn(&mut W, &str, &str, &mut Gathered) + Sync + Send,
    ) -> Result<Counts> {
        let (input, mut counts, mut skipped) = (&self.input, Counts::new(counting.clone()), 0);
        let read = |worker: &mut W, cells: &[&str], out: &mut Gathered| match cells {
            [text, label] => add(worker, text, label, out),
            _ => add(worker, &cells[..cells.len() - 1].join("\n"), cells[cells.len() - 1], out),
        };
        let take = |gathered: Gathered| {
            skipped += gathered.skipped;
            counts.add(&gathered).with_context(|| format!("{}, column {:?}", input.name(), self.label))
        };
        let scanned = input.run("counting", || table.scan(&self.label(), input.keep_going, worker, read, take))??;
        self.describe(&counts);
        if skipped > 0 && !input.quiet {
            note(format!("  skipped: {} with no label or no text", counted(skipped, "row")));
        }
        input.note_bad_rows(&scanned);
        Ok(counts)
    }

    fn merge(&self) -> Result<Counts> {
        let mut all = None::<Counts>;
        for path in &self.input.files {
            let file = sentira_io::open_text(path)?;
            let merged = match &mut all {
                Some(all) => all.merge(file),
                None => Counts::read(file).map(|first| all = Some(first)),
            };
            merged.with_context(|| format!("cannot use {}", path.display()))?;
        }
        all.context("no file of counts was named").inspect(|all| self.describe(all))
    }

    fn describe(&self, counts: &Counts) {
        let rows = counts.rows();
        let listed = rows.iter().take(12).map(|&(name, rows)| format!("{} ({})", excerpt(name, 30), HumanCount(rows)));
        if !self.input.quiet {
            let total = counted(rows.iter().map(|own| own.1).sum::<u64>(), "labelled row");
            note(format!("{total}: {}", Vec::from_iter(listed).join(", ")));
        }
    }
}
