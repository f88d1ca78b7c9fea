//! `sentira explain`.

use std::io::{self, Read, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use sentira::{Evidence, Focus, MAX_TEXT_BYTES, Status, Task};
use sentira_io::printable;

use crate::scoring::{Scoring, Window, check_can_parse};

const LISTED_WORDS: usize = 10;
const BAR_WIDTH: f64 = 20.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// The text; none or - is standard input
    #[arg(allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    scoring: Scoring,
    /// Find the sentiment towards this word or phrase
    #[arg(long, value_name = "PHRASE")]
    target: Option<String>,
    #[command(flatten)]
    window: Window,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let target = arguments.target.as_ref().map(|_| arguments.window);
    let model = arguments.scoring.open(target)?;
    check_can_parse(&model, false)?;
    let mut analyzer = arguments.scoring.analyzer(&model, target)?;
    let text = match arguments.text.clone().filter(|text| text != "-") {
        Some(text) => text,
        None => io::read_to_string(io::stdin().take(MAX_TEXT_BYTES as u64 + 1))
            .context("cannot read standard input as UTF-8 text of up to 64 MiB")?,
    };
    let text = text.replace("\r\n", "\n");
    let (texts, target) = ([text.as_str()], arguments.target.as_ref().map(|own| Focus::of_cell(own, &text)));
    let mut reading = analyzer.read_in(&texts, &sentira::Context { target, position: None });
    let prediction = reading.prediction();
    let mut out = io::BufWriter::new(anstream::stdout());
    let Some(sentiment) = prediction.sentiment else {
        let reason = match prediction.status {
            Status::UnsupportedLanguage => "the model does not know this language; --lang scores it anyway",
            Status::TargetNotFound => "the text does not have those whole words; check --target",
            Status::BadRow => "the text is over the limit of 64 MiB; split it",
            _ => "there is nothing to score",
        };
        writeln!(out, "{}: {reason}", prediction.status)?;
        return Ok(out.flush()?);
    };
    let (matches, words): (Vec<_>, Vec<_>) = reading.evidence().into_iter().partition(|own| own.rule.is_some());
    let (starts, mut evidence): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| word.span.text.is_empty());
    let largest = evidence.iter().fold(0.0, |largest, word| word.contribution.abs().max(largest));
    write_coloured(&mut out, text.trim_end(), &evidence, largest)?;

    let language = prediction.language.map_or(String::new(), |language| format!(", language {language}"));
    let labels = sentiment.labels().collect::<Vec<_>>().join(", ");
    let labels = if labels.is_empty() { "(no label)".into() } else { printable(&labels) };
    let by = model.escalation().map_or(String::new(), |_| format!(", by {}", printable(&reading.model().card().name)));
    let score = sentiment.score.map_or(String::new(), |score| format!("score {score:+.4}, "));
    writeln!(out, "\n{labels}: {score}confidence {:.4}{language}{by}\n", sentiment.confidence)?;
    if model.labels().task() == Task::MultiLabel {
        writeln!(out, "  What makes up the probability of the likeliest label:")?;
    }
    for own in matches {
        let rule = printable(own.rule.as_deref().unwrap_or_default());
        writeln!(out, "  {:+.4} {:20} {}  (rule: {rule})", own.contribution, "", printable(own.span.text))?;
    }
    for start in starts {
        writeln!(out, "  {:+.4} {:20} (before any word)", start.contribution, "")?;
    }
    evidence.sort_by(|a, b| b.contribution.abs().total_cmp(&a.contribution.abs()));
    // An overlay's entries are listed however little they add.
    let is_overlay = !arguments.scoring.lexicon.is_empty();
    let mut ranks = 0..;
    let (listed, others): (Vec<_>, Vec<_>) =
        evidence.iter().partition(|word| ranks.next() < Some(LISTED_WORDS) || is_overlay && word.entry.is_some());
    for word in listed {
        let (style, bar) = (
            style(word.contribution, largest),
            "█".repeat((BAR_WIDTH * word.contribution.abs() / largest).round() as usize),
        );
        let entry = word.entry.as_ref().map_or(String::new(), |term| format!("  (lexicon: {})", printable(term)));
        writeln!(out, "  {:+.4} {style}{bar:20}{style:#} {}{entry}", word.contribution, printable(word.span.text))?;
    }
    if !others.is_empty() {
        let rest: f64 = others.iter().map(|word| word.contribution).sum();
        writeln!(out, "  {rest:+.4} {:20} ({} more)", "", others.len())?;
    }
    Ok(out.flush()?)
}

fn write_coloured(out: &mut impl Write, text: &str, evidence: &[Evidence], largest: f64) -> io::Result<()> {
    let mut written = 0;
    for word in evidence {
        let style = style(word.contribution, largest);
        write!(
            out,
            "{}{style}{}{style:#}",
            printable(&text[written..word.span.bytes.start]),
            printable(word.span.text)
        )?;
        written = word.span.bytes.end;
    }
    writeln!(out, "{}", printable(text.get(written..).unwrap_or_default()))
}

/// Blue and red, which colour-blind readers can tell apart; bold for the words that matter most.
fn style(contribution: f64, largest: f64) -> Style {
    let colour = if contribution > 0.0 { AnsiColor::BrightBlue } else { AnsiColor::BrightRed }.on_default();
    match contribution.abs() / largest {
        0.5.. => colour.bold(),
        0.1.. => colour,
        _ => Style::new(),
    }
}
