//! Reads the lexicons that people have, as they come.

mod cells;
mod columns;
mod rows;
mod scale;

use std::collections::BTreeSet;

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
}

/// Reads a table of terms with scores or polarities, MPQA's clues, the General Inquirer, or JSON.
/// It also reads a plain list of terms, if it is told their `polarity`.
pub fn read(model: &Model, text: &str, polarity: Option<f64>) -> Result<Read, ResourceError> {
    let Rows { mut rows, mut malformed } = rows_of(text, polarity.is_some())?;
    let columns = Columns::find(&mut rows);
    let problem = match columns.scores {
        _ if rows.is_empty() => "it has no entries; give it a term and a score on each line, with a tab between",
        Scores::Unclear => "several of its columns could be the scores; call the right one \"score\"",
        Scores::Absent if polarity.is_none() || rows.iter().all(|row| row.cells.len() > 1) => {
            "it has no scores; give each term a number after a tab, or name a plain list as positive=FILE or negative=FILE"
        }
        Scores::Cell(place) if rows.iter().all(|row| cells::is_cut_decimal(row.cell(place), row.cell(place + 1))) => {
            "its decimal commas part its cells too; write 0.5 for 0,5, or put tabs between the cells"
        }
        _ => "",
    };
    if !problem.is_empty() {
        return fail(problem);
    }
    let (reader, mut entries, mut doc) = (Reader::new(&columns, polarity), Vec::new(), Doc::default());
    for row in &rows {
        match reader.entry(row) {
            Ok(Some(entry)) if Matcher::can_find(model.text_tables(), &entry.term, &mut doc) => entries.push(entry),
            Ok(Some(_)) => malformed.push(row.malformed("its term is empty, too long, a link or a handle")),
            Ok(None) => {}
            Err(problem) => malformed.push(row.malformed(problem)),
        }
    }
    malformed.sort_by_key(|own| own.line);
    if let Some(first) = malformed.first().filter(|_| 2 * malformed.len() > rows.len()) {
        return fail(format!("most of its lines are no entries, such as {first}"));
    }
    if 2 * entries.iter().filter(|entry| entry.term.split(' ').count() > 5).count() > entries.len().max(2) {
        return fail("its terms are whole texts; `sentira lexicon build` makes a lexicon of those");
    }
    scale::centre(&columns, polarity, &mut entries)?;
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
    Ok(Read { lexicon: Lexicon { entries, threshold, is_plain }, malformed })
}

fn rows_of(text: &str, may_be_list: bool) -> Result<Rows, ResourceError> {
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
        // In a plain list, "error 404" and "no good" are terms.
        _ => lines.separator(has_score).filter(|&separator| {
            let is_phrase = |(_, line): &(usize, &str)| line.ends_with(" good") || line.ends_with(" bad");
            !(may_be_list && " :=".contains(separator) || separator == ' ' && lines.lines.iter().any(is_phrase))
        }),
    };
    let has_tabs = || lines.lines.iter().all(|(_, line)| line.trim().contains('\t')).then_some('\t');
    let separator = separator.or_else(has_tabs);
    let Rows { mut rows, malformed } = lines.into_rows(separator);
    if separator.is_none() {
        let terms = |Row { line, cells }: Row| {
            Vec::from_iter(cells[0].split(", ").map(|term| Row { line, cells: vec![term.to_owned()] }))
        };
        rows = rows.into_iter().flat_map(terms).collect();
    }
    Ok(Rows { rows, malformed })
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
            let names = Vec::from_iter(BTreeSet::from_iter(objects.iter().flat_map(|object| object.keys().cloned())));
            // One that is no table would make a huge one.
            let names = Some(names).filter(|names| (1..=200).contains(&names.len()))?;
            let rows = objects.iter().map(|object| {
                names
                    .iter()
                    .map(|name| {
                        object
                            .get(name)
                            .map_or(if name == "keep" { "yes" } else { "" }.to_owned(), |value| cell(Some(value)))
                    })
                    .collect()
            });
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

    /// A row's entry; `None` if it is not to be kept, or is about something other than polarity.
    fn entry(&self, row: &Row) -> Result<Option<Entry>, &'static str> {
        if !self.columns.names.is_empty()
            && row.cells.iter().skip(self.columns.names.len()).any(|cell| cells::number(cell).is_some())
        {
            return Err("it has more cells than the header, perhaps from a decimal comma");
        }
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
            Scores::Absent | Scores::Unclear => self.polarity,
            // Loughran and McDonald mark a word with the year in which they listed it.
            Scores::Sides(places) => {
                let size = |place: usize| {
                    cells::number(row.cell(place)).map_or(f64::from(u8::from(!row.cell(place).is_empty())), |own| {
                        if own > 1900.0 { 1.0 } else { own.max(0.0) }
                    })
                };
                Some(size(places[1]) - size(places[0])).filter(|&score| score != 0.0)
            }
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
        // SentiWS puts a tag after each word.
        term = term
            .split_once('|')
            .filter(|(word, tag)| word.len() > 1 && tag.len() > 1 && tag.bytes().all(|byte| byte.is_ascii_uppercase()))
            .map_or(term, |own| own.0);
        let is_joined =
            term.split('_').all(|part| !part.is_empty() && part.chars().all(char::is_alphabetic)) && term.len() > 4;
        let term = if is_joined { term.replace('_', " ") } else { term.to_owned() };
        let (valence, count) = (cells::number(cell(self.columns.valence)), cell(self.count).parse().ok());
        Ok(score.filter(|_| is_kept).map(|score| Entry {
            term,
            score,
            role,
            valence,
            count,
            tag: tag(cell(self.columns.tag)),
        }))
    }
}
