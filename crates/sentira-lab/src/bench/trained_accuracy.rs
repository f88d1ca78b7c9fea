//! Measures what `sentira train` makes with no options. Everything here is scored for the record.

use anyhow::{Context, Result};
use sentira::{
    Trainer, builtin,
    evaluate::{Measures, Outcome, calibration_error, unadapted},
    experiment::{BiasSplits, Quota, cross_validate},
};

use crate::data::{Data, RESTRICTED, Row, Split, dataset, dataset_with_entities, outcomes, recipe};

type Measure = (&'static str, fn(&Measures) -> f64);
const ACCURACY: Measure = ("accuracy", |own| own.accuracy);
const MACRO_F1: Measure = ("macro-F1", |own| own.macro_f1);

/// Each set, with the measure that it is usually judged by.
const SETS: [(&str, Measure); 11] = [
    ("en-imdb", ACCURACY),
    ("en-sst2", ACCURACY),
    ("en-sst5", ACCURACY),
    ("en-tweeteval-sentiment", ("macro recall", |own| own.macro_recall)),
    ("en-tweeteval-irony", MACRO_F1),
    ("fr-cls", ACCURACY),
    ("es-tass-general", ACCURACY),
    ("ru-rusentitweet", MACRO_F1),
    ("ru-rusentiment", MACRO_F1),
    ("ru-livelib-books", ACCURACY),
    ("zh-chnsenticorp", ACCURACY),
];
const SAMPLES: u64 = 5;
const SAMPLE_ROWS: usize = 300;

pub fn trained_accuracy(data: &Data) -> Result<()> {
    println!("| Set | Measure | `--from-scratch` | Calibration error | Default |\n|---|---|--:|--:|--:|");
    for (name, (title, measure)) in SETS {
        let [scratch, adapted] = [true, false].map(|from_scratch| on_own_split(data, name, from_scratch));
        let (scratch, adapted) = (scratch?, adapted?);
        let show = |outcomes: &[Outcome]| {
            let own = Measures::of(outcomes);
            format!("{:.1}{}", 100.0 * measure(&own), own.mse.map_or(String::new(), |mse| format!(", MSE {mse:.2}")))
        };
        println!("| {name} | {title} | {} | {:.3} | {} |", show(&scratch), calibration_error(&scratch), show(&adapted));
    }
    adaptation(data)?;
    entity_bias(data)
}

fn on_own_split(data: &Data, name: &str, from_scratch: bool) -> Result<Vec<Outcome>> {
    let recipe = if from_scratch { recipe("default")?.from_scratch() } else { recipe("default")? };
    let read = |split| {
        let stars = |row: Row| Row { label: row.rating.unwrap_or_default().to_string(), ..row };
        let rows = data.corpus(name, split)?.into_iter();
        anyhow::Ok(if name == "ru-livelib-books" { rows.map(stars).collect() } else { Vec::from_iter(rows) })
    };
    let train = dataset(&read("train")?, None)?;
    let trainer = Trainer::new(builtin(), &train, &recipe)?;
    match name {
        // Its test labels are distributed quite differently, so the literature cross-validates.
        "es-tass-general" => Ok(cross_validate(&trainer, &trainer.folds(10)?)),
        _ => outcomes(&trainer.fit(&train.rows()), &read("test")?),
    }
}

fn adaptation(data: &Data) -> Result<()> {
    println!(
        "\n| Macro-F1 | Built-in, unadapted | `--from-scratch` | Default | Its lowest sample |\n|---|--:|--:|--:|--:|"
    );
    for name in RESTRICTED {
        let (mut rows, test) = (data.unseen_train(name)?, data.labelled(name, Split::Test)?);
        let mut scores = [Vec::new(), Vec::new()];
        for seed in 0..SAMPLES {
            fastrand::Rng::with_seed(seed).shuffle(&mut rows);
            let sample = dataset(&rows[..SAMPLE_ROWS], None)?;
            for (recipe, scores) in [recipe("default")?.from_scratch(), recipe("default")?].iter().zip(&mut scores) {
                let model = Trainer::new(builtin(), &sample, recipe)?.fit(&sample.rows());
                scores.push(100.0 * Measures::of(&outcomes(&model, &test)?).macro_f1);
            }
        }
        let test = dataset(&test, None)?;
        let plain = Measures::of(&unadapted(builtin(), &test, &test.rows()).context("the labels are polarities")?);
        let lowest = scores[1].iter().copied().fold(f64::MAX, f64::min);
        let [scratch, adapted] = scores.map(|scores| scores.iter().sum::<f64>() / SAMPLES as f64);
        println!("| {name} | {:.1} | {scratch:.1} | {adapted:.1} | {lowest:.1} |", 100.0 * plain.macro_f1);
    }
    Ok(())
}

fn entity_bias(data: &Data) -> Result<()> {
    println!("\n| IMDb, accuracy | Unbiased | Minor | Major |\n|---|--:|--:|--:|");
    let reviews = dataset_with_entities(&data.pooled("en-imdb")?)?;
    for (title, name) in [("`--from-scratch`", "default"), ("`--from-scratch --entity`", "default-entity")] {
        let mut means = [0.0; 3];
        for seed in 0..SAMPLES {
            let mut drawn = BiasSplits::draw(&reviews, Some(Quota::FILMS), seed)?;
            drawn.dataset.entities.take_if(|_| name == "default");
            let trainer = Trainer::new(builtin(), &drawn.dataset, &recipe(name)?.from_scratch())?;
            for (mean, split) in means.iter_mut().zip(drawn.splits()) {
                let outcomes = cross_validate(&trainer, &[trainer.split(split.train, split.test)]);
                *mean += 100.0 * Measures::of(&outcomes).accuracy / SAMPLES as f64;
            }
        }
        println!("| {title} | {} |", means.map(|mean| format!("{mean:.1}")).join(" | "));
    }
    Ok(())
}
