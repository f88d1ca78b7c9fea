//! Sentiment over time, and what lies behind each shift.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use rayon::prelude::*;
use sentira_core::dataset::Groups;
use serde::Serialize;

use crate::{
    dates::{DateOrder, Dates, Grain},
    groups::LONGEST_NAME,
    phrases::{Facet, Index, Phrase, Tally},
    quote::excerpt,
    shifts::levels,
    side::Side,
    split::{Split, rounded},
    themes::Subject,
};

const PHRASES: usize = 4;
/// Up to one row in this many, at each end, may be set aside for a date far from the rest.
const STRAYS: usize = 200;
const MOST_STRETCHES: usize = 6;

/// The periods in a few equal runs, for things that are too rare to follow period by period.
#[derive(Default)]
pub(crate) struct Stretches {
    count: usize,
    of_row: Vec<Option<u8>>,
}

impl Stretches {
    fn new(periods: &[Vec<usize>], rows: usize) -> Self {
        let (count, mut of_row) = (periods.len().min(MOST_STRETCHES), vec![None; rows]);
        for (period, rows) in periods.iter().enumerate() {
            rows.iter().for_each(|&row| of_row[row] = Some((period * count / periods.len()) as u8));
        }
        Self { count, of_row }
    }

    /// For each stretch, how many of these are of each of three kinds. Each is a row and a kind.
    pub fn tally(&self, items: impl Iterator<Item = (usize, usize)>) -> Vec<[usize; 3]> {
        let mut counts = vec![[0; 3]; self.count];
        for (stretch, kind) in items.filter_map(|(row, kind)| Some(((*self.of_row.get(row)?)?, kind))) {
            counts[usize::from(stretch)][kind] += 1;
        }
        counts
    }
}

/// The scored rows, period by period.
#[derive(Clone, Debug, Serialize)]
pub struct Trend {
    /// The column of dates.
    pub column: String,
    /// How dates such as 03/04/2024 were read, if there were any.
    pub date_order: Option<DateOrder>,
    /// The length of a period.
    pub grain: Grain,
    /// Every period from the first to the last, even one with no rows.
    pub periods: Vec<Period>,
    /// Where net sentiment changed by more than chance and the usual wobble explain.
    pub shifts: Vec<Shift>,
    /// Scored rows with no date.
    pub undated: usize,
    /// Those whose date could not be read.
    pub unreadable: usize,
    /// The first such date.
    pub unreadable_example: Option<String>,
    /// Those whose date is far from nearly all the others, such as 1 January 1970.
    pub outlying: usize,
}

/// One period.
#[derive(Clone, Debug, Serialize)]
pub struct Period {
    /// When it starts, as in `2024-03-01T00:00`.
    pub start: String,
    /// What people call it.
    pub name: String,
    /// How its rows divide.
    #[serde(flatten)]
    pub split: Split,
}

/// A change from one level to another.
#[derive(Clone, Debug, Serialize)]
pub struct Shift {
    /// The index of the first period at the new level.
    pub period: usize,
    /// The rows since the last shift.
    pub before: Split,
    /// Those up to the next.
    pub after: Split,
    /// The change of net sentiment.
    pub change: f64,
    /// What that would have been with the same mix of groups before and after.
    pub change_within_groups: Option<f64>,
    /// In a fall the complaints, and in a rise the praise, that grew. Elsewhere is before.
    pub grew: Vec<Phrase>,
    /// In a fall the praise, and in a rise the complaints, that faded. Elsewhere is after.
    pub faded: Vec<Phrase>,
}

impl Trend {
    /// A period as a part of a sentence, such as "in the week of 4 Mar 2024".
    pub(crate) fn when(&self, period: impl std::borrow::Borrow<usize>) -> String {
        let word = ["on", "on", "in the week of", "in", "in", "in"][self.grain as usize];
        format!("{word} {}", self.periods[*period.borrow()].name)
    }

