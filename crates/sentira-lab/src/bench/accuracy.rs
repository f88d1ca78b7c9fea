use anyhow::{Context, Result};
use sentira_core::{
    evaluate::{Measures, Outcome, calibration_error, calibration_error_by_chance, unadapted},
    model::Model,
};

use super::{behaviour, languages, swaps};
use crate::data::{Data, IN_DOMAIN, RESTRICTED, Row, Split, UNSEEN, dataset, outcomes};

/// Two-class review sets, judged by the sign of the score.
const REVIEWS: [&str; 5] = ["en-yelp-10k", "es-cuba-tourism", "fr-insurance", "ru-phones", "zh-chnsenticorp"];

pub fn accuracy(model: &Model, data: &Data, split: Split) -> Result<()> {
    println!("| Set | Rows | Macro-F1 | Accuracy | Calibration error | By chance |\n|---|--:|--:|--:|--:|--:|");
    let (mut all, mut scores) = (Vec::new(), Vec::new());
    for name in IN_DOMAIN.into_iter().chain([UNSEEN]).chain(RESTRICTED) {
        let outcomes = outcomes(model, &data.labelled(name, split)?)?;
        let f1 = 100.0 * Measures::of(&outcomes).macro_f1;
        print_row(name, f1, &outcomes);
        scores.push(f1);
        all.extend(outcomes);
    }
    print_row("mean F1; all rows", scores.iter().sum::<f64>() / scores.len() as f64, &all);

    println!("\n| Reviews, positive or negative | Rows | Macro-F1 of the sign |\n|---|--:|--:|");
    for name in REVIEWS {
        let mut rows = data.labelled(name, split)?;
        rows.retain(Row::is_polar);
        let dataset = dataset(&rows, None)?;
        let outcomes = unadapted(model, &dataset, &dataset.rows()).context("the labels are polarities")?;
        println!("| {name} | {} | {:.1} |", outcomes.len(), 100.0 * Measures::of(&outcomes).macro_f1);
    }

    languages::report(model, data, split)?;
    behaviour::report(model, &data.folder.join("../behaviour.jsonl"), split)?;
    swaps::report(model, data, split)
}

fn print_row(name: &str, f1: f64, outcomes: &[Outcome]) {
    let (right, error) = (100.0 * Measures::of(outcomes).accuracy, calibration_error(outcomes));
    println!(
        "| {name} | {} | {f1:.1} | {right:.1} | {error:.3} | {:.3} |",
        outcomes.len(),
        calibration_error_by_chance(outcomes)
    );
}
