//! `sentira analyze`.

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
    time::Instant,
};

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sentira::{Recipe, opinions::Topics};
use sentira_io::{Format, Job, Output, Progress, Results, Table};

use crate::{
    analysis::{Analysis, prefix},
    console::parse,
    contexts::Targets,
    engine::Engine,
    fields::Lists,
    input::{Input, real_path},
    output::{check_differs, guarded},
    parsed::Parsed,
    print::note,
    rules,
    scoring::{Scoring, Window, check_can_parse},
    summary::Summary,
    translation::Translation,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub scoring: Scoring,
    /// Write to this file, which appears only when complete; its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lists: Lists,
    /// As --aspects, but only on these topics: a list such as price,staff, or a file with `topic: word, word` on each line
    #[arg(long, value_name = "LIST|FILE")]
    topics: Option<String>,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    pub translation: Translation,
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

impl Arguments {
    /// The table's texts are then all the cells that the analysis reads. A lone text is a model's first field.
    fn open(&self, is_lone: bool) -> Result<(Analysis, Table)> {
        let Self { input, scoring, targets, translation, .. } = self;
        let (prefix, target) = (prefix(&self.prefix)?, targets.is_given().then_some(self.window));
        let model = scoring.open(target)?;
        // Checks --lang before any input is awaited.
        scoring.analyzer(&model, target)?;
        let topics =
            self.topics.as_deref().map(rules::topics).transpose()?.map(|own| Topics::new(sentira::builtin(), &own));
        let lists = Lists { aspects: self.lists.aspects || topics.is_some(), ..self.lists };

        let mut table = input.open(if is_lone { &[] } else { model.fields() }, &targets.named())?;
        let text_columns = table.text_columns();
        let contexts = targets.in_table(&table, model.recipe().is_some_and(Recipe::uses_position));
        let parse_columns = if translation.is_wanted() { Vec::new() } else { self.parsed.columns(&table) };
        check_can_parse(&model, !parse_columns.is_empty())?;
        contexts.columns.iter().chain(&parse_columns).try_for_each(|column| table.also_read(column))?;
        let (lang, translation) = (scoring.lang, translation.clone());
        Ok((Analysis { model, lang, target, lists, topics, translation, prefix, text_columns, contexts }, table))
    }
}

/// What `analyze` would do with these arguments, for rows like those of its input. Also names the columns that it reads.
pub fn engine(arguments: Vec<OsString>, is_lone: bool) -> Result<(Engine, Vec<String>)> {
    let (analysis, table) = parse::<Arguments>(arguments)?.open(is_lone)?;
    let columns = table.text_columns();
    Ok((Engine::new(analysis, columns.len(), Results::typed), columns))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { input, scoring, .. }) = (Instant::now(), arguments);
    let output_path = real_path(arguments.output.as_deref());
    scoring.check_output(output_path)?;
    check_differs(output_path, arguments.topics.as_ref().map(AsRef::as_ref), "topics'")?;
    let (analysis, table) = arguments.open(false)?;
    let (output, title_rows) =
        (guarded(|| Output::create(output_path, arguments.output_format, &table))?, table.title_rows());
    // A transformer shares each batch among rayon's threads, so that even a small file has them all.
    let is_slow = analysis.model.is_slow();
    let threads = if is_slow { NonZeroUsize::MIN } else { input.threads() };
    let job = Job { added: analysis.added(), threads, keep_going: input.keep_going, exact: arguments.exact };

    // Results on the terminal show progress by themselves.
    let shows_progress = input.shows_progress() && (output_path.is_some() || !io::stdout().is_terminal());
    let bar = if shows_progress { ProgressBar::no_length() } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{msg} ({elapsed})")?);
    let annotate = || sentira_io::annotate(table, output, &job, || analysis.worker(), |progress| show(&bar, progress));
    let finished = if is_slow { input.run("", annotate)? } else { annotate() };
    bar.finish_and_clear();

    let (workers, totals) = finished?;
    if !input.quiet {
        let counts = workers.into_iter().map(|worker| worker.counts).sum();
        let (labels, text_columns) = (analysis.model.labels().names(), &analysis.text_columns);
        let summary = Summary { counts, totals, labels, text_columns, title_rows, elapsed: started.elapsed() };
        note(summary.to_string().trim_end());
    }
    Ok(())
}

fn show(bar: &ProgressBar, Progress { rows, share }: Progress) {
    if !bar.is_hidden() {
        let percent = share.map_or(String::new(), |share| format!(", {:.0}% of the file", 100.0 * share));
        bar.set_message(format!("{} rows{percent}", HumanCount(rows)));
    }
}
