//! `sentira analyze`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Instant,
};

use anyhow::{Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sentira::{Analyzer, Context, Prediction, Recipe, Status, opinions::Topics};
use sentira_io::{Added, Annotator, Fields, Format, Job, Output, Progress, Shape};

use crate::{
    contexts::{Contexts, Targets},
    fields::{Lists, Writer},
    input::{Input, real_path},
    json::Spans,
    output::{check_differs, guarded},
    parsed::{Parsed, sentences},
    print::note,
    rules,
    scoring::{Scoring, Window, check_can_parse},
    summary::{Counts, Summary},
    translation::Translation,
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
    targets: Targets,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    translation: Translation,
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
    /// How many of a row's cells are its texts. Those of its context come next, and then those of its parse.
    text_columns: usize,
    contexts: &'m Contexts,
    translation: &'m Translation,
    /// The texts and context of each row to come, if they are translated.
    translated: std::vec::IntoIter<(Vec<String>, Context<'static>)>,
}

impl Annotator for Worker<'_> {
    fn preview(&mut self, rows: &mut dyn Iterator<Item = Vec<String>>) -> Result<(), String> {
        if self.translation.is_wanted() {
            let split = |mut texts: Vec<String>| {
                let others = texts.split_off(self.text_columns);
                let context =
                    self.contexts.of(&Vec::from_iter(others.iter().map(String::as_str)), &texts[0]).into_owned();
                (texts, context)
            };
            let (mut texts, mut contexts): (Vec<_>, Vec<_>) = rows.map(split).unzip();
            self.translation
                .of_rows(texts.iter_mut().flatten(), contexts.iter_mut())
                .map_err(|error| format!("{error:#}"))?;
            self.translated = Vec::from_iter(texts.into_iter().zip(contexts)).into_iter();
        }
        Ok(())
    }

    fn annotate(&mut self, cells: &[&str], fields: &mut Fields) -> Result<(), String> {
        let (texts, others) = cells.split_at(cells.len().min(self.text_columns));
        let (others, parse) = others.split_at(others.len().min(self.contexts.columns.len()));
        if !self.translation.is_wanted() {
            return self.score(texts, &self.contexts.of(others, texts.first().unwrap_or(&"")), parse, fields);
        }
        let (texts, context) = texts.first().and_then(|_| self.translated.next()).unwrap_or_default();
        self.score(&Vec::from_iter(texts.iter().map(String::as_str)), &context, &[], fields)?;
        fields.text(texts.first().map(|_| texts.join("\n")).as_deref());
        Ok(())
    }
}

impl Worker<'_> {
    #[inline]
    fn score(&mut self, texts: &[&str], context: &Context, parse: &[&str], fields: &mut Fields) -> Result<(), String> {
        let mut reading = match parse.first().filter(|cell| !cell.trim().is_empty()) {
            Some(_) => self.analyzer.read_parsed(texts, &sentences(parse)?, context),
            None => self.analyzer.read_in(texts, context),
        };
        let prediction = if texts.is_empty() { Prediction::unscored(Status::BadRow) } else { reading.prediction() };
        self.counts.add(&prediction);
        self.writer.write(&prediction, &mut reading, texts, fields);
        Ok(())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let started = Instant::now();
    let Arguments { input, scoring, lists, targets, translation, .. } = arguments;
    let output_path = real_path(arguments.output.as_deref());
    let prefix = arguments.prefix.trim_end_matches('_');
    ensure!(!prefix.is_empty(), "--prefix is empty; give the new columns a name, such as --prefix predicted");
    scoring.check_output(output_path)?;
    check_differs(output_path, lists.topics.as_ref().map(AsRef::as_ref), "topics'")?;
    let target = targets.is_given().then_some(arguments.window);
    let model = scoring.open(target)?;
    // Checks --lang before any input is awaited.
    scoring.analyzer(&model, target)?;
    let topics =
        lists.topics.as_deref().map(rules::topics).transpose()?.map(|own| Topics::new(sentira::builtin(), &own));

    let mut table = input.open(model.fields(), &targets.named())?;
    let output = guarded(|| Output::create(output_path, arguments.output_format, &table))?;
    let (text_columns, title_rows) = (table.text_columns(), table.title_rows());
    let mut added = lists.added(prefix, &model, Spans(&text_columns));
    added.extend(translation.is_wanted().then(|| Added { name: format!("{prefix}_translation"), shape: Shape::Text }));
    let job = Job { added, threads: input.threads(), keep_going: input.keep_going, exact: arguments.exact };
    let contexts = targets.in_table(&table, model.recipe().is_some_and(Recipe::uses_position));
    let parse_columns = if translation.is_wanted() { Vec::new() } else { arguments.parsed.columns(&table) };
    check_can_parse(&model, !parse_columns.is_empty())?;
    contexts.columns.iter().chain(&parse_columns).try_for_each(|column| table.also_read(column))?;

    // Results on the terminal show progress by themselves.
    let shows_progress = !input.quiet && (output_path.is_some() || !io::stdout().is_terminal());
    let bar = if shows_progress { ProgressBar::no_length() } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{msg} ({elapsed})")?);
    let analyzer = || scoring.analyzer(&model, target).expect("--lang was checked");
    let worker = || Worker {
        analyzer: analyzer(),
        writer: Writer::new(lists, analyzer(), Spans(&text_columns), topics.as_ref()),
        counts: Counts::default(),
        text_columns: text_columns.len(),
        contexts: &contexts,
        translation,
        translated: Default::default(),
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
