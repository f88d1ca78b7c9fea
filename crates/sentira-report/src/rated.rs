//! Reads a column of ratings.

use sentira_core::{
    dataset::Column,
    labels::{Labels, Target},
};

use crate::{error::ReportError, quote::excerpt};

pub(crate) struct Rated<'a> {
    pub column: &'a Column,
    pub scale: Option<[f64; 2]>,
    pub targets: Vec<Option<Target>>,
}

impl<'a> Rated<'a> {
    pub fn read(column: &'a Column, scale: Option<[f64; 2]>) -> Result<Self, ReportError> {
        let fail = |problem: String| ReportError::column(column, problem);
        let shown = |row: usize| format!("{:?} (row {})", excerpt(&column.cells[row], 40), row + 1);
        let mut out_of = column
            .cells
            .iter()
            .enumerate()
            .filter_map(|(row, cell)| Some((row, cell.rsplit_once('/')?.1.trim().parse::<u8>().ok()?)));
        if let Some((first, usual)) = out_of.next()
            && let Some((other, _)) = out_of.find(|&(_, own)| own != usual)
        {
            return Err(fail(format!(
                "{} and {} are on different scales; put them on one",
                shown(first),
                shown(other)
            )));
        }
        let cells: Vec<_> = column.cells.iter().map(|cell| bare(cell)).collect();
        let labels = match scale {
            Some([low, high]) => Labels::polarities().on_scale(low, high),
            None => Labels::polarities()
                .for_column(&cells)
                .map_err(|error| fail(format!("{error}, or name the scale with --scale")))?,
        };
        let (mut targets, unknown) = labels.read(&cells).map_err(|error| fail(error.to_string()))?;
        let is_word = |cell: &&String| !cell.starts_with(|first: char| first.is_ascii_digit());
        let stray = unknown.iter().find(is_word).or(unknown.first());
        if let Some(row) = stray.and_then(|stray| cells.iter().position(|cell| cell.trim() == stray)) {
            return Err(fail(format!(
                "{} is no rating; empty such cells, or give --rating another column",
                shown(row)
            )));
        }
        let is_outside =
            |own: &mut Target| own.value.zip(scale).is_some_and(|(value, [low, high])| !(low..=high).contains(&value));
        targets.iter_mut().for_each(|target| _ = target.take_if(is_outside));
        if targets.iter().all(Option::is_none) {
            return Err(fail("no row has a rating; give --rating another column".to_owned()));
        }
        Ok(Self { column, scale: labels.scale().map(|own| [own.low, own.high]), targets })
    }
}

/// The number in "5 - Great", "Great (5)", "***" or "★★★½"; nothing for a dash or a spreadsheet's error.
fn bare(cell: &str) -> std::borrow::Cow<'_, str> {
    let cell = cell.trim();
    let is_number = |part: &&str| part.trim().parse::<u8>().is_ok();
    let before_words = cell
        .split_once(['-', '–', '=', ':', '('])
        .filter(|(_, rest)| rest.contains(char::is_alphabetic))
        .map(|(first, _)| first);
    let in_brackets = cell.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).map(|(_, last)| last);
    match cell.matches(['*', '★']).count() {
        _ if ["-", "–", "—"].contains(&cell) || cell.starts_with('#') && cell.ends_with(['!', '?']) => "".into(),
        stars @ 1.. if cell.chars().all(|mark| "*★☆½".contains(mark)) => {
            format!("{stars}{}", if cell.contains('½') { ".5" } else { "" }).into()
        }
        _ => before_words.filter(is_number).or(in_brackets.filter(is_number)).unwrap_or(cell).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(cells: &str, scale: Option<[f64; 2]>) -> Result<Vec<Option<f64>>, String> {
        let column = Column::new("stars", cells.split('|'));
        let rated = Rated::read(&column, scale).map_err(|error| error.to_string())?;
        Ok(rated.targets.iter().map(|target| target.and_then(|own| own.value)).collect())
    }

    #[test]
    fn ratings_are_read_as_people_write_them() {
        let expected = [Some(5.0), Some(1.0), Some(3.0), Some(4.5), Some(2.5), None, None];
        assert_eq!(values("5 - Great|Poor (1)|***|★★★★½|2,5|-|#DIV/0!", None).unwrap(), expected);
    }

    #[test]
    fn no_stray_rating_changes_the_scale() {
        for stray in ["9", "99|99|99|99", "-1|-1|-1|-1"] {
            let cells = "1|2|3|4|5|".repeat(20) + stray;
            assert!(values(&cells, None).unwrap_err().contains("far from the rest"), "{stray}");
            assert_eq!(values(&cells, Some([1.0, 5.0])).unwrap()[99..101], [Some(5.0), None]);
        }
        assert!(values("4/5|8/10", None).unwrap_err().contains("\"8/10\" (row 2) are on different scales"));
        assert!(values(&("8|9|10|".repeat(50) + "1"), None).is_ok());
    }
}
