//! Cuts a list's lines into cells, whatever separates them.

use std::fmt;

use crate::{ResourceError, fail};

const SEPARATORS: [char; 7] = ['\t', ';', '|', ',', '，', ':', '='];
const LINES_SAMPLED: usize = 300;

/// A line that was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Malformed {
    /// Its number, from 1.
    pub line: usize,
    /// Its start.
    pub text: String,
    /// What is wrong with it.
    pub problem: &'static str,
}

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {} ({:?}): {}", self.line, self.text, self.problem)
    }
}

pub(in crate::lexicon) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// Empty if it has no such cell.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    pub fn malformed(&self, problem: &'static str) -> Malformed {
        Malformed { line: self.line, text: self.cells.join(" ").chars().take(60).collect(), problem }
    }
}

pub(in crate::lexicon) struct Rows {
    pub rows: Vec<Row>,
    pub malformed: Vec<Malformed>,
}

/// A file's lines that are neither blank nor comments, with their numbers.
pub(super) struct Lines<'a> {
    pub lines: Vec<(usize, &'a str)>,
    pub malformed: Vec<Malformed>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Result<Self, ResourceError> {
        let all = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let kept = (1..).zip(all).filter(|(_, line)| {
            line.contains(|own: char| !own.is_whitespace() && !",;".contains(own)) && !is_comment(line)
        });
        let (garbled, lines): (Vec<_>, Vec<_>) = kept.partition(|(_, line)| line.contains(['\u{fffd}', '\0']));
        if 100 * garbled.len() > lines.len() {
            return fail(format!("line {} is not UTF-8; save the file as UTF-8", garbled[0].0));
        }
        let malformed =
            |(line, text): (usize, &str)| Row { line, cells: vec![text.to_owned()] }.malformed("it is not UTF-8");
        Ok(Self { lines, malformed: garbled.into_iter().map(malformed).collect() })
    }

    /// The separator that gives the most lines cells that `is_sound`; a space only if none of the others does.
    pub fn separator(&self, is_sound: impl Fn(&[String]) -> bool) -> Option<char> {
        let sample = || self.lines.iter().step_by(self.lines.len() / LINES_SAMPLED + 1);
        let sound = |&separator: &char| {
            sample().filter(|(_, line)| line.contains(separator) && is_sound(&cells(line, Some(separator)))).count()
        };
        let least = |separator: &char| if *separator == ' ' { sample().count() / 2 } else { sample().count() / 4 };
        // A decimal comma makes a comma seem to fit too, so it must fit twice as well.
        let fit = |separator: &char| sound(separator) * if ", :=".contains(*separator) { 1 } else { 2 };
        [' '].into_iter().chain(SEPARATORS.into_iter().rev()).filter(|own| sound(own) > least(own)).max_by_key(fit)
    }

    pub fn into_rows(self, separator: Option<char>) -> Rows {
        let rows = self.lines.into_iter().map(|(line, text)| Row { line, cells: cells(text, separator) });
        Rows { rows: rows.collect(), malformed: self.malformed }
    }
}

impl Rows {
    /// Of a file whose lines have at least two words each.
    pub fn of_pairs(text: &str) -> Result<Self, ResourceError> {
        let lines = Lines::new(text)?;
        let separator = lines.separator(|cells| cells.len() > 1);
        Ok(lines.into_rows(separator))
    }
}

/// A hashtag and a wink start with the same marks as comments do.
fn is_comment(line: &str) -> bool {
    let first = line.trim_start().split(['\t', ',']).next().unwrap_or_default();
    let Some(rest) = first.strip_prefix(['#', ';', '!']).or(first.strip_prefix("//")) else { return false };
    let is_whole_line = first.len() == line.trim_start().len();
    let is_rule = rest.chars().all(|mark| "#;!/".contains(mark));
    rest.starts_with(' ')
        || is_whole_line && is_rule
        || first.starts_with('!') && rest.contains(char::is_alphanumeric)
        || rest.starts_with("# ")
}

fn cells(line: &str, separator: Option<char>) -> Vec<String> {
    match separator {
        None => vec![line.trim().to_owned()],
        // Only the last space parts a phrase from its score.
        Some(' ') => line
            .trim()
            .rsplit_once([' ', '\t'])
            .map_or(vec![line], |(term, score)| vec![unpointed(term), score])
            .into_iter()
            .map(clean)
            .collect(),
        // An editor may have typed spaces for a tab.
        Some('\t') if !line.contains('\t') => cells(line, Some(' ')),
        // Lists with tabs are seldom quoted, and their emoticons hold quotes.
        Some(separator)
            if line.contains('"') && separator.is_ascii() && (separator != '\t' || line.contains("\"\t")) =>
        {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator as u8).has_headers(false).buffer_capacity(line.len() + 1);
            reader
                .from_reader(line.as_bytes())
                .records()
                .flatten()
                .flat_map(|own| Vec::from_iter(own.iter().map(clean)))
                .collect()
        }
        Some(separator) => line.split(separator).map(clean).collect(),
    }
}

/// A term without the colon, dash or equals sign that was typed before its score.
fn unpointed(term: &str) -> &str {
    let rest = [" -", " –", "=", ":"].into_iter().find_map(|mark| term.trim_end().strip_suffix(mark));
    rest.filter(|rest| rest.trim_end().ends_with(char::is_alphabetic) && rest.len() > 1).unwrap_or(term)
}

/// Without the apostrophe that keeps a spreadsheet from running it.
fn clean(cell: &str) -> String {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell).to_owned()
}
