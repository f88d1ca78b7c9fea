//! Reads the lexicons that people have, as they come.

mod cells;
mod columns;
mod rows;

use sentira_core::{
    lexicon::{Entry, Lexicon, Matcher, Role},
    model::Model,
    text::Doc,
};
use serde_json::Value;

pub(super) use self::{
    cells::{name_of, tag},
    rows::Rows,
};
use self::{
    columns::{Columns, Scores},
    rows::{Lines, Row},
};
pub use rows::Malformed;

use super::STRONG;
use crate::{ResourceError, fail, rounded};

/// A lexicon, and what was left out of its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Read {
    /// The lexicon.
    pub lexicon: Lexicon,
    /// The lines that could not be read, in order.
    pub malformed: Vec<Malformed>,
    /// The terms of a review file that are not to be kept.
    pub rejected: Vec<Entry>,
}

/// Reads a table of terms with scores or polarities, MPQA's clues, the General Inquirer, or JSON.
/// It also reads a plain list of terms, if it is told their `polarity`.
pub fn read(model: &Model, text: &str, polarity: Option<f64>) -> Result<Read, ResourceError> {
    let Rows { mut rows, mut malformed } = rows_of(text)?;
    let columns = Columns::find(&mut rows);
    if rows.is_empty() {
        return fail("it has no entries; give it a term and a score on each line, with a tab between");
    }
    if columns.scores == Scores::Absent && (polarity.is_none() || rows.iter().all(|row| row.cells.len() > 1)) {
        return fail(
            "it has no scores; give each term one after a tab, or name a plain list as positive=FILE or negative=FILE",
        );
    }
    let (mut entries, mut rejected, mut doc) = (Vec::new(), Vec::new(), Doc::default());
    let reader = Reader::new(&columns, polarity);
    for row in &rows {
        match reader.entry(row) {
            Ok(Some((entry, _))) if !Matcher::can_find(model.text_tables(), &entry.term, &mut doc) => {
                malformed.push(row.malformed("its term is empty, too long, a link or a handle"));
            }
            Ok(Some((entry, is_kept))) => if is_kept { &mut entries } else { &mut rejected }.push(entry),
            Ok(None) => {}
            Err(problem) => malformed.push(row.malformed(problem)),
        }
    }
    malformed.sort_by_key(|own| own.line);
    if let Some(first) = malformed.first().filter(|_| entries.len() + rejected.len() < malformed.len()) {
        return fail(format!(
            "most of its lines are no entries, such as {first}; give each a term and a score, with a tab between"
        ));
    }
    if 2 * entries.iter().filter(|entry| entry.term.split(' ').count() > 5).count() > entries.len().max(2) {
        return fail("its terms are whole texts; `sentira lexicon build` makes a lexicon of those");
    }
    centre_ratings(&columns, &mut entries);
    let setting = |name: &str| {
        columns.named(name).and_then(|place| rows.iter().map(|row| row.cell(place)).find(|cell| !cell.is_empty()))
    };
    let Some(threshold) = setting("threshold").map_or(Some(0.0), cells::number) else {
        return fail("its threshold is no number; mend that column");
    };
    let is_plain = match setting("reading") {
        Some(name) if name != "plain" => {
            return fail(format!("this release does not know the reading {name:?}; upgrade Sentira"));
        }
        name => name.is_some(),
    };
    Ok(Read { lexicon: Lexicon { entries, threshold, is_plain }, malformed, rejected })
}

fn rows_of(text: &str) -> Result<Rows, ResourceError> {
    if let Some(rows) = json_rows(text) {
        return Ok(Rows { rows, malformed: Vec::new() });
    }
    let lines = Lines::new(text)?;
    if lines.lines.iter().take(10).any(|(_, line)| line.contains("word1=")) {
        let header = Row { line: 0, cells: ["term", "score", "pos"].map(str::to_owned).into() };
        let rows = [header].into_iter().chain(lines.lines.iter().map(|&(line, text)| Row { line, cells: clue(text) }));
        return Ok(Rows { rows: rows.collect(), malformed: lines.malformed });
    }
    let has_score = |cells: &[String]| cells.len() > 1 && cells.iter().any(|cell| cells::score(cell).is_some());
    let is_inquirer = |line: &str| name_of(line).contains("positivnegativ") || line.contains("\tcategories");
    let separator = match lines.lines.first() {
        Some((_, header)) if is_inquirer(header) => header.chars().find(|mark| "\t,;".contains(*mark)),
        // "Very good" is a term of a plain list, and no term with its polarity.
        _ => lines.separator(has_score).filter(|&separator| {
            separator != ' ' || !lines.lines.iter().all(|(_, line)| line.ends_with("good") || line.ends_with("bad"))
        }),
    };
    let has_tabs = || lines.lines.iter().all(|(_, line)| line.trim().contains('\t')).then_some('\t');
    let separator = separator.or_else(has_tabs);
    Ok(lines.into_rows(separator))
}

/// One of MPQA's lines, as a term, a score and a tag.
fn clue(line: &str) -> Vec<String> {
    let value = |key: &str| {
        line.split_whitespace().find_map(|pair| pair.strip_prefix(key)?.strip_prefix('=')).unwrap_or_default()
    };
    let size = if value("type") == "strongsubj" { STRONG } else { 1.0 };
    let score = cells::score(value("priorpolarity")).map_or(String::new(), |score| (size * score).to_string());
    vec![value("word1").to_owned(), score, value("pos1").to_owned()]
}

