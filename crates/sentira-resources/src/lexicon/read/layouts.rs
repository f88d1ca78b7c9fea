//! Makes rows of a lexicon's text, whether it is a table, a list, JSON or MPQA's clues.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{
    cells::{self, name_of},
    columns,
    rows::{Lines, Row, Rows},
};
use crate::{ResourceError, lexicon::STRONG};

pub(super) fn rows_of(text: &str, may_be_list: bool) -> Result<Rows, ResourceError> {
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
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        value => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    };
    let table: Vec<Vec<String>> = match &objects[..] {
        [only] if !only.iter().any(|(name, value)| columns::is_term_name(name) && value.is_string()) => {
            only.iter().map(|(term, score)| vec![term.clone(), cell(score)]).collect()
        }
        _ => {
            let names = Vec::from_iter(BTreeSet::from_iter(objects.iter().flat_map(|object| object.keys().cloned())));
            // One that is no table would make a huge one.
            let names = Some(names).filter(|names| (1..=200).contains(&names.len()))?;
            let absent = |name: &str| if name == "keep" { "yes" } else { "" }.to_owned();
            let row = |object: &&Map<_, _>| {
                Vec::from_iter(names.iter().map(|name| object.get(name).map_or_else(|| absent(name), cell)))
            };
            let rows = objects.iter().map(row);
            [names.clone()].into_iter().chain(rows).collect()
        }
    };
    Some((1..).zip(table).map(|(line, cells)| Row { line, cells }).collect())
}
