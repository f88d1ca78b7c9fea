//! Reads a column of dates. Whether the day or the month comes first is settled for the whole column.

mod grain;
mod spelling;

use std::str::FromStr;

use chrono::NaiveDateTime;
pub use grain::Grain;
use rayon::prelude::*;
use sentira_core::dataset::Column;
use serde::Serialize;

use self::spelling::Spelt;
use crate::{error::ReportError, quote::excerpt};

/// The order of the numbers in a date such as 03/04/05.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum DateOrder {
    /// 3 April 2005.
    #[serde(rename = "dmy")]
    DayFirst,
    /// 4 March 2005.
    #[serde(rename = "mdy")]
    MonthFirst,
    /// 5 April 2003.
    #[serde(rename = "ymd")]
    YearFirst,
}

impl FromStr for DateOrder {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            "ymd" => Ok(Self::YearFirst),
            _ => Err("it is not dmy, mdy or ymd"),
        }
    }
}

pub(crate) struct Dates<'a> {
    pub column: &'a Column,
    pub of_row: Vec<Option<NaiveDateTime>>,
    /// Present if any date needed one.
    pub order: Option<DateOrder>,
}

impl<'a> Dates<'a> {
    pub fn read(column: &'a Column, given: Option<DateOrder>) -> Result<Self, ReportError> {
        let spelt: Vec<_> = column.cells.par_iter().map(|cell| Spelt::read(cell.trim())).collect();
        let is_open = |(row, own): (usize, &Option<Spelt>)| {
            own.filter(|own| matches!(own, Spelt::Numbers { .. })).map(|own| (row, own))
        };
        let open: Vec<_> = spelt.iter().enumerate().filter_map(is_open).collect();
        let shown = |row: usize| format!("{:?} (row {})", excerpt(&column.cells[row], 40), row + 1);
        let order = match given {
            _ if open.is_empty() => None,
            Some(order) => Some(order),
            None => Some(evident_order(&open, shown).map_err(|problem| ReportError::column(column, problem))?),
        };
        let of_row: Vec<_> =
            spelt.iter().map(|own| own.and_then(|own| own.in_order(order.unwrap_or(DateOrder::DayFirst)))).collect();
        let dates = Self { column, of_row, order };
        let (read, unread) = (dates.of_row.iter().flatten().count(), dates.unreadable(0..spelt.len()).count());
        let first_unread = dates.unreadable(0..spelt.len()).next();
        let problem = match first_unread {
            Some(row) if unread > read => format!(
                "{} is no date, and nor are most; write them as 2024-03-31, or give --date another column",
                shown(row)
            ),
            None if read == 0 => "no row has a date; give --date another column".to_owned(),
            _ => return Ok(dates),
        };
        Err(ReportError::column(column, problem))
    }

    /// Those of these rows whose cell has something in it that is no date.
    pub fn unreadable(&self, rows: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        let is_missing = |cell: &str| {
            ["", "na", "n/a", "nat", "nan", "null", "none", "-"].iter().any(|own| cell.trim().eq_ignore_ascii_case(own))
        };
        rows.into_iter().filter(move |&row| self.of_row[row].is_none() && !is_missing(&self.column.cells[row]))
    }
}

/// The only order in which these cells are dates; or why there is none.
fn evident_order(cells: &[(usize, Spelt)], shown: impl Fn(usize) -> String) -> Result<DateOrder, String> {
    use DateOrder::{DayFirst, MonthFirst, YearFirst};
    let dates = |order| cells.iter().filter_map(move |(_, own)| own.in_order(order));
    let span = |order| dates(order).max().zip(dates(order).min()).map(|(last, first)| last - first);
    let first_where = |a, b, test: fn(Option<NaiveDateTime>, Option<NaiveDateTime>) -> bool| {
        cells.iter().find(|(_, own)| test(own.in_order(a), own.in_order(b))).map(|&(row, _)| shown(row))
    };
    let only = |a, b| first_where(a, b, |a, b| a.is_some() && b.is_none());
    let differs = |a, b| first_where(a, b, |a, b| a.is_some() && a != b);
    if 2 * dates(DayFirst).count().max(dates(MonthFirst).count()) < dates(YearFirst).count() {
        return Ok(YearFirst);
    }
    // Those who write dots put the day first.
    let is_dotted = cells.iter().all(|(_, own)| matches!(own, Spelt::Numbers { is_dotted: true, .. }));
    let usual = match (only(DayFirst, MonthFirst), only(MonthFirst, DayFirst)) {
        (Some(day), Some(month)) => Err(format!(
            "{day} has the day first and {month} the month; write them all one way, or pass --date-order dmy or mdy to leave out the others"
        )),
        (None, Some(_)) => Ok(MonthFirst),
        (None, None) if !is_dotted && let Some(cell) = differs(DayFirst, MonthFirst) => {
            Err(format!("{cell} could have the day or the month first; pass --date-order dmy or mdy"))
        }
        (_, None) => Ok(DayFirst),
    }?;
    // Most dates with a short year can be read backwards, but they are then strewn over decades.
    match differs(usual, YearFirst) {
        Some(cell) if dates(YearFirst).count() >= dates(usual).count() && span(YearFirst) <= span(usual) => {
            Err(format!("{cell} could have the year first or last; pass --date-order ymd, dmy or mdy"))
        }
        _ => Ok(usual),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(cells: &str, order: Option<DateOrder>) -> String {
        let column = Column::new("when", cells.split(' '));
        Dates::read(&column, order)
            .map_or_else(|error| error.to_string(), |dates| dates.of_row[0].unwrap().date().to_string())
    }

    #[test]
    fn one_date_settles_the_order_of_all() {
        for cells in [
            "03/04/2024 25/04/2024",
            "4/3/24 4/25/24",
            "03/04/24 25/04/24 31/04/24",
            "3/4/24 25/4/24 99/4/3",
            "03.04.2024 05.04.2024",
            "03/04/2024 99/99/2024 13/04/2024 n/a",
        ] {
            assert_eq!(first(cells, None), "2024-04-03", "{cells}");
        }
        assert_eq!(first("03/04/2024 05/04/2024", Some(DateOrder::MonthFirst)), "2024-03-04");
    }

    #[test]
    fn an_open_order_is_never_guessed() {
        assert!(
            first("01/01/2024 03/04/2024", None)
                .contains("\"03/04/2024\" (row 2) could have the day or the month first")
        );
        assert!(
            first("13/04/2024 04/14/2024", None)
                .contains("(row 1) has the day first and \"04/14/2024\" (row 2) the month")
        );
        assert!(first("24/04/03 24/04/25", None).contains("year first or last"));
        assert!(first("soon 2024-04-03 later", None).contains("\"soon\" (row 1) is no date"));
    }
}
