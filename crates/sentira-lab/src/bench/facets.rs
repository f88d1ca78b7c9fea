//! Measures and times emotions, targets and aspects.

use std::{collections::BTreeMap, ops::Range};

use anyhow::{Context, Result};
use sentira::{
    Dataset, Model, Recipe, Trainer, builtin, emotions,
    evaluate::{Measures, Outcome, by_sign, predict},
    opinions::OpinionReader,
    targets,
};

use super::{
    Speed,
    race::{command, race, write_lines},
};
use crate::data::{Data, Row, Split, dataset_of_lists, dataset_with_targets, recipe};

/// Tf-idf of words and characters, with each label's threshold chosen by validation.
const TF_IDF: &str = "balance = 'thresholds'
[[classifier]]
words = [1, 2]
characters = [1, 2, 3, 4, 5]
weight = 'tf-idf'
l2 = true
cost = [0.1, 0.3, 1.0]";
const ADJECTIVES: &str = "zh-ambiguous-adjectives";
const TARGET_SETS: [&str; 7] = [
    "en-semeval2014-laptops",
    "en-semeval2014-restaurants",
    "es-semeval2016-absa",
    "fr-semeval2016-absa",
    "zh-peng-aspects",
    ADJECTIVES,
    "en-mams",
];

/// A set's rows to measure on. Where it has no dev split, its train split stands in.
fn rows(data: &Data, name: &str, split: Split) -> Result<Vec<Row>> {
    if split == Split::Test {
        data.corpus(name, "test")
    } else {
        data.corpus(name, "dev").or_else(|_| data.corpus(name, "train"))
    }
}

fn fit(dataset: &Dataset, recipe: &Recipe) -> Result<Model> {
    Ok(Trainer::new(builtin(), dataset, recipe)?.fit(&dataset.rows()))
}

fn all(model: &Model, dataset: &Dataset) -> Vec<Outcome> {
    predict(model, dataset, &dataset.rows())
}

/// Accuracy over rows, and its mean over their adjectives.
pub fn by_adjective(rows: &[Row], outcomes: &[Outcome]) -> [f64; 2] {
    let mut tallies = BTreeMap::<String, Vec<f64>>::new();
    for (own, row) in outcomes.iter().map(|own| (own, &rows[own.row])) {
        let adjective = row.text.chars().take(row.end.unwrap_or(0)).skip(row.start.unwrap_or(0)).collect();
        tallies.entry(adjective).or_default().push(u8::from(own.is_right()).into());
    }
    let means = tallies.values().map(|own| own.iter().sum::<f64>() / own.len() as f64);
    [Measures::of(outcomes).accuracy, means.sum::<f64>() / tallies.len() as f64]
}

pub fn emotion_accuracy(data: &Data, split: Split) -> Result<()> {
    let f1 = |model: &Model, rows: &[Row]| -> Result<f64> {
        Ok(100.0 * Measures::of(&all(model, &dataset_of_lists(rows, Some(model.labels()))?)).macro_f1)
    };
    println!("| Macro-F1 | Built in | Tf-idf |\n|---|--:|--:|");
    for name in ["es-brighter", "ru-brighter", "zh-brighter", "fr-xed"] {
        let (train, test) =
            (dataset_of_lists(&data.corpus(name, "train")?, Some(emotions().labels()))?, rows(data, name, split)?);
        println!("| {name} | {:.1} | {:.1} |", f1(emotions(), &test)?, f1(&fit(&train, &TF_IDF.parse()?)?, &test)?);
    }
    println!("\n| Macro-F1 | `--from-scratch` | Default |\n|---|--:|--:|");
    for (name, is_ekman) in [("28 labels", false), ("Ekman's six and neutral", true)] {
        let grouped = |row: Row| if is_ekman { Row { labels: row.ekman.clone(), ..row } } else { row };
        let [train, test] = [data.corpus("en-goemotions", "train")?, rows(data, "en-goemotions", split)?]
            .map(|rows| Vec::from_iter(rows.into_iter().map(grouped)));
        let (train, default) = (dataset_of_lists(&train, None)?, recipe("default")?);
        let scratch = f1(&fit(&train, &default.clone().from_scratch())?, &test)?;
        println!("| GoEmotions, {name} | {scratch:.1} | {:.1} |", f1(&fit(&train, &default)?, &test)?);
    }
    Ok(())
}

pub fn target_accuracy(data: &Data, split: Split) -> Result<()> {
    println!(
        "| Accuracy | Rows | Built in | By the score's sign | `--from-scratch` | Trained |\n|---|{}",
        "--:|".repeat(5)
    );
    for name in TARGET_SETS {
        let (train, test) = (dataset_with_targets(&data.corpus(name, "train")?, None)?, rows(data, name, split)?);
        let cell = |outcomes: &[Outcome]| match by_adjective(&test, outcomes).map(|own| 100.0 * own) {
            [micro, mean] if name == ADJECTIVES => format!("{micro:.1} ({mean:.1})"),
            [micro, _] => format!("{micro:.1}"),
        };
        let (three, own) =
            (dataset_with_targets(&test, Some(targets().labels()))?, dataset_with_targets(&test, Some(&train.labels))?);
        let (untrained, default) = (all(targets(), &three), recipe("default-target")?);
        let signed = by_sign(&three, &untrained).map(|own| cell(&own)).unwrap_or_default();
        let [scratch, trained] = [default.clone().from_scratch(), default]
            .map(|recipe| fit(&train, &recipe).map(|model| cell(&all(&model, &own))));
        println!("| {name} | {} | {} | {signed} | {} | {} |", untrained.len(), cell(&untrained), scratch?, trained?);
    }
    Ok(())
}

