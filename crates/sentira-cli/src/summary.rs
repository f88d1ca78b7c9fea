//! The closing count of `analyze`.

use std::{
    fmt,
    io::{self, Write},
    iter::Sum,
    time::Duration,
};

use indicatif::HumanCount;
use sentira::{Label, Prediction, Status};
use sentira_io::{Totals, printable};

#[derive(Default)]
pub struct Counts {
    labels: [u64; Label::ALL.len()],
    statuses: [u64; Status::ALL.len()],
}

impl Counts {
    pub fn add(&mut self, prediction: &Prediction) {
        self.statuses[prediction.status as usize] += 1;
        if let Some(label) = prediction.label() {
            self.labels[label as usize] += 1;
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            labels: std::array::from_fn(|index| sum.labels[index] + part.labels[index]),
            statuses: std::array::from_fn(|index| sum.statuses[index] + part.statuses[index]),
        })
    }
}

pub struct Summary {
    pub counts: Counts,
    pub totals: Totals,
    pub text_column: String,
    pub title_rows: usize,
    pub elapsed: Duration,
}

impl Summary {
    pub fn print(&self) {
        // The results are already written; a closed standard error does not undo that.
        let _ = io::stderr().write_all(printable(&self.to_string()).as_bytes());
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { counts: Counts { labels, statuses }, totals, .. } = self;
        let rows = counted(statuses.iter().sum(), "row");
        writeln!(out, "{rows} of {:?} in {:.2} s", self.text_column, self.elapsed.as_secs_f64())?;
        let by_label = Label::ALL.map(|label| format!("{} {label}", HumanCount(labels[label as usize])));
        writeln!(out, "  label:  {}", by_label.join(", "))?;
        let met = Status::ALL.into_iter().filter(|&status| status == Status::Ok || statuses[status as usize] > 0);
        let by_status: Vec<_> =
            met.map(|status| format!("{} {status}", HumanCount(statuses[status as usize]))).collect();
        writeln!(out, "  status: {}", by_status.join(", "))?;

        for bad in &totals.first_bad_rows {
            writeln!(out, "  bad row: {bad}")?;
        }
        if self.title_rows > 0 {
            writeln!(out, "  left out: {} above the header", counted(self.title_rows as u64, "row"))?;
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
