//! `sentira corpus compare`.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
};

use anyhow::{Context, Result};
use sentira::{
    WordReader,
    corpus::{Contrast, Difference, tags},
    counts::{Counting, Counts, Gathered},
    report::Block,
    syntax::Parsing,
};
use sentira_io::Table;
use serde_json::json;

use crate::{
    counting::Counted,
    output::{Figures, check_differs},
    print::{counted, excerpt, note, row},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    rows: Counted,
    /// The two labels, or lists of them such as positive,negative neutral [default: subjective against neutral, and positive against negative]
    #[arg(long, num_args = 2, value_names = ["A", "B"], allow_hyphen_values = true)]
    between: Vec<String>,
    /// Compare words, in place of parts of speech
    #[arg(long)]
    words: bool,
    /// A parser's file, for a language that is not built in
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    parser: Option<PathBuf>,
    /// Leave out what is seen fewer times than this [default: one in 200 rows, from 1 to 50]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Show this many from each end; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 25)]
    top: usize,
    #[command(flatten)]
    figures: Figures,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { rows, between, figures, .. } = arguments;
    check_differs(figures.path(), arguments.parser.as_deref(), "parser")?;
    let table = rows.open()?.context("a file of counts keeps too little to compare; name the texts")?;
    let destination = figures.open(Some(&table))?;
    let counts =
        if arguments.words { rows.count_words(Some(table), &Counting::plain()) } else { count_tags(arguments, table) }?;
    let total: u64 = counts.rows().iter().map(|own| own.1).sum();
    let min_count = arguments.min_count.unwrap_or((total / 200).clamp(1, 50));
    let contrasts =
        match &Vec::from_iter(between.iter().map(|side| Vec::from_iter(side.split(',').map(str::to_owned))))[..] {
            [first, second] => Contrast::new(&counts, [first, second], min_count).map(|own| vec![own]),
            _ => Contrast::usual(&counts, min_count),
        };
    let contrasts = contrasts.with_context(|| rows.input.name())?;
    let blocks = contrasts.iter().flat_map(|contrast| blocks(contrast, arguments.top)).collect();
    destination.write_blocks(&json!({ "comparisons": contrasts }), "Comparison of labels", rows.input.title(), blocks)
}

/// A text in a language with no parser is skipped.
fn count_tags(Arguments { rows, parser, .. }: &Arguments, table: Table) -> Result<Counts> {
    let own = parser.as_ref().map(|name| sentira::builtin().named_parser(name)).transpose()?;
    let worker = || (WordReader::new(sentira::builtin()), Vec::new());
    let unparsed = AtomicU64::new(0);
    let counts =
        rows.count(table, &Counting::plain(), worker, |(reader, parsings), text, label, out: &mut Gathered| {
            reader.read_as(text, rows.lang);
            let language = reader.doc().language().filter(|_| own.is_none());
            if !parsings.iter().any(|(own, _)| *own == language) {
                let parser = own.as_deref().or_else(|| Some(&**sentira::parser(language?)?));
                parsings.push((language, parser.map(Parsing::new)));
            }
            let parsing =
                parsings.iter_mut().find(|(own, _)| *own == language).and_then(|(_, parsing)| parsing.as_mut());
            match parsing {
                None if !reader.doc().tokens().is_empty() => _ = unparsed.fetch_add(1, Ordering::Relaxed),
                parsing => out.add_terms(&parsing.map_or(Vec::new(), |parsing| tags(&parsing.parse(text))), label),
            }
        })?;
    let (unparsed, parsed) = (unparsed.into_inner(), counts.rows().iter().map(|own| own.1).sum());
    anyhow::ensure!(
        unparsed <= parsed,
        "{}: most rows are in a language with no built-in parser; name one with --parser, or pass --words",
        rows.input.name()
    );
    if unparsed > 0 && !rows.input.quiet {
        note(format!("  skipped: {} with no words in a language that has a parser", counted(unparsed, "row")));
    }
    Ok(counts)
}

fn blocks(Contrast { labels, rows, terms, .. }: &Contrast, top: usize) -> [Block; 4] {
    let [first, second] = labels.each_ref().map(|names| excerpt(&names.join(" and "), 40));
    let is_shown = |&(rank, _): &(usize, &Difference)| rank < top || terms.len() - rank <= top;
    let shown = Vec::from_iter(terms.iter().enumerate().filter(is_shown).map(|(_, own)| (excerpt(&own.term, 40), own)));
    let lines = shown
        .iter()
        .map(|(term, own)| row(term, [format!("{:+.3}", own.p), own.counts[0].to_string(), own.counts[1].to_string()]));
    [
        Block::Heading(format!("{first} ({}) against {second} ({})", counted(rows[0], "row"), counted(rows[1], "row"))),
        Block::Text(format!(
            "p runs from +1, for what only {first} texts have, to -1, for what only {second} texts have."
        )),
        Block::Bars {
            ends: [second.clone(), first.clone()],
            bars: shown.iter().map(|(term, own)| (term.clone(), own.p)).collect(),
        },
        Block::table([row("", ["p", &first, &second])].into_iter().chain(lines).collect(), |column| column == 0),
    ]
}
