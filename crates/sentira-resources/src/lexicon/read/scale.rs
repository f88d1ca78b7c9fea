//! Makes zero the neutral score, whatever scale a lexicon is on.

use sentira_core::lexicon::Entry;

use super::columns::{Columns, Scores};
use crate::{ResourceError, fail, rounded};

/// Valence is rated from 1 to 9, or beside arousal from 0 to 1, and is neutral in the middle. A list of
/// negative terms may give their strengths. Other ratings have no evident middle, and are refused.
pub(super) fn centre(columns: &Columns, polarity: Option<f64>, entries: &mut [Entry]) -> Result<(), ResourceError> {
    let valences = || entries.iter().filter_map(|entry| entry.valence);
    let is_within = |low: f64, high: f64| valences().all(|valence| (low..=high).contains(&valence));
    let has_arousal = columns.named("arousal arousalmean ameansum").is_some();
    let is_scored = columns.valence.map(Scores::Cell) != Some(columns.scores);
    let to_nine: Option<fn(f64) -> f64> = match () {
        _ if is_within(1.0, 9.0) && (is_scored || has_arousal || valences().any(|valence| valence > 5.0)) => {
            Some(|own| own)
        }
        _ if is_within(0.0, 1.0) && has_arousal => Some(|own| 8.0 * own + 1.0),
        _ => None,
    };
    for entry in entries.iter_mut() {
        entry.valence = to_nine.zip(entry.valence).map(|(to_nine, valence)| rounded(to_nine(valence)));
        entry.score = entry.valence.filter(|_| !is_scored).map_or(entry.score, |valence| rounded(valence - 5.0));
    }
    let is_unsigned = (is_scored || to_nine.is_none()) && entries.iter().all(|entry| entry.score >= 0.0);
    let [low, high] =
        [f64::min, f64::max].map(|end| entries.iter().map(|entry| entry.score).reduce(end).unwrap_or(0.0));
    let is_rating = !is_scored || columns.named("rating label").map(Scores::Cell) == Some(columns.scores);
    match polarity {
        Some(polarity) if is_unsigned => entries.iter_mut().for_each(|entry| entry.score *= polarity.signum()),
        None if is_unsigned && is_rating && low < high => {
            return fail(format!(
                "its ratings run from {low} to {high}, so which are negative is not evident; give negative terms scores under zero, in a column called \"score\""
            ));
        }
        _ => {}
    }
    Ok(())
}
