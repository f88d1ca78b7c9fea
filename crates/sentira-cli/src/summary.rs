//! The closing count of `analyze`.

use std::{fmt, iter::Sum, time::Duration};

use indicatif::HumanCount;
use sentira::{MAX_LABELS, Prediction, Status};
use sentira_io::Totals;

use crate::print::{counted, percent};

pub struct Counts {
    labels: [u64; MAX_LABELS],
    statuses: [u64; Status::ALL.len()],
    pub escalated: u64,
}

impl Default for Counts {
    fn default() -> Self {
        Self { labels: [0; MAX_LABELS], statuses: Default::default(), escalated: 0 }
    }
}

impl Counts {
    pub fn add(&mut self, prediction: &Prediction) {
        self.statuses[prediction.status as usize] += 1;
        if let Some(sentiment) = &prediction.sentiment {
            sentiment.chosen.iter().for_each(|label| self.labels[label] += 1);
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            labels: std::array::from_fn(|index| sum.labels[index] + part.labels[index]),
            statuses: std::array::from_fn(|index| sum.statuses[index] + part.statuses[index]),
            escalated: sum.escalated + part.escalated,
        })
    }
}

pub struct Summary<'a> {
    pub counts: Counts,
    pub totals: Totals,
    pub labels: &'a [String],
    pub text_columns: &'a [String],
    pub title_rows: usize,
    pub elapsed: Duration,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { counts: Counts { labels, statuses, escalated }, totals, .. } = self;
        let rows = counted(statuses.iter().sum::<u64>(), "row");
        let columns: Vec<_> = self.text_columns.iter().map(|name| format!("{name:?}")).collect();
        writeln!(out, "{rows} of {} in {:.2} s", columns.join(", "), self.elapsed.as_secs_f64())?;
        let by_label: Vec<_> =
            self.labels.iter().zip(labels).map(|(label, &count)| format!("{label} ({})", HumanCount(count))).collect();
        writeln!(out, "  label:  {}", by_label.join(", "))?;
        let met = Status::ALL.into_iter().filter(|&status| status == Status::Ok || statuses[status as usize] > 0);
        let by_status: Vec<_> =
            met.map(|status| format!("{} {status}", HumanCount(statuses[status as usize]))).collect();
        writeln!(out, "  status: {}", by_status.join(", "))?;
        if *escalated > 0 {
            let share = *escalated as f64 / statuses.iter().sum::<u64>() as f64;
            writeln!(out, "  escalated: {} ({}%)", counted(*escalated, "row"), percent(share))?;
        }

        for bad in &totals.first_bad_rows {
            writeln!(out, "  bad row: {bad}")?;
        }
        if self.title_rows > 0 {
            writeln!(out, "  left out: {} above the header", counted(self.title_rows, "row"))?;
        }
        if totals.blank_rows > 0 {
            writeln!(out, "  left out: {} with nothing in any column", counted(totals.blank_rows, "row"))?;
        }
        if totals.guarded_cells > 0 {
            let cells = counted(totals.guarded_cells, "cell");
            writeln!(
                out,
                "  guarded: {cells} that a spreadsheet would run as a formula, with a leading ' (--exact turns this off)"
            )?;
        }
        Ok(())
    }
}