    pub(crate) fn new(
        index: &Index,
        subjects: &[Subject],
        dates: &Dates,
        groups: Option<&Groups>,
        scored: &[usize],
    ) -> (Self, Stretches) {
        let mut dated: Vec<_> = scored.iter().filter_map(|&row| Some((dates.of_row[row]?, row))).collect();
        dated.par_sort_unstable();
        let all_dated = dated.len();
        let strays = dated.len().div_ceil(STRAYS).min(dated.len() / 20);
        if let Some((&(first, _), &(last, _))) = dated.get(strays).zip(dated.iter().nth_back(strays)) {
            let reach = (last - first).max(TimeDelta::days(7));
            dated.retain(|&(date, _)| (first - reach..=last + reach).contains(&date));
        }
        let grain = Grain::suiting(&Vec::from_iter(dated.iter().map(|&(date, _)| date)));
        let first = dated.first().map_or(0, |&(date, _)| grain.period(date));
        let mut members: Vec<Vec<usize>> = Vec::new();
        for &(date, row) in &dated {
            members.resize((grain.period(date) - first + 1) as usize, Vec::new());
            members.last_mut().into_iter().for_each(|rows| rows.push(row));
        }
        let period = |(rows, number): (&Vec<usize>, i64)| Period {
            start: grain.start(number).format("%Y-%m-%dT%H:%M").to_string(),
            name: grain.name(number),
            split: Split::of(index.scoring, &index.verdicts, rows),
        };
        let periods: Vec<_> = members.iter().zip(first..).map(period).collect();

        let filled: Vec<_> = (0..periods.len()).filter(|&at| periods[at].split.net.is_some()).collect();
        let runs = levels(&Vec::from_iter(filled.iter().map(|&at| periods[at].split.sides())));
        let shift = |pair: &[std::ops::Range<usize>]| {
            let rows = [&pair[0], &pair[1]].map(|run| {
                let mut rows = members[filled[run.start]..=filled[run.end - 1]].concat();
                rows.sort_unstable();
                rows
            });
            Shift::new(index, subjects, groups, filled[pair[1].start], &rows)
        };
        let unreadable: Vec<_> = dates.unreadable(scored.iter().copied()).collect();
        let trend = Self {
            column: excerpt(&dates.column.name, LONGEST_NAME),
            date_order: dates.order,
            grain,
            shifts: runs.par_windows(2).map(shift).collect(),
            periods,
            undated: scored.len() - all_dated - unreadable.len(),
            unreadable: unreadable.len(),
            unreadable_example: unreadable.first().map(|&row| excerpt(&dates.column.cells[row], 40)),
            outlying: all_dated - dated.len(),
        };
        (trend, Stretches::new(&members, dates.of_row.len()))
    }
}

impl Shift {
    /// Whether it is mostly that other groups came to be written about.
    pub fn is_of_the_mix(&self) -> bool {
        self.change_within_groups.is_some_and(|within| within / self.change < 0.5)
    }

    /// `rows` are those before and those after.
    fn new(
        index: &Index,
        subjects: &[Subject],
        groups: Option<&Groups>,
        period: usize,
        rows: &[Vec<usize>; 2],
    ) -> Self {
        let [before, after] = rows.each_ref().map(|rows| Split::of(index.scoring, &index.verdicts, rows));
        let change = after.net.zip(before.net).map_or(0.0, |(after, before)| rounded(after.value - before.value));
        let more_usual = |side: Side, when: usize| {
            let facet = Facet::Side(side);
            let Some(subject) = subjects.iter().find(|own| own.facet == facet) else { return Vec::new() };
            let [here, elsewhere] = &[when, 1 - when].map(|when| Tally::among_all(index.tally(&rows[when], facet)));
            index.phrases(&subject.search(&rows[when], here, elsewhere, PHRASES), usize::from(when == 1))
        };
        let (grew, faded) = (more_usual(Side::of(change), 1), more_usual(Side::of(change).opposite(), 0));
        let change_within_groups = groups.and_then(|groups| change_within(index, groups, rows));
        Self { period, before, after, change, change_within_groups, grew, faded }
    }
}

/// The mean of each group's own change, weighted as Mantel and Haenszel do.
fn change_within(index: &Index, groups: &Groups, rows: &[Vec<usize>; 2]) -> Option<f64> {
    let mut totals = BTreeMap::<u32, [(f64, f64); 2]>::new();
    for (when, row) in rows.iter().enumerate().flat_map(|(when, rows)| rows.iter().map(move |&row| (when, row))) {
        let (count, sum) = &mut totals.entry(groups.of_row[row]).or_default()[when];
        (*count, *sum) = (*count + 1.0, *sum + f64::from(index.verdicts[row].side as u8) - 1.0);
    }
    let (mut weights, mut weighted) = (0.0, 0.0);
    for [(before, before_sum), (after, after_sum)] in totals.into_values() {
        weights += before * after / (before + after);
        weighted += (after_sum * before - before_sum * after) / (before + after);
    }
    // Groups that hardly overlap in time say nothing of it.
    (weights >= 20.0).then(|| rounded(weighted / weights))
}