pub fn aspect_accuracy(data: &Data, split: Split) -> Result<()> {
    let mut reader = OpinionReader::new(builtin(), None).context("there is no model of targets")?;
    println!("| | Targets | Precision | Recall | F1 | Exact F1 |\n|---|{}", "--:|".repeat(5));
    for name in &TARGET_SETS[..4] {
        let mut texts = BTreeMap::<String, Vec<Range<usize>>>::new();
        for Row { text, start, end, .. } in rows(data, name, split)? {
            let (own, span) = (texts.entry(text).or_default(), start.unwrap_or(0)..end.unwrap_or(0));
            own.extend((!own.contains(&span)).then_some(span));
        }
        let [mut wanted, mut given, mut near, mut exact] = [0.0; 4];
        for (text, mut truths) in texts {
            let mut found =
                Vec::from_iter(reader.read(&[&text]).all.into_iter().filter_map(|own| Some(own.aspect?.chars)));
            found.dedup();
            exact += found.iter().filter(|own| truths.contains(own)).count() as f64;
            (wanted, given) = (wanted + truths.len() as f64, given + found.len() as f64);
            for own in &found {
                let matched = truths.iter().position(|truth| shares_half(&text, own, truth));
                near += matched.map_or(0.0, |at| (truths.swap_remove(at), 1.0).1);
            }
        }
        let cells = [near / given, near / wanted, 2.0 * near / (given + wanted), 2.0 * exact / (given + wanted)];
        println!("| {name} | {wanted} | {} |", cells.map(|own| format!("{:.1}", 100.0 * own)).join(" | "));
    }
    Ok(())
}

/// Whether two runs of characters share at least half the words of their union.
fn shares_half(text: &str, a: &Range<usize>, b: &Range<usize>) -> bool {
    let words = |chars: Range<usize>| {
        let part: String = text.chars().take(chars.end).skip(chars.start).collect();
        part.split(|letter: char| !letter.is_alphanumeric()).filter(|own| !own.is_empty()).count()
    };
    let shared = words(a.start.max(b.start)..a.end.min(b.end));
    shared > 0 && 2 * shared >= words(a.start.min(b.start)..a.end.max(b.end))
}

pub fn facet_speed(speed: &Speed, data: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "| Texts a second, one thread | Plain | `--emotions` | `--target` | `parse` | `--aspects` |\n|---|{}",
        "--:|".repeat(5)
    );
    let inputs = [
        ("English tweets", "en-airline-tweets"),
        ("Yelp reviews", "en-yelp-10k"),
        ("Spanish", "es-intertass"),
        ("Russian", "ru-rusentiment"),
        ("Chinese", "zh-peng-aspects"),
    ];
    for (name, corpus) in inputs {
        let rows = data.corpus(corpus, "train")?;
        let line = |row: &Row| {
            let word =
                row.text.split(|letter: char| !letter.is_alphabetic()).max_by_key(|own| own.len()).unwrap_or_default();
            serde_json::json!({ "text": row.text, "target": word }).to_string()
        };
        let write = |file: &str, most: usize| {
            let mut bytes = 0;
            let own = Vec::from_iter(
                rows.iter().cycle().take_while(|row| (bytes += row.text.len(), bytes < most).1).map(line),
            );
            Ok::<_, anyhow::Error>((own.len() as f64, write_lines(folder.path().join(file), own.into_iter())?))
        };
        let [(many, large), (few, small)] = [write("large.jsonl", 15_000_000)?, write("small.jsonl", 1_000_000)?];
        let run = |verb: &str, input, flags: &[&str]| {
            let mut own = command(&speed.sentira, &[&verb, input, &"-q", &"--threads", &"1"]);
            own.args(flags);
            own
        };
        let quick = [&[][..], &["--emotions"], &["--target", "target"]].map(|flags| run("analyze", &large, flags));
        let [plain, emotions, target] = race(quick, speed.runs, folder.path())?.map(|own| many / own);
        let slow = [run("parse", &small, &[]), run("analyze", &small, &["--aspects"])];
        let [parse, aspects] = race(slow, speed.runs, folder.path())?.map(|own| few / own);
        let beside = |own: f64, other: f64| format!("{own:.0} ({:.0}%)", 100.0 * own / other);
        println!(
            "| {name} | {plain:.0} | {} | {} | {parse:.0} | {} |",
            beside(emotions, plain),
            beside(target, plain),
            beside(aspects, parse)
        );
    }
    Ok(())
}
