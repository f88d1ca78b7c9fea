//! `sentira report`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Instant,
};

use anyhow::{Result, ensure};
use sentira::{
    Column,
    report::{DateOrder, Options, Report, Rows},
};
use sentira_io::{OtherColumn, Output, Table, Value};

use crate::{
    input::{Input, real_path},
    output::{Figures, check_differs, guarded},
    print::{counted, note},
    rules,
    scoring::{Scoring, check_can_parse},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub input: Input,
    /// Show the trend over this column of dates
    #[arg(long, value_name = "COL")]
    date: Option<String>,
    /// Compare the groups in this column, such as products or regions
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// Find the rows whose text disagrees with this column of stars
    #[arg(long, value_name = "COL")]
    rating: Option<String>,
    /// The ratings' scale, such as 1-5, where the column does not show it
    #[arg(long, value_name = "LOW-HIGH", value_parser = scale, requires = "rating", allow_hyphen_values = true)]
    scale: Option<[f64; 2]>,
    /// The column that says what each row is about, for minority opinions [default: the --group column]
    #[arg(long, value_name = "COL")]
    entity: Option<String>,
    /// Find aspects in every row, and not in a sample of a large table
    #[arg(long)]
    aspects: bool,
    /// Limit the aspects to these: a list such as price,staff, or a file with `topic: word, word` on each line
    #[arg(long, value_name = "LIST|FILE")]
    topics: Option<String>,
    /// Accepted as for `analyze`; a report always has emotions
    #[arg(long, hide = true)]
    emotions: bool,
    #[command(flatten)]
    figures: Figures,
    /// Also write the least certain rows to this table, to label for `sentira train`
    #[arg(long, value_name = "FILE")]
    uncertain: Option<PathBuf>,
    /// How many of them
    #[arg(long, value_name = "N", default_value_t = 200, requires = "uncertain")]
    uncertain_rows: usize,
    #[command(flatten)]
    pub scoring: Scoring,
    /// How to read a date such as 03/04/2024, where the column does not show it: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER", requires = "date", help_heading = "Formats")]
    date_order: Option<DateOrder>,
}

fn scale(text: &str) -> Result<[f64; 2], &'static str> {
    let ends = |(at, _)| Some([text[..at].trim().parse().ok()?, text[at + 1..].trim().parse().ok()?]);
    let is_sound = |&[low, high]: &[f64; 2]| low < high && (high - low).is_finite();
    text.match_indices('-').find_map(ends).filter(is_sound).ok_or("write the lowest and the highest rating, as in 1-5")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { input, scoring, figures, uncertain, .. }) = (Instant::now(), arguments);
    ensure!(
        figures.path().is_some() || figures.json || !io::stdout().is_terminal(),
        "a report is a page for a browser; name a file for it, such as -o report.html, or pass --json"
    );
    ensure!(uncertain.is_none() || real_path(uncertain.as_deref()).is_some(), "give --uncertain a file name");
    for path in [figures.path(), uncertain.as_deref()] {
        scoring.check_output(path)?;
        check_differs(path, arguments.topics.as_ref().map(AsRef::as_ref), "topics'")?;
    }
    check_differs(uncertain.as_deref(), figures.path(), "report's")?;
    let model = scoring.open(None)?;
    scoring.analyzer(&model, None)?;
    check_can_parse(&model, false)?;

    let (others, topics) = (arguments.columns(), arguments.topics.as_deref().map(rules::topics).transpose()?);
    let table = input.open(model.fields(), &Vec::from_iter(others.iter().flatten().cloned()))?;
    let destination = figures.open(Some(&table))?;
    let export = uncertain
        .as_deref()
        .map(|path| guarded(|| Output::create_table(Some(path), sentira_io::Format::Csv, Some(&table))))
        .transpose()?;
    let hint = arguments.unused(&table);
    let rows = load(input, table, others)?;
    let uncertain_rows = if export.is_some() { arguments.uncertain_rows } else { Options::default().uncertain_rows };
    let options = Options {
        language: scoring.lang,
        date_order: arguments.date_order,
        scale: arguments.scale,
        uncertain_rows,
        topics,
        reads_all_aspects: arguments.aspects,
    };
    let report = input.work("reading", || sentira::report(&model, &rows, &options))?;

    let guarded = export.map(|output| save_uncertain(output, &rows, &report)).transpose()?;
    destination.write(&report, || report.to_html(), || report.to_html())?;
    if !input.quiet {
        summarise(&report, started);
        hint.iter().for_each(note);
        if let Some((path, guarded)) = uncertain.as_ref().zip(guarded) {
            let guarded = if guarded > 0 {
                format!("; {} guarded with a leading '", counted(guarded, "cell"))
            } else {
                String::new()
            };
            note(format!("wrote {} ({}{guarded})", path.display(), counted(report.uncertain.len(), "row")));
        }
        figures.path().iter().for_each(|path| note(format!("wrote {}", path.display())));
    }
    Ok(())
}

