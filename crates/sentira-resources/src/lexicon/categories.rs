//! Reads words in categories, as people have them.

use sentira_core::lexicon::Categories;

use super::read::{Row, Rows, name_of, number};
use crate::{ResourceError, fail};

/// Each of valence, arousal and dominance is cut into this many bands (Pak 2012, section 11.3.1).
const BANDS: f64 = 4.0;
/// The scales that norms come on.
const SCALES: [[f64; 2]; 5] = [[0.0, 1.0], [-1.0, 1.0], [1.0, 5.0], [1.0, 7.0], [1.0, 9.0]];
const TERM_NAMES: &str = "word words term terms entry lemma description englishword";
const LIST_NAMES: &str = "category categories emotion emotions label labels topic class";
/// The columns of the General Inquirer's spreadsheet, and the like, that are no categories.
const NOTES: &str = "source othtags defined id polarity pos sense";

/// Reads a table of words with their categories, such as the General Inquirer; or with their valence,
/// arousal and dominance, such as ANEW, whose categories are then buckets of those.
pub fn read_categories(text: &str) -> Result<Categories, ResourceError> {
    let Rows { rows, .. } = Rows::of_pairs(text)?;
    let is_among = |names: &str, cell: &str| names.split(' ').any(|name| name == name_of(cell));
    let place = |row: &Row, names: &str| row.cells.iter().position(|cell| is_among(names, cell));
    let is_header = |row: &Row| {
        row.cells.len() > 1
            && place(row, TERM_NAMES).is_some()
            && (row.cells.len() > 3
                || row.line == rows[0].line
                || place(row, LIST_NAMES).is_some()
                || !dimensions(row).is_empty())
    };
    let header = rows.iter().take(10).position(is_header);
    let (header, rows) = (header.map(|at| &rows[at]), &rows[header.map_or(0, |at| at + 1)..]);
    let term = header.and_then(|own| place(own, TERM_NAMES)).unwrap_or(0);
    let mut categories = Categories::default();
    // "#1" marks a sense, and every sense counts.
    let mut add = |category: &str, row: &Row| {
        let word =
            row.cell(term).rsplit_once('#').filter(|(word, _)| !word.is_empty()).map_or(row.cell(term), |own| own.0);
        if !word.is_empty() && !category.is_empty() && number(category).is_none() {
            categories.add(category, word);
        }
    };
    let is_set = |cell: &str| !cell.is_empty() && number(cell) != Some(0.0) && !is_among("no false", cell);
    match (header.map(dimensions).unwrap_or_default(), header.and_then(|own| place(own, LIST_NAMES)), header) {
        (columns, ..) if columns.len() > 1 => {
            buckets(rows, &columns)?.into_iter().for_each(|(name, row)| add(&name, row))
        }
        (_, Some(list), Some(header)) => {
            let flag = place(header, "association value flag score");
            for row in rows.iter().filter(|row| flag.is_none_or(|flag| is_set(row.cell(flag)))) {
                let cells = if list + 1 == header.cells.len() {
                    row.cells.get(list..).unwrap_or_default()
                } else {
                    row.cells.get(list..=list).unwrap_or_default()
                };
                cells.iter().flat_map(|cell| cell.split([',', ';', '|'])).for_each(|name| add(name.trim(), row));
            }
        }
        (.., Some(header)) => {
            for (column, name) in
                header.cells.iter().enumerate().filter(|&(at, name)| at != term && !is_among(NOTES, name))
            {
                let is_flag = |row: &Row| {
                    !is_set(row.cell(column))
                        || number(row.cell(column)) == Some(1.0)
                        || row.cell(column).starts_with(name)
                        || is_among("x yes true", row.cell(column))
                };
                if rows.iter().all(is_flag) {
                    rows.iter().filter(|row| is_set(row.cell(column))).for_each(|row| add(name, row));
                }
            }
        }
        _ => {
            for row in rows.iter().filter(|row| row.cells.len() != 3 || number(row.cell(2)) != Some(0.0)) {
                row.cells
                    .iter()
                    .skip(1)
                    .flat_map(|cell| cell.split([',', ';', '|']))
                    .for_each(|name| add(name.trim(), row));
            }
        }
    }
    if categories.names().next().is_none() {
        return fail(
            "it has no categories; give each word its categories after a tab, or have columns word, valence, arousal and dominance",
        );
    }
    Ok(categories)
}

/// The columns of mean valence, arousal and dominance that a header has.
fn dimensions(header: &Row) -> Vec<usize> {
    let spellings = [["valence", "val", "v"], ["arousal", "aro", "a"], ["dominance", "dom", "d"]];
    let column = |names: [&str; 3]| {
        let endings = ["", "mean", "meansum", "mn", "mnall"];
        header.cells.iter().position(|cell| {
            names.iter().any(|name| name_of(cell).strip_prefix(name).is_some_and(|rest| endings.contains(&rest)))
        })
    };
    spellings.into_iter().filter_map(column).collect()
}

/// Each row's bucket, such as `vad-413` for high valence, low arousal and fairly high dominance.
fn buckets<'r>(rows: &'r [Row], columns: &[usize]) -> Result<Vec<(String, &'r Row)>, ResourceError> {
    let values =
        |row: &'r Row| Some((columns.iter().map(|&own| number(row.cell(own))).collect::<Option<Vec<_>>>()?, row));
    let rated = Vec::from_iter(rows.iter().filter_map(values));
    let fits = |[low, high]: &[f64; 2]| rated.iter().flat_map(|own| &own.0).all(|value| (low..=high).contains(&value));
    // A few words on the usual scale of 1 to 9 might all be low.
    let Some([low, high]) =
        SCALES.into_iter().filter(|own| own[1] == 1.0 || own[1] == 9.0 || rated.len() > 100).find(fits)
    else {
        return fail("its ratings are on no usual scale; put them on one from 1 to 9, or from 0 to 1");
    };
    let band = |value: &f64| char::from(b'1' + ((value - low) / (high - low) * BANDS).min(BANDS - 1.0) as u8);
    Ok(rated
        .iter()
        .map(|(values, row)| (Categories::BUCKET.to_owned() + &String::from_iter(values.iter().map(band)), *row))
        .collect())
}

/// Reads a topic from each line, perhaps with a colon or a separator and other words for it: `price: cost, expensive`.
pub fn read_topics(text: &str) -> Result<Categories, ResourceError> {
    let mut topics = Categories::default();
    let lines =
        text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
    for line in lines {
        let cells = line
            .split([':', '：', '=', ',', '，', '、', ';', '\t', '|'])
            .map(|cell| cell.trim().trim_matches('"').trim());
        let terms = Vec::from_iter(cells.filter(|cell| !cell.is_empty()));
        if terms.first().is_some_and(|first| !["topic", "topics"].contains(&&*name_of(first))) {
            terms.iter().for_each(|term| topics.add(terms[0], term));
        }
    }
    if topics.names().next().is_none() {
        return fail("it names no topics; write one on each line, as in `price: cost, expensive`");
    }
    Ok(topics)
}
