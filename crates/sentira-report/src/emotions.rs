//! The emotions that the rows show.

use rayon::prelude::*;
use sentira_core::{labels::LabelSet, model::Analyzer};
use serde::Serialize;

use crate::{
    phrases::Index,
    quote::Quote,
    split::{Estimate, rounded},
    trend::Stretches,
};

const QUOTES: usize = 2;

/// One emotion.
#[derive(Clone, Debug, Serialize)]
pub struct Emotion {
    /// Its name.
    pub emotion: String,
    /// How many rows show it.
    pub rows: usize,
    /// Their share of those that were scored.
    pub share: Estimate,
    /// That share in each of up to six equal stretches of time; empty with no dates.
    pub trend: Vec<Option<f64>>,
    /// The rows that show it most plainly.
    pub quotes: Vec<Quote>,
}

impl Emotion {
    /// The commonest first. There are none if the model of emotions could read no row.
    pub(crate) fn all(Index { scoring, verdicts, .. }: &Index, scored: &[usize], stretches: &Stretches) -> Vec<Self> {
        let Some(model) = (scoring.builtin.lender().emotions)() else { return Vec::new() };
        let read = |analyzer: &mut Analyzer, &row: &usize| {
            let felt = analyzer.read_fields(&scoring.rows.texts_of(row)).prediction().sentiment?;
            Some((row, felt.chosen, felt.confidence))
        };
        let analyzer = || Analyzer::new(model).told_as(&scoring.analyzer());
        let read: Vec<(usize, LabelSet, f64)> =
            scored.par_iter().with_min_len(1024).map_init(analyzer, read).flatten_iter().collect();
        let emotion = |(label, name): (usize, &String)| {
            let mut own = Vec::from_iter(read.iter().filter(|own| own.1.contains(label)));
            own.par_sort_by(|a, b| b.2.total_cmp(&a.2));
            let counts = stretches.tally(read.iter().map(|own| (own.0, usize::from(own.1.contains(label)))));
            Self {
                emotion: name.clone(),
                rows: own.len(),
                share: Estimate::share(own.len(), read.len()),
                trend: counts
                    .iter()
                    .map(|&[no, yes, _]| (no + yes > 0).then(|| rounded(yes as f64 / (no + yes) as f64)))
                    .collect(),
                quotes: scoring
                    .distinct(own.iter().map(|own| own.0), QUOTES)
                    .map(|row| scoring.quote(row, &verdicts[row]))
                    .collect(),
            }
        };
        let mut all =
            Vec::from_iter(model.labels().names().iter().enumerate().filter(|_| !read.is_empty()).map(emotion));
        all.sort_by_key(|own| std::cmp::Reverse(own.rows));
        all
    }
}
