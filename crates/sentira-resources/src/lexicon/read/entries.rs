//! Makes an entry of a row.

use sentira_core::lexicon::{Entry, Role};

use super::{
    cells::{self, tag},
    columns::{Columns, Scores},
    rows::Row,
};
use crate::rounded;

pub(super) struct Reader<'a> {
    columns: &'a Columns,
    polarity: Option<f64>,
    role: Option<usize>,
    keep: Option<usize>,
    count: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(columns: &'a Columns, polarity: Option<f64>) -> Self {
        let [role, keep, count] = ["role", "keep", "count frequency occurrences"].map(|names| columns.named(names));
        // The General Inquirer has a category of that name.
        let role = role.filter(|_| !matches!(columns.scores, Scores::Marks(_)));
        Self { columns, polarity, role, keep, count }
    }

    /// A row's entry; `None` if it is not to be kept, or is about something other than polarity.
    pub fn entry(&self, row: &Row) -> Result<Option<Entry>, &'static str> {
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
