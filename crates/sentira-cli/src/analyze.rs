//! `sentira analyze`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Instant,
};

use anyhow::{Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sentira::{Analyzer, Prediction, Status};
use sentira_io::{Annotator, Fields, Format, Job, Output, Progress};

use crate::{
    fields::{Lists, Writer},
    input::{Input, real_path},
    output::guarded,
    parsed::{Parsed, sentences},
    print::note,
    scoring::{Scoring, check_can_parse},
    summary::{Counts, Summary},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    scoring: Scoring,
    /// Write to this file, which appears only when complete; its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lists: Lists,
    #[command(flatten)]
    parsed: Parsed,
    /// Name the new columns NAME, NAME_score and so on
    #[arg(long, value_name = "NAME", default_value = "sentiment")]
    prefix: String,
    /// The output's format: csv, tsv, jsonl, json, xlsx or parquet [default: the input's; but csv for xlsx, and jsonl for Parquet and lines of text]
    #[arg(long, value_name = "FORMAT", help_heading = "Formats")]
    output_format: Option<Format>,
    /// Write CSV and TSV cells exactly, even those that a spreadsheet would run as formulas
    #[arg(long, help_heading = "Formats")]
    exact: bool,
}

struct Worker<'m> {
    analyzer: Analyzer<'m>,
    writer: Writer<'m>,
    counts: Counts,
    /// How many columns after the texts give the row's parse.
    parse_columns: usize,
}

impl Annotator for Worker<'_> {
    fn annotate(&mut self, texts: &[&str], fields: &mut Fields) -> Result<(), String> {
        let (texts, parse) = texts.split_at(texts.len().saturating_sub(self.parse_columns));
        let mut reading = match parse.first().filter(|cell| !cell.trim().is_empty()) {
            Some(_) => self.analyzer.read_parsed(texts, &sentences(parse)?),
            None => self.analyzer.read_fields(texts),
        };
        let prediction = if texts.is_empty() { Prediction::unscored(Status::BadRow) } else { reading.prediction() };
        self.counts.add(&prediction);
        self.writer.write(&prediction, &mut reading, fields);
        Ok(())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let started = Instant::now();
    let Arguments { input, scoring, lists, .. } = arguments;
    let output_path = real_path(arguments.output.as_deref());
    let prefix = arguments.prefix.trim_end_matches('_');
    ensure!(!prefix.is_empty(), "--prefix is empty; give the new columns a name, such as --prefix predicted");
    scoring.check_output(output_path)?;
    let model = scoring.open()?;
    // Checks --lang before any input is awaited.
    scoring.analyzer(&model)?;

    let mut table = input.open(model.fields(), &[])?;
    let output = guarded(|| Output::create(output_path, arguments.output_format, &table))?;
    let job = Job {
        added: lists.added(prefix, &model, table.text_columns().len()),
        threads: input.threads(),
        keep_going: input.keep_going,
        exact: arguments.exact,
    };
    let (text_columns, title_rows) = (table.text_columns(), table.title_rows());
    let parse_columns = arguments.parsed.columns(&table);
    check_can_parse(&model, !parse_columns.is_empty())?;
    parse_columns.iter().try_for_each(|column| table.also_read(column))?;

    // Results on the terminal show progress by themselves.
    let shows_progress = !input.quiet && (output_path.is_some() || !io::stdout().is_terminal());
    let bar = if shows_progress { ProgressBar::no_length() } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{msg} ({elapsed})")?);
    let worker = || Worker {
        analyzer: scoring.analyzer(&model).expect("--lang was checked"),
        writer: Writer {
            lists: *lists,
            task: model.labels().task(),
            has_lexicon: model.lexicon().is_some(),
            columns: &text_columns,
        },
        counts: Counts::default(),
        parse_columns: parse_columns.len(),
    };
    let finished = sentira_io::annotate(table, output, &job, worker, |progress| show(&bar, progress));
    bar.finish_and_clear();

    let (workers, totals) = finished?;
    if !input.quiet {
        let counts = workers.into_iter().map(|worker| worker.counts).sum();
        let (labels, text_columns) = (model.labels().names(), &text_columns);
        note(
            Summary { counts, totals, labels, text_columns, title_rows, elapsed: started.elapsed() }
                .to_string()
                .trim_end(),
        );
    }
    Ok(())
}

fn show(bar: &ProgressBar, Progress { rows, share }: Progress) {
    if !bar.is_hidden() {
        let percent = share.map_or(String::new(), |share| format!(", {:.0}% of the file", 100.0 * share));
        bar.set_message(format!("{} rows{percent}", HumanCount(rows)));
    }
}