impl Arguments {
    /// Points out columns that look as if they would add to the report.
    fn unused(&self, table: &Table) -> Option<String> {
        let hint = |given: &Option<String>, flag: &str, names: &[&str]| {
            let is_like = |column: &&String| {
                column.to_lowercase().split(|own: char| !own.is_alphabetic()).any(|word| names.contains(&word))
            };
            let column = table.columns().iter().filter(|own| !table.text_columns().contains(own)).find(is_like);
            column.filter(|_| given.is_none()).map(|own| format!("{flag} {own:?}"))
        };
        let hints = [
            hint(&self.date, "--date", &["date", "day", "timestamp", "created", "fecha", "дата", "日期"]),
            hint(&self.rating, "--rating", &["rating", "stars", "estrellas", "étoiles", "оценка", "评分"]),
        ];
        let hints = Vec::from_iter(hints.into_iter().flatten());
        (!hints.is_empty()).then(|| format!("  for more, add {}", hints.join(" ")))
    }

    /// The date, the group, the entity and the rating.
    fn columns(&self) -> [Option<OtherColumn>; 4] {
        let named =
            [(&self.date, "--date"), (&self.group, "--group"), (&self.entity, "--entity"), (&self.rating, "--rating")];
        named.map(|(name, flag)| name.clone().map(|name| OtherColumn { name, flag }))
    }
}

fn load(input: &Input, table: Table, others: [Option<OtherColumn>; 4]) -> Result<Rows> {
    let (names, title_rows) = (table.text_columns(), table.title_rows());
    let loaded = table.load(&Vec::from_iter(others.iter().flatten().cloned()), input.keep_going)?;
    loaded.bad_rows.iter().take(5).filter(|_| !input.quiet).for_each(|bad| note(format!("bad row: {bad}")));
    let column = |(name, cells)| Column { name, cells };
    let mut found = loaded.other_names.into_iter().zip(loaded.others).map(column);
    let [date, group, entity, rating] = others.map(|named| named.and_then(|_| found.next()));
    Ok(Rows {
        name: input.title(),
        texts: names.into_iter().zip(loaded.texts).map(column).collect(),
        date,
        group,
        entity,
        rating,
        bad: loaded.bad_indexes,
        left_out: title_rows + loaded.blank_rows as usize,
    })
}

/// Each row's whole text, and an empty column for its label. Returns how many cells were guarded.
fn save_uncertain(output: Output, rows: &Rows, report: &Report) -> Result<u64> {
    let texts = || rows.texts.iter();
    let own = |name: &str| {
        if texts().any(|text| text.name.eq_ignore_ascii_case(name)) { format!("{name}_") } else { name.to_owned() }
    };
    let names = [own("row")].into_iter().chain(texts().map(|text| text.name.clone()));
    let names = names.chain(["label", "predicted", "confidence"].map(own)).collect();
    let cells = report.uncertain.iter().map(|quote| {
        let start = [Value::Number(quote.row as f64)]
            .into_iter()
            .chain(texts().map(|text| Value::Text(&text.cells[quote.row - 1])));
        start.chain([Value::Text(""), Value::Text(&quote.label), Value::Number(quote.confidence)]).collect()
    });
    Ok(sentira_io::save_table(output, names, 1, &Vec::from_iter(cells))?)
}

fn summarise(report: &Report, started: Instant) {
    let columns: Vec<_> = report.text_columns.iter().map(|name| format!("{name:?}")).collect();
    let (rows, seconds) = (&report.rows, started.elapsed().as_secs_f64());
    note(format!("{} of {} in {seconds:.2} s", counted(rows.total, "row"), columns.join(", ")));
    report.findings().iter().for_each(|finding| note(format!("  {finding}")));
    if let Some([low, high]) = report.ratings.as_ref().and_then(|ratings| ratings.scale) {
        note(format!("  ratings: on a scale from {low} to {high} (--scale names another)"));
    }
    let unreadable = report.trend.as_ref().map_or(0, |trend| trend.unreadable);
    let left_out = [
        (rows.empty, "not scored", "with no text"),
        (rows.unsupported_language, "not scored", "in another language"),
        (rows.bad, "not scored", "that could not be read"),
        (unreadable, "not in the trend", "whose date could not be read"),
    ];
    for (count, fate, reason) in left_out.into_iter().filter(|&(count, ..)| count > 0) {
        note(format!("  {fate}: {} {reason}", counted(count, "row")));
    }
}
