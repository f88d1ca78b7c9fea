//! Pages. Each is one file with no scripts, whose policy forbids it to load anything.

mod chart;
mod document;
mod findings;
mod words;

use askama::Template;
pub use document::{Block, Document, Scatter};
pub use words::counted;

use self::{
    chart::{Chart, spark},
    words::{count, language, percent, points, quoted, ratio, whole_percent},
};
use crate::{DateOrder, Report, Side, Split};

/// The page lists no more of the least certain rows, however many are exported.
const UNCERTAIN_SHOWN: usize = 10;
/// A table of labels with no sides has columns for this many.
const LABELS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    findings: Vec<String>,
    chart: Option<Chart>,
    /// Where labels have no sides, the most usual.
    shown_labels: Vec<usize>,
}

impl Report {
    /// The whole page.
    pub fn to_html(&self) -> String {
        let mut shown_labels: Vec<_> = (0..self.overall.labels.len()).collect();
        shown_labels.sort_by_key(|&label| std::cmp::Reverse(self.overall.labels[label].rows));
        shown_labels.truncate(LABELS_SHOWN);
        let chart = self.trend.as_ref().and_then(Chart::new);
        Page { report: self, findings: self.findings(), chart, shown_labels }.to_string()
    }
}

impl Page<'_> {
    fn has_sides(&self) -> bool {
        self.report.overall.net.is_some()
    }

    fn shows_emotions(&self) -> bool {
        self.report.emotions.iter().any(|own| own.rows > 0)
    }

    /// Each side that has rows, with its share.
    fn bands(&self, split: &Split) -> Vec<(&'static str, f64)> {
        let sides = Side::ALL.into_iter().zip(split.sides()).filter(|&(_, rows)| rows > 0);
        sides.map(|(side, rows)| (side.as_str(), ratio(rows, split.rows))).collect()
    }

    fn label_shares(&self, split: &Split) -> Vec<String> {
        let share =
            |&label: &usize| split.labels.get(label).map_or(String::new(), |own| whole_percent(own.share.value));
        self.shown_labels.iter().map(share).collect()
    }

    /// The rows of the commonest phrase, which bars are measured against.
    fn most_rows(&self) -> usize {
        self.report.themes.iter().flat_map(|theme| &theme.phrases).map(|phrase| phrase.rows).max().unwrap_or(1)
    }
}
