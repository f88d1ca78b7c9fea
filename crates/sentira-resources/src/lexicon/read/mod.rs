//! Reads the lexicons that people have, as they come.

mod cells;
mod columns;
mod entries;
mod layouts;
mod rows;
mod scale;

use sentira_core::{
    lexicon::{Lexicon, Matcher},
    model::Model,
    text::Doc,
};

pub use self::rows::Malformed;
pub(super) use self::{
    cells::{name_of, number, tag},
    rows::{Row, Rows},
};
use self::{
    columns::{Columns, Scores},
    entries::Reader,
    layouts::rows_of,
};
use crate::{ResourceError, fail};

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