/// One object from terms to scores, or any run or array of objects with a term each.
fn json_rows(text: &str) -> Option<Vec<Row>> {
    let text = Some(text.trim_start_matches('\u{feff}').trim()).filter(|text| text.starts_with(['{', '[']))?;
    let values: Vec<Value> = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().ok()?;
    let items = values.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let objects: Vec<_> = items.map(Value::as_object).collect::<Option<_>>()?;
    let cell = |value: Option<&Value>| match value {
        None | Some(Value::Null) => String::new(),
        Some(value) => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    };
    let table: Vec<Vec<String>> = match &objects[..] {
        [only] if !only.iter().any(|(name, value)| columns::is_term_name(name) && value.is_string()) => {
            only.iter().map(|(term, score)| vec![term.clone(), cell(Some(score))]).collect()
        }
        _ => {
            let names = Vec::from_iter(objects.first()?.keys().cloned());
            let rows = objects.iter().map(|object| names.iter().map(|name| cell(object.get(name))).collect());
            [names.clone()].into_iter().chain(rows).collect()
        }
    };
    Some((1..).zip(table).map(|(line, cells)| Row { line, cells }).collect())
}

struct Reader<'a> {
    columns: &'a Columns,
    polarity: Option<f64>,
    role: Option<usize>,
    keep: Option<usize>,
    count: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(columns: &'a Columns, polarity: Option<f64>) -> Self {
        let [role, keep, count] = ["role", "keep", "count frequency occurrences"].map(|names| columns.named(names));
        // The General Inquirer has a category of that name.
        let role = role.filter(|_| !matches!(columns.scores, Scores::Marks(_)));
        Self { columns, polarity, role, keep, count }
    }

    /// A row's entry and whether it is kept; `None` if the row is about something other than polarity.
    fn entry(&self, row: &Row) -> Result<Option<(Entry, bool)>, &'static str> {
        let cell = |place: Option<usize>| place.map_or("", |place| row.cell(place));
        let role =
            Role::NAMED.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(cell(self.role))).map(|own| own.0);
        if role.is_none() && !cell(self.role).is_empty() {
            return Err("its role is not negator, contrast, intensifier or diminisher");
        }
        let is_kept = self
            .keep
            .map_or(Some(true), |place| cells::is_yes(row.cell(place)))
            .ok_or("its keep is neither yes nor no")?;
        let marked = |[negative, positive]: [bool; 2]| {
            (negative || positive).then(|| f64::from(i8::from(positive) - i8::from(negative)))
        };
        let (mut term, scores) = (row.cell(self.columns.term), self.columns.scores);
        let score = match scores {
            Scores::Absent => self.polarity,
            Scores::Cell(place) if row.cell(place).is_empty() && role.is_some() => Some(0.0),
            Scores::Cell(place) => Some(cells::score(row.cell(place)).ok_or("it has no score or polarity")?),
            Scores::Marks(places) => marked(places.map(|place| !row.cell(place).is_empty())),
            Scores::Categories(place) => {
                marked(["Negativ", "Positiv"].map(|name| row.cell(place).split(',').any(|own| own == name)))
            }
            Scores::Flags => marked(["negative", "positive"].map(|name| row.cell(1) == name && row.cell(2) == "1")),
            Scores::Votes(places) => match places.map(|place| cells::number(row.cell(place))) {
                [Some(negative), Some(neutral), Some(positive)] => {
                    Some(rounded((positive - negative) / (negative + neutral + positive).max(1.0)))
                }
                _ => return Err("its votes are not numbers"),
            },
        };
        if let Scores::Marks(_) = scores {
            // The Inquirer numbers a word's senses.
            term = term.split('#').next().unwrap_or(term);
        }
        let is_joined =
            term.split('_').all(|part| !part.is_empty() && part.chars().all(char::is_alphabetic)) && term.len() > 4;
        let term = if is_joined { term.replace('_', " ") } else { term.to_owned() };
        let (valence, count) = (cells::number(cell(self.columns.valence)), cell(self.count).parse().ok());
        Ok(score.map(|score| (Entry { term, score, role, valence, count, tag: tag(cell(self.columns.tag)) }, is_kept)))
    }
}

/// Valence is rated from 1 to 9, or beside arousal from 0 to 1, and is neutral in the middle. Anything
/// else of that name is a score.
fn centre_ratings(columns: &Columns, entries: &mut [Entry]) {
    let valences = || entries.iter().filter_map(|entry| entry.valence);
    let is_within = |low: f64, high: f64| valences().all(|valence| (low..=high).contains(&valence));
    let has_arousal = columns.named("arousal arousalmean ameansum").is_some();
    let is_scored = columns.valence.map(Scores::Cell) != Some(columns.scores);
    let to_nine: Option<fn(f64) -> f64> = match () {
        _ if is_within(1.0, 9.0) && (is_scored || has_arousal || valences().any(|valence| valence > 5.0)) => {
            Some(|own| own)
        }
        _ if is_within(0.0, 1.0) && has_arousal => Some(|own| 8.0 * own + 1.0),
        _ => None,
    };
    for entry in entries {
        entry.valence = to_nine.zip(entry.valence).map(|(to_nine, valence)| rounded(to_nine(valence)));
        entry.score = entry.valence.filter(|_| !is_scored).map_or(entry.score, |valence| rounded(valence - 5.0));
    }
}
