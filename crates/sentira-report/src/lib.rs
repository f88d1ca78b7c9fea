//! Reports on a table of texts: how people feel, about what, and what changed.
//!
//! A [`Report`] holds the figures, serialises as JSON, and makes a page with [`Report::to_html`].
//! It is made on rayon's current thread pool, and is the same on any.

mod accounts;
mod aspects;
mod dates;
mod emotions;
mod error;
mod groups;
mod html;
mod input;
mod minority;
mod phrases;
mod quote;
mod rated;
mod ratings;
mod scoring;
mod shifts;
mod side;
mod split;
mod themes;
mod trend;

use rayon::prelude::*;
use sentira_core::{
    dataset::{Column, Groups},
    model::Model,
};
use serde::Serialize;

pub use self::{
    accounts::{Accounts, InLanguage, ModelNote},
    aspects::{Aspect, Aspects},
    dates::{DateOrder, Grain},
    emotions::Emotion,
    error::ReportError,
    groups::{Comparison, Group},
    html::{Block, Document, Scatter, counted},
    input::{Options, Rows},
    minority::{Dissent, Minority},
    phrases::Phrase,
    quote::{Quote, excerpt},
    ratings::{Disagreement, Ratings, Step},
    side::Side,
    split::{Estimate, Share, Split},
    themes::Theme,
    trend::{Period, Shift, Trend},
};
use self::{dates::Dates, phrases::Index, rated::Rated, scoring::Scoring, themes::Subject};

/// Everything that a report says.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What the table is called.
    pub name: String,
    /// The columns that were scored.
    pub text_columns: Vec<String>,
    /// The model that scored them.
    pub model: ModelNote,
    /// What became of each row.
    pub rows: Accounts,
    /// How the scored rows divide.
    pub overall: Split,
    /// Complaints and then praise; or the phrases of each label, where labels have no sides.
    pub themes: Vec<Theme>,
    /// The things that people judge, where labels have sides.
    pub aspects: Option<Aspects>,
    /// The commonest first.
    pub emotions: Vec<Emotion>,
    /// Given a column of dates.
    pub trend: Option<Trend>,
    /// Given a column of groups.
    pub comparison: Option<Comparison>,
    /// Where labels have sides.
    pub minority: Option<Minority>,
    /// Given a column of ratings.
    pub ratings: Option<Ratings>,
    /// The rows that the model is least sure of, with no text twice.
    pub uncertain: Vec<Quote>,
}

impl Report {
    /// Scores the rows with `model`. `builtin` tells which words are bare sentiment.
    pub fn new(builtin: &Model, model: &Model, rows: &Rows, options: &Options) -> Result<Self, ReportError> {
        rows.check()?;
        let scoring = Scoring::new(builtin, model, rows, options.language)?;
        if let Some(column) = rows.rating.as_ref().filter(|_| scoring.sides.is_none()) {
            let problem =
                "ratings cannot be set beside the model's labels, which are no polarities; leave out --rating";
            return Err(ReportError::column(column, problem));
        }
        let dates = rows.date.as_ref().map(|column| Dates::read(column, options.date_order)).transpose()?;
        let rated = rows.rating.as_ref().map(|column| Rated::read(column, options.scale)).transpose()?;
        let grouped = |column: &Column| Groups::pooling_blanks(column.cells.iter().map(String::as_str));
        let (groups, entities) = (rows.group.as_ref().map(grouped), rows.entity.as_ref().map(grouped));

        let names: Vec<_> = groups.iter().chain(&entities).flat_map(|own| &own.names).collect();
        let index = Index::new(&scoring, &names);
        let verdicts = &index.verdicts;
        let scored: Vec<_> = (0..rows.len()).filter(|&row| verdicts[row].is_scored()).collect();
        let overall = Split::of(&scoring, verdicts, &scored);
        let subjects = Subject::all(&index, &scored, &overall);
        let mut doubtful = scored.clone();
        doubtful.par_sort_by(|&a, &b| verdicts[a].confidence.total_cmp(&verdicts[b].confidence));
        let compare = |(column, groups)| Comparison::new(&index, &subjects, column, groups, &scored);
        let (trend, stretches) =
            dates.map(|dates| Trend::new(&index, &subjects, &dates, groups.as_ref(), &scored)).unzip();
        let stretches = stretches.unwrap_or_default();
        Ok(Self {
            name: excerpt(&rows.name, 200),
            text_columns: rows.texts.iter().take(20).map(|column| excerpt(&column.name, 100)).collect(),
            model: ModelNote::new(&index),
            rows: Accounts::new(&index, &scored),
            themes: subjects.par_iter().map(|subject| subject.theme(&index, &scored)).collect(),
            aspects: overall.net.and_then(|_| Aspects::new(&index, &scored, &stretches, options)),
            emotions: Emotion::all(&index, &scored, &stretches),
            trend,
            comparison: rows.group.as_ref().zip(groups.as_ref()).map(compare),
            minority: overall.net.map(|_| Minority::new(&index, entities.as_ref().or(groups.as_ref()), &scored)),
            ratings: rated.map(|rated| Ratings::new(&index, &rated, &scored)),
            uncertain: scoring
                .distinct(doubtful, options.uncertain_rows)
                .map(|row| scoring.quote(row, &verdicts[row]))
                .collect(),
            overall,
        })
    }
}
