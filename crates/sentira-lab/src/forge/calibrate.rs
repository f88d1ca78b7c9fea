//! Fits the two numbers that are chosen on dev splits. Restricted sets take no part.

use anyhow::Result;
use sentira_core::{
    evaluate::{Outcome, calibration_error, macro_f1},
    model::{Model, Scoring},
};

use crate::data::{Data, IN_DOMAIN, Split, UNSEEN, outcomes};

/// The neutral bias with the best mean macro-F1, then the temperature with the least mean squared
/// calibration error.
pub fn fit(start: Scoring, data: &Data, model: impl Fn(Scoring) -> Model) -> Result<Scoring> {
    let sets =
        IN_DOMAIN.iter().chain([&UNSEEN]).map(|name| data.labelled(name, Split::Dev)).collect::<Result<Vec<_>>>()?;
    let best = |candidates: &mut dyn Iterator<Item = Scoring>, cost: fn(&[Outcome]) -> f64| {
        let costed = candidates.map(|scoring| {
            let model = model(scoring);
            (sets.iter().map(|rows| cost(&outcomes(&model, rows))).sum::<f64>(), scoring)
        });
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(start, |(_, scoring)| scoring)
    };
    let mut biases = (-4..=4).map(|step| Scoring { neutral_bias: f64::from(step) / 5.0, ..start });
    let biased = best(&mut biases, |outcomes| -macro_f1(outcomes, 3));
    let mut temperatures = (14..=40).map(|step| Scoring { temperature: f64::from(step) / 20.0, ..biased });
    Ok(best(&mut temperatures, |outcomes| calibration_error(outcomes).powi(2)))
}
