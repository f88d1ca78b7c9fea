use std::{
    fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use sentira::{Column, Dataset, Encoder, Trainer, experiment::cross_validate};
use serde_json::Value;

use super::{edit, models};
use crate::{Folder, HOTELS};

const LABELLED: &str = include_str!("../../../../../examples/labelled.csv");

fn json(folder: &Folder, arguments: &str) -> Value {
    folder.run(arguments).text().parse().unwrap()
}

/// Its one state says whether a text's length is odd, which no word does.
#[derive(Default)]
struct Parity(AtomicUsize);

impl Encoder for Parity {
    fn name(&self) -> &str {
        "parity"
    }

    fn hash(&self) -> &str {
        ""
    }

    fn width(&self) -> usize {
        1
    }

    fn encode(&self, texts: &[&str]) -> Vec<f32> {
        self.0.fetch_add(texts.len(), Ordering::Relaxed);
        texts.iter().map(|text| (text.len() % 2) as f32).collect()
    }
}

#[test]
fn an_encoders_states_are_learnt_from_and_computed_once_across_folds() {
    let mut rng = fastrand::Rng::with_seed(1);
    let texts =
        Vec::from_iter((0..100).map(|row| format!("the order {row} came with{}the rest", " ".repeat(rng.usize(1..3)))));
    let labels = Vec::from_iter(texts.iter().map(|text| ["even", "odd"][text.len() % 2]));
    let encoder = Arc::new(Parity::default());
    let recipe = sentira::recipe("default").unwrap().with_encoder(encoder.clone());
    let dataset = Dataset::new(vec![Column::new("text", &texts)], &labels, recipe.label_options()).unwrap();
    let trainer = Trainer::new(sentira::builtin(), &dataset, &recipe).unwrap();
    let trainer = trainer.with_recipe(&dataset, &recipe.from_scratch()).unwrap();
    let outcomes = cross_validate(&trainer, &trainer.folds(5).unwrap());
    assert_eq!(outcomes.iter().filter(|own| own.is_right()).count(), 100);
    assert_eq!(encoder.0.load(Ordering::Relaxed), 100);
}

#[test]
fn a_model_finds_its_encoder_and_no_other() {
    let folder = models();
    fs::write(folder.path("labelled.csv"), LABELLED).unwrap();
    folder.run("train labelled.csv --label label --encoder bert -o m").text();
    let analyze = "analyze texts.txt --model m --explain";
    let first = folder.run(analyze).rows();
    let total: f64 = first[0]["sentiment_evidence"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["contribution"].as_f64().unwrap())
        .sum();
    assert!((total - first[0]["sentiment_score"].as_f64().unwrap()).abs() < 1e-9);
    assert!(sentira::Model::open(folder.path("m")).unwrap_err().to_string().contains("needs the encoder"));

    let moved = models();
    fs::copy(folder.path("m"), moved.path("m")).unwrap();
    drop(folder);
    assert_eq!(moved.run(analyze).rows(), first);
    edit(&moved, "bert/vocab.txt", "great", "grand");
    moved.run(analyze).fails_with(&["has changed since it was trained"]);
    fs::remove_dir_all(moved.path("bert")).unwrap();
    moved.run(analyze).fails_with(&["is gone", "put that folder"]);
}

/// As the other saved models, it is never regenerated.
#[test]
fn a_version_1_model_with_an_encoder_scores_as_it_did() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sentira/tests/fixtures/encoder-v1.sentira");
    let model = sentira::transformer::Transformers::default().model(&path).unwrap();
    let mut analyzer = sentira::Analyzer::new(&model);
    for line in fs::read_to_string(path.with_extension("tsv")).unwrap().lines().skip(1) {
        let cells = Vec::from_iter(line.split('\t'));
        let prediction = analyzer.analyze(cells[0]);
        assert_eq!((prediction.label(), prediction.score()), (Some(cells[1]), cells[2].parse().ok()));
    }
}

#[test]
fn a_teachers_answers_make_a_fast_model_of_its_labels() {
    let folder = models();
    fs::write(folder.path("hotels.csv"), HOTELS).unwrap();
    for family in ["emotions", "bert"] {
        folder.run(&format!("train hotels.csv --teacher {family} -o m")).text();
        assert_eq!(json(&folder, "info m --json")["labels"], json(&folder, &format!("info {family} --json"))["labels"]);
        let escalated = folder.run(&format!("analyze texts.txt --model m --escalate {family} --escalate-share 100%"));
        assert!(escalated.column("sentiment_model")[0].as_str().unwrap().ends_with(family));
    }
    fs::remove_dir_all(folder.path("bert")).unwrap();
    assert_eq!(folder.run("analyze texts.txt --model m").column("sentiment_status")[0], "ok");
    // Two classes have one output.
    folder.run("train hotels.csv --label stars --classes 2 -o two").text();
    assert!(json(&folder, "train hotels.csv --teacher two -o m --json")["accuracy"].as_f64().unwrap() > 0.9);
    folder.run("train hotels.csv -o m").fails_with(&["--label"]);
    folder.run("train hotels.csv --teacher roberta --label text -o m").fails_with(&["cannot be used with"]);
}

#[test]
fn a_label_that_looks_like_a_blank_is_taught_too() {
    let folder = models();
    fs::write(folder.path("hotels.csv"), HOTELS).unwrap();
    edit(&folder, "bert/config.json", "1 star", "NA");
    ["2 stars", "3 stars", "4 stars", "5 stars"]
        .iter()
        .zip(["n/a", "?", "null", "nan"])
        .for_each(|(old, new)| edit(&folder, "bert/config.json", old, new));
    assert_eq!(json(&folder, "train hotels.csv --teacher bert -o m --json")["unlabelled"], 0);
}

#[test]
fn a_student_learns_what_the_built_in_model_did_not_know() {
    let (things, days) = (["order", "parcel", "sofa", "lamp", "desk", "chair", "box", "bed"], 1..60);
    let rows = days.flat_map(|day| {
        things.map(|thing| format!("the {thing} came in {} on day {day}\n", ["green", "yellow", "purple"][day % 3]))
    });
    let folder = Folder::with("texts.txt", rows.collect::<String>());
    fs::write(folder.path("teacher.rules"), "positive: green\nnegative: yellow\n").unwrap();
    folder.run("analyze texts.txt --model teacher.rules --prefix label -o rows.jsonl").text();
    folder.run("train rows.jsonl --label label --text text -o teacher").text();
    // Rules give no probabilities, so their student is a recipe's.
    for (teacher, start) in [("teacher", "The built-in network"), ("teacher.rules", "A blend")] {
        let train = |threads| {
            json(&folder, &format!("train texts.txt --teacher {teacher} -o m{threads} --threads {threads} --json"))
        };
        let figures = train(1);
        assert!(
            figures["accuracy"].as_f64().unwrap() > 0.95 && figures["unadapted"]["accuracy"].as_f64().unwrap() < 0.5,
            "{figures}"
        );
        assert!(json(&folder, "info m1 --json")["recipe"]["description"].as_str().unwrap().starts_with(start));
        train(2);
        assert!(fs::read(folder.path("m1")).unwrap() == fs::read(folder.path("m2")).unwrap());
    }
}
