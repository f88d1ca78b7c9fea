use anyhow::Result;
use sentira_core::{
    evaluate::{Outcome, accuracy as share_right, calibration_error, macro_f1},
    model::{Analyzer, Model},
};

use super::{behaviour, languages};
use crate::data::{Data, IN_DOMAIN, RESTRICTED, Split, UNSEEN, outcomes};

/// Two-class review sets, judged by the sign of the score.
const REVIEWS: [&str; 5] = ["en-yelp-10k", "es-cuba-tourism", "fr-insurance", "ru-phones", "zh-chnsenticorp"];

pub fn accuracy(model: &Model, data: &Data, split: Split) -> Result<()> {
    println!("| Set | Rows | Macro-F1 | Accuracy | Calibration error | By chance |\n|---|--:|--:|--:|--:|--:|");
    let (mut all, mut scores) = (Vec::new(), Vec::new());
    for name in IN_DOMAIN.into_iter().chain([UNSEEN]).chain(RESTRICTED) {
        let outcomes = outcomes(model, &data.labelled(name, split)?);
        let f1 = 100.0 * macro_f1(&outcomes, 3);
        print_row(name, f1, &outcomes);
        scores.push(f1);
        all.extend(outcomes);
    }
    print_row("mean F1; all rows", scores.iter().sum::<f64>() / scores.len() as f64, &all);

    println!("\n| Reviews, positive or negative | Rows | Macro-F1 of the sign |\n|---|--:|--:|");
    let mut analyzer = Analyzer::new(model);
    for name in REVIEWS {
        let mut outcomes = Vec::new();
        for row in data.labelled(name, split)?.iter().filter(|row| row.label != "neutral") {
            let predicted = analyzer.analyze(&row.text).score().map(|score| (usize::from(score > 0.0), 1.0));
            outcomes.push(Outcome { truth: usize::from(row.label == "positive"), predicted });
        }
        println!("| {name} | {} | {:.1} |", outcomes.len(), 100.0 * macro_f1(&outcomes, 2));
    }

    languages::report(model, data, split)?;
    if split == Split::Test {
        behaviour::report(model, &data.folder.join("../behaviour.jsonl"))?;
    }
    Ok(())
}

fn print_row(name: &str, f1: f64, outcomes: &[Outcome]) {
    let (right, error) = (100.0 * share_right(outcomes), calibration_error(outcomes));
    println!("| {name} | {} | {f1:.1} | {right:.1} | {error:.3} | {:.3} |", outcomes.len(), chance_error(outcomes));
}

/// The calibration error that this many rows would show if every confidence were exactly true.
fn chance_error(outcomes: &[Outcome]) -> f64 {
    const DRAWS: u32 = 200;
    let mut rng = fastrand::Rng::with_seed(0);
    let mut redrawn = |outcome: &Outcome| {
        let (_, confidence) = outcome.predicted?;
        Some(Outcome { truth: usize::from(rng.f64() >= confidence), predicted: Some((0, confidence)) })
    };
    let errors = (0..DRAWS).map(|_| calibration_error(&outcomes.iter().filter_map(&mut redrawn).collect::<Vec<_>>()));
    errors.sum::<f64>() / f64::from(DRAWS)
}
