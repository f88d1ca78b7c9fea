//! Finds which of a table's columns hold the terms, the scores and the rest.

use super::{
    cells::{name_of, number, score, tag},
    rows::Row,
};

const TERM_NAMES: &str = "term word entry lemma token phrase words terms expression emoji emoticon description marker \
    wort begriff palabra término termino mot terme слово термин 词 词语 词汇";
/// In the order in which they are preferred.
const SCORE_NAMES: &str = "score sentimentscore value valence valencemean vmeansum valmn vmean polarity priorpolarity \
    sentiment weight rating label wert bewertung puntuación 分数 polaridad valencia polarité оценка тональность 极性";
const VALENCE_NAMES: &str = "valence valencemean vmeansum valmn vmean valencia";
/// A header may stand under this many lines of titles.
const HEADER_REACH: usize = 10;
const ROWS_SAMPLED: usize = 500;

/// Where a row's score is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scores {
    Cell(usize),
    /// The General Inquirer's spreadsheet, whose columns of negative and positive words are filled or empty.
    Marks([usize; 2]),
    /// A list of its categories.
    Categories(usize),
    /// Negative, neutral and positive votes.
    Votes([usize; 3]),
    /// How negative it is, and how positive.
    Sides([usize; 2]),
    /// Any of several columns of numbers.
    Unclear,
    /// NRC's layout: a category, and whether the word is in it.
    Flags,
    /// Nowhere: the file is a plain list.
    Absent,
}

pub(super) struct Columns {
    pub names: Vec<String>,
    pub term: usize,
    pub scores: Scores,
    pub tag: Option<usize>,
    pub valence: Option<usize>,
}

pub(super) fn is_term_name(cell: &str) -> bool {
    TERM_NAMES.split_whitespace().any(|name| name == name_of(cell))
}

impl Columns {
    /// Takes any titles and header off `rows`.
    pub fn find(rows: &mut Vec<Row>) -> Self {
        let has_score = |row: &Row| row.cells.iter().skip(1).any(|cell| score(cell).is_some());
        let is_score_name = |cell: &String| SCORE_NAMES.split_whitespace().any(|name| name == name_of(cell));
        let is_header = |row: &Row| {
            let polarities = row.cells.iter().filter(|cell| score(cell).is_some()).count();
            let has_names = row.cells.iter().any(|cell| is_term_name(cell)) && polarities != 1;
            let is_named = has_names || row.cells[1..].iter().any(is_score_name);
            // A data frame with no names numbers its columns.
            let is_numbered = row.cells.iter().eq(["", "0", "1"]);
            is_numbered || row.cells.len() > 1 && is_named && !row.cells.iter().any(|cell| number(cell).is_some())
        };
        let first = rows.iter().take(HEADER_REACH).position(|row| is_header(row) || has_score(row));
        let header = first.filter(|&first| is_header(&rows[first]));
        let names = header.map_or(Vec::new(), |header| rows[header].cells.iter().map(|cell| name_of(cell)).collect());
        let is_title = |cell: &str| {
            cell.split(' ').next_back().is_some_and(is_term_name)
                && cell.split(' ').rev().skip(1).all(|word| score(word).is_some())
        };
        let is_list_header = rows.len() > 1 && rows[0].cells.len() == 1 && is_title(rows[0].cell(0));
        rows.drain(..header.map_or(is_list_header.into(), |header| header + 1));

        let sample = Vec::from_iter(rows.iter().step_by(rows.len() / ROWS_SAMPLED + 1));
        let width = sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let mostly = |place: usize, is: &dyn Fn(&str) -> bool| {
            2 * sample.iter().filter(|row| is(row.cell(place))).count() >= sample.len()
        };
        let mut columns = Self { names, term: 0, scores: Scores::Absent, tag: None, valence: None };
        columns.term = columns
            .named(TERM_NAMES)
            .or((0..width).find(|&place| !mostly(place, &|cell| number(cell).is_some())))
            .unwrap_or(0);
        let others = || (columns.term + 1..width).chain(0..columns.term);
        let is_flags = header.is_none() && width == 3 && mostly(2, &|cell| ["0", "1"].contains(&cell));
        let scores = match () {
            _ if let Some(place) = columns.named(SCORE_NAMES) => Scores::Cell(place),
            _ if let Some(places) = columns.all(["negativ", "positiv"]) => Scores::Marks(places),
            _ if let Some(places) = columns.all(["negative", "neutral", "positive"]) => Scores::Votes(places),
            _ if let [Some(negative), Some(positive)] =
                ["negative neg negscore", "positive pos posscore"].map(|names| columns.named(names)) =>
            {
                Scores::Sides([negative, positive])
            }
            _ if let Some(place) = columns.names.iter().position(|name| name.contains("score")) => Scores::Cell(place),
            _ if let Some(place) = columns.named("categories") => Scores::Categories(place),
            _ if is_flags && rows.iter().any(|row| row.cell(1) == "positive") => Scores::Flags,
            _ => match Vec::from_iter(others().filter(|&place| mostly(place, &|cell| score(cell).is_some())))[..] {
                [] => Scores::Absent,
                [_, _, ..] if header.is_some() && columns.named(TERM_NAMES).is_some() && columns.term == 0 => {
                    Scores::Unclear
                }
                [place, ..] => Scores::Cell(place),
            },
        };
        let tag = columns
            .named("pos pos1 partofspeech")
            .or(others().find(|&place| header.is_none() && mostly(place, &|cell| tag(cell).is_some())));
        Self { scores, tag, valence: columns.named(VALENCE_NAMES), ..columns }
    }

    /// The column with the first of these names that any has.
    pub fn named(&self, names: &str) -> Option<usize> {
        names.split_whitespace().find_map(|name| self.names.iter().position(|own| own == name))
    }

    fn all<const N: usize>(&self, names: [&str; N]) -> Option<[usize; N]> {
        names.iter().map(|name| self.named(name)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}
