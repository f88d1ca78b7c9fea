//! Sets each row's text beside its stars.

use serde::Serialize;

use crate::{
    groups::LONGEST_NAME,
    phrases::Index,
    quote::{Quote, excerpt},
    rated::Rated,
    side::Side,
    split::Split,
};

/// With more different ratings than this, they are shown in three bands.
const MOST_STEPS: usize = 11;
const QUOTES: usize = 5;

/// How texts and ratings compare.
#[derive(Clone, Debug, Serialize)]
pub struct Ratings {
    /// The column of ratings.
    pub column: String,
    /// The lowest and highest of their scale, if they are numbers.
    pub scale: Option<[f64; 2]>,
    /// Scored rows with no rating.
    pub unrated: usize,
    /// The texts of each rating, the highest first.
    pub steps: Vec<Step>,
    /// Negative texts with a high rating.
    pub high_but_negative: Disagreement,
    /// Positive texts with a low one.
    pub low_but_positive: Disagreement,
}

/// The rows with one rating, or in one band.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// The rating, or the band.
    pub rating: String,
    /// Whether that is low, middling or high.
    pub side: Side,
    /// How their texts divide.
    #[serde(flatten)]
    pub split: Split,
}

/// Rows whose text and rating take opposite sides.
#[derive(Clone, Debug, Serialize)]
pub struct Disagreement {
    /// How many there are.
    pub rows: usize,
    /// Those that the model is surest of.
    pub quotes: Vec<Quote>,
}

impl Ratings {
    pub(crate) fn new(Index { scoring, verdicts, .. }: &Index, rated: &Rated, scored: &[usize]) -> Self {
        let Rated { column, scale, targets } = rated;
        let side = |row: usize| targets[row].and_then(|own| own.labels.first()).map(|label| Side::ALL[label]);
        let value = |row: usize| targets[row].and_then(|own| own.value).unwrap_or_default();
        let mut rows: Vec<_> = scored.iter().copied().filter(|&row| side(row).is_some()).collect();
        rows.sort_by(|&a, &b| {
            value(b).total_cmp(&value(a)).then(side(b).map(|own| own as u8).cmp(&side(a).map(|own| own as u8)))
        });
        let is_banded = rows.chunk_by(|&a, &b| value(a) == value(b)).count() > MOST_STEPS;
        let step = |rows: &[usize]| {
            let (side, low, high) = (side(rows[0])?, value(rows[rows.len() - 1]), value(rows[0]));
            let rating = match scale {
                None => side.as_str().to_owned(),
                Some(_) if low == high => low.to_string(),
                Some(_) => format!("{low} to {high}"),
            };
            Some(Step { rating, side, split: Split::of(scoring, verdicts, rows) })
        };
        let steps = rows.chunk_by(|&a, &b| side(a) == side(b) && (is_banded || value(a) == value(b)));
        let against = |rated: Side| {
            let disagrees = |&row: &usize| side(row) == Some(rated) && verdicts[row].side == rated.opposite();
            let rows: Vec<_> = scored.iter().copied().filter(disagrees).collect();
            let with_rating = |quote: Quote| Quote { rating: Some(excerpt(&column.cells[quote.row - 1], 20)), ..quote };
            Disagreement {
                rows: rows.len(),
                quotes: scoring.surest(verdicts, rows, QUOTES).into_iter().map(with_rating).collect(),
            }
        };
        Self {
            column: excerpt(&column.name, LONGEST_NAME),
            scale: *scale,
            unrated: scored.len() - rows.len(),
            steps: steps.filter_map(step).collect(),
            high_but_negative: against(Side::Positive),
            low_but_positive: against(Side::Negative),
        }
    }
}
