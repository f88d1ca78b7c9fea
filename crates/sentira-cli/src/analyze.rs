//! `sentira analyze`.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sentira::{Analyzer, Prediction, Status};
use sentira_io::{Annotator, Fields, Format, Job, Output, Progress, ReadOptions, Table};

use crate::{
    fields::Lists,
    scoring::{Scoring, open_model},
    summary::{Counts, Summary},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .txt (one text a line), .csv, .tsv or .jsonl file, perhaps with .gz; none or - is standard input
    file: Option<PathBuf>,
    /// The text column's name or number, where it is not evident
    #[arg(long, value_name = "COL")]
    text: Option<String>,
    #[command(flatten)]
    scoring: Scoring,
    /// Write to this file, which appears only when complete; its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lists: Lists,
    /// Name the new columns NAME, NAME_score and so on
    #[arg(long, value_name = "NAME", default_value = "sentiment")]
    prefix: String,
    /// Give a row that cannot be read the status bad_row, and carry on
    #[arg(long)]
    keep_going: bool,
    /// How many threads score [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print no progress and no closing count
    #[arg(short, long)]
    quiet: bool,

    /// The input's format, whatever its extension: txt, csv, tsv or jsonl
    #[arg(long, help_heading = "Formats")]
    format: Option<Format>,
    /// The output's format: csv, tsv or jsonl [default: the input's; jsonl for lines of text]
    #[arg(long, value_name = "FORMAT", help_heading = "Formats")]
    output_format: Option<Format>,
    /// The input's encoding, if it is not UTF-8 and has no byte-order mark, such as windows-1252
    #[arg(long, help_heading = "Formats")]
    encoding: Option<String>,
    /// The first row of the CSV or TSV is data
    #[arg(long, help_heading = "Formats")]
    no_header: bool,
    /// Write CSV and TSV cells exactly, even those that a spreadsheet would run as formulas
    #[arg(long, help_heading = "Formats")]
    exact: bool,
}

struct Worker<'m> {
    analyzer: Analyzer<'m>,
    lists: Lists,
    counts: Counts,
}

impl Annotator for Worker<'_> {
    fn annotate(&mut self, text: Option<&str>, fields: &mut Fields) {
        let mut reading = self.analyzer.read(text.unwrap_or_default());
        let prediction = if text.is_some() { reading.prediction() } else { Prediction::unscored(Status::BadRow) };
        self.counts.add(&prediction);
        self.lists.write(&prediction, &mut reading, fields);
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let started = Instant::now();
    let Arguments { scoring, lists, .. } = arguments;
    let [input, output_path] =
        [&arguments.file, &arguments.output].map(|path| path.as_deref().filter(|&path| path != Path::new("-")));
    let prefix = arguments.prefix.trim_end_matches('_');
    ensure!(!prefix.is_empty(), "--prefix is empty; give the new columns a name, such as --prefix predicted");
    if let (Some(model), Some(output)) = (&scoring.model, output_path) {
        let same = model.is_file() && output.is_file() && same_file::is_same_file(model, output)?;
        ensure!(!same, "the output is the model file; write to another file");
    }
    let model = open_model(scoring.model.as_deref())?;
    // Checks --lang before any input is awaited.
    scoring.analyzer(&model)?;

    let options = ReadOptions {
        format: arguments.format,
        text: arguments.text.clone(),
        encoding: arguments.encoding.clone(),
        no_header: arguments.no_header,
    };
    let table = Table::open(input, &options)?;
    let output = Output::create(output_path, arguments.output_format, &table)?;
    if let Some(partial) = output.partial_path() {
        remove_if_interrupted(partial.to_owned());
    }
    let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let job = Job {
        added: lists.names(prefix),
        threads: arguments.threads.and_then(|threads| NonZeroUsize::new(threads.into())).unwrap_or_else(cores),
        keep_going: arguments.keep_going,
        exact: arguments.exact,
    };
    let (text_column, title_rows) = (table.text_column().to_owned(), table.title_rows());

    // Results on the terminal show progress by themselves.
    let shows_progress = !arguments.quiet && (output_path.is_some() || !io::stdout().is_terminal());
    let bar = if shows_progress { ProgressBar::no_length() } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{msg} ({elapsed})")?);
    let worker = || Worker {
        analyzer: scoring.analyzer(&model).expect("--lang was checked"),
        lists: *lists,
        counts: Counts::default(),
    };
    let finished = sentira_io::annotate(table, output, &job, worker, |progress| show(&bar, progress));
    bar.finish_and_clear();

    let (workers, totals) = finished?;
    if !arguments.quiet {
        let counts = workers.into_iter().map(|worker| worker.counts).sum();
        Summary { counts, totals, text_column, title_rows, elapsed: started.elapsed() }.print();
    }
    Ok(())
}

fn show(bar: &ProgressBar, Progress { rows, share }: Progress) {
    if !bar.is_hidden() {
        let percent = share.map_or(String::new(), |share| format!(", {:.0}% of the file", 100.0 * share));
        bar.set_message(format!("{} rows{percent}", HumanCount(rows)));
    }
}

fn remove_if_interrupted(partial: PathBuf) {
    // This fails, rightly, where signals are already ignored, as under nohup.
    let _ = ctrlc::try_set_handler(move || {
        let _ = std::fs::remove_file(&partial);
        std::process::exit(130);
    });
}
