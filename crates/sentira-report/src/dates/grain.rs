//! Cuts time into periods.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime};
use serde::Serialize;

const MOST_PERIODS: i64 = 62;
/// A finer grain is taken only if its periods have this many rows, on average.
const ROWS_A_PERIOD: i64 = 30;
const FEWEST_PERIODS: i64 = 4;

/// The length of a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Grain {
    Hour,
    Day,
    /// From Monday.
    Week,
    Month,
    Quarter,
    Year,
}

impl Grain {
    const ALL: [Self; 6] = [Self::Hour, Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    /// The finest that the dates, which are in order, can fill.
    pub(crate) fn suiting(dates: &[NaiveDateTime]) -> Self {
        let (Some(&first), Some(&last)) = (dates.first(), dates.last()) else { return Self::Day };
        // Dates that name only months have no days to show.
        let is_whole = |grain: Self| dates.iter().all(|&date| grain.start(grain.period(date)) == date);
        let finest = Self::ALL.into_iter().rfind(|&grain| is_whole(grain));
        let periods = |grain: Self| grain.period(last) - grain.period(first) + 1;
        let mut grains = Self::ALL[finest.unwrap_or(Self::Hour) as usize..]
            .iter()
            .copied()
            .filter(|&own| periods(own) <= MOST_PERIODS);
        let mut grain = grains.next().unwrap_or(Self::Year);
        for coarser in grains {
            if periods(grain) * ROWS_A_PERIOD > dates.len() as i64 && periods(coarser) >= FEWEST_PERIODS {
                grain = coarser;
            }
        }
        grain
    }

    /// The number of the period that a moment is in.
    pub(crate) fn period(self, moment: NaiveDateTime) -> i64 {
        let hours = moment.and_utc().timestamp().div_euclid(3600);
        let months = i64::from(moment.year()) * 12 + i64::from(moment.month0());
        // 1970 began on a Thursday.
        [hours, hours.div_euclid(24), (hours + 72).div_euclid(168), months, months / 3, months / 12][self as usize]
    }

    pub(crate) fn start(self, period: i64) -> NaiveDateTime {
        let of_hours = |hours: i64| DateTime::from_timestamp(hours * 3600, 0).map(|own| own.naive_utc());
        let of_months =
            |months: i64| NaiveDate::from_ymd_opt((months / 12) as i32, (months % 12) as u32 + 1, 1).map(Into::into);
        let start = match self {
            Self::Hour => of_hours(period),
            Self::Day => of_hours(period * 24),
            Self::Week => of_hours(period * 168 - 72),
            Self::Month => of_months(period),
            Self::Quarter => of_months(period * 3),
            Self::Year => of_months(period * 12),
        };
        start.unwrap_or_default()
    }

    /// What people call a period.
    pub(crate) fn name(self, period: i64) -> String {
        let start = self.start(period);
        let pattern = ["%-d %b %Y, %H:00", "%-d %b %Y", "%-d %b %Y", "%b %Y", "Q%q %Y", "%Y"][self as usize];
        start.format(pattern).to_string()
    }

    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["hour", "day", "week", "month", "quarter", "year"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::{Grain::*, *};

    #[test]
    fn the_grain_suits_the_span_and_the_rows() {
        let start: NaiveDateTime = NaiveDate::from_ymd_opt(2024, 3, 6).unwrap().into();
        let grain = |rows: i64, hours: i64| {
            Grain::suiting(&Vec::from_iter((0..rows).map(|row| start + TimeDelta::hours(row * hours / rows))))
        };
        let grains =
            [(5000, 48), (5000, 24 * 30), (300, 24 * 30), (5000, 24 * 360), (400, 24 * 360), (5000, 24 * 3650), (3, 0)];
        assert_eq!(grains.map(|(rows, hours)| grain(rows, hours)), [Hour, Day, Week, Week, Month, Quarter, Day]);
        let names = Grain::ALL.map(|grain| grain.name(grain.period(start)));
        assert_eq!(names, ["6 Mar 2024, 00:00", "6 Mar 2024", "4 Mar 2024", "Mar 2024", "Q1 2024", "2024"]);
    }
}
