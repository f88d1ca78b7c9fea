use std::{fs, path::Path};

use sentira::transformer::{Precision, Transformers};
use serde_json::{Value, json};

use super::{edit, models, tiny};
use crate::{Folder, HOTELS};

/// `transformer_figures.py reference` recorded PyTorch's logits, from the folders that this leaves.
#[test]
fn each_family_agrees_with_pytorch() {
    let reference: Value = include_str!("pytorch.json").parse().unwrap();
    let texts = Vec::from_iter(reference["texts"].as_array().unwrap().iter().map(|own| own.as_str().unwrap()));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tiny");
    tiny::FAMILIES.iter().for_each(|family| tiny::write(family, &folder.join(family)));
    for family in tiny::FAMILIES {
        let expected: Vec<Vec<f32>> = serde_json::from_value(reference[family].clone()).unwrap();
        for (precision, slack) in [(Precision::F32, 1e-4), (Precision::Int8, 0.25)] {
            let model = Transformers { precision, ..Transformers::default() }
                .classifier(sentira::builtin(), folder.join(family))
                .unwrap();
            let logits = model.encoder().unwrap().encode(&texts);
            assert_eq!(logits.len(), expected.concat().len());
            for (own, theirs) in logits.iter().zip(expected.concat()) {
                assert!((own - theirs).abs() < slack, "{family} in {precision:?}: {own} against {theirs}");
            }
            let alone = texts.iter().flat_map(|text| model.encoder().unwrap().encode(&[text]));
            assert_eq!(Vec::from_iter(alone), logits, "a text's logits depend on the others");
        }
    }
}

#[test]
fn labels_come_from_the_config_and_get_their_order() {
    let folder = models();
    for (family, places) in
        [("bert", &[-1.0, -0.5, 0.0, 0.5, 1.0][..]), ("distilbert", &[1.0, -1.0]), ("roberta", &[0.0, 1.0, -1.0])]
    {
        let rows = folder.run(&format!("analyze texts.txt --model {family} --probabilities")).rows();
        let model = Transformers::default().classifier(sentira::builtin(), folder.path(family)).unwrap();
        assert_eq!((rows.len(), &rows[2]["sentiment_status"]), (4, &json!("empty")));
        let odds = Vec::from_iter(
            model.encoder().unwrap().encode(&["The food was great"]).iter().map(|&own| f64::from(own).exp()),
        );
        let (total, mut score) = (odds.iter().sum::<f64>(), 0.0);
        for ((name, odds), place) in tiny::labels(family).iter().zip(&odds).zip(places) {
            assert!(
                (rows[0]["sentiment_probabilities"][name].as_f64().unwrap() - odds / total).abs() < 1e-4,
                "{family}"
            );
            score += place * odds / total;
        }
        assert!((rows[0]["sentiment_score"].as_f64().unwrap() - score).abs() < 1e-4, "{family}");
    }
    let rows = folder.run("analyze texts.txt --model xlm-roberta").rows();
    assert!(rows[0]["sentiment"].is_array() && rows[0]["sentiment_score"].is_null());
}

#[test]
fn the_end_of_a_long_text_counts_and_its_evidence_adds_up() {
    let (folder, start) = (models(), "the room is a room. ".repeat(30));
    fs::write(folder.path("long.txt"), format!("{start}great\n{start}awful\nThe food was great. I hate it\ngood\n"))
        .unwrap();
    let rows = folder.run("analyze long.txt --model bert --explain --sentences").rows();
    assert_ne!(rows[0]["sentiment_score"], rows[1]["sentiment_score"]);
    for row in &rows {
        let total: f64 =
            row["sentiment_evidence"].as_array().unwrap().iter().map(|own| own["contribution"].as_f64().unwrap()).sum();
        assert!((total - row["sentiment_score"].as_f64().unwrap()).abs() < 1e-9, "{row}");
    }
    fs::write(folder.path("one.txt"), "I hate it\n").unwrap();
    let alone = folder.run("analyze one.txt --model bert").column("sentiment_score");
    assert_eq!(rows[2]["sentiment_sentences"][1]["score"], alone[0]);
}

#[test]
fn results_are_the_same_at_any_thread_count() {
    let folder = models();
    fs::write(folder.path("hotels.csv"), HOTELS).unwrap();
    let run =
        |threads| folder.run(&format!("analyze hotels.csv --model distilbert --threads {threads}")).text().to_owned();
    assert_eq!(run(1), run(3));
}

#[test]
fn a_model_of_one_language_refuses_others() {
    let folder = models();
    fs::write(folder.path("texts.txt"), "The food was great\nЕда была очень вкусной, спасибо\n").unwrap();
    assert_eq!(folder.run("analyze texts.txt --model bert").column("sentiment_language"), ["en", "ru"]);
    fs::write(folder.path("bert/README.md"), "---\nlanguage: en\n---\n").unwrap();
    assert_eq!(folder.run("analyze texts.txt --model bert").column("sentiment_status"), ["ok", "unsupported_language"]);
    assert_eq!(folder.run("analyze texts.txt --model bert --lang en").column("sentiment_status"), ["ok", "ok"]);
}

#[test]
fn stars_are_measured_against_polarities() {
    let folder = models();
    let stars = folder.run("analyze texts.txt --model bert").rows();
    let side = |row: &Value| {
        Some(
            ["negative", "negative", "neutral", "positive", "positive"]
                [usize::from(row["sentiment"].as_str()?.as_bytes()[0] - b'1')],
        )
    };
    let rows = stars.iter().filter_map(|row| Some(json!({ "text": row["text"], "label": side(row)? })));
    let empty = ["negative", "neutral", "positive"].map(|label| json!({ "text": "N/A", "label": label }));
    fs::write(folder.path("rows.json"), Value::from_iter(rows.chain(empty)).to_string()).unwrap();
    let figures: Value = folder.run("evaluate rows.json --label label --model bert --json").text().parse().unwrap();
    assert_eq!(figures["accuracy"], 0.5);
}

#[test]
fn what_cannot_be_run_says_what_to_do() {
    let check = |change: &dyn Fn(&Folder), parts: &[&str]| {
        let folder = models();
        change(&folder);
        folder.run("analyze texts.txt --model bert").fails_with(parts);
    };
    for (old, new, parts) in [
        ("\"bert\"", "\"deberta-v2\"", ["deberta-v2", "choose a plain BERT"]),
        ("ForSequenceClassification", "Model", ["BertModel", "--encoder"]),
        ("\"hidden_size\":24", "\"hidden_size\":48", ["config.json calls for", "check both files"]),
        ("\"num_attention_heads\":2", "\"num_attention_heads\":0", ["config.json", "no model has such sizes"]),
        ("\"num_hidden_layers\":2", "\"num_hidden_layers\":3", ["has no tensor", "layer.2"]),
        ("2 stars", "3 stars", ["3 stars", "twice"]),
        ("\"4\":", "\"7\":", ["id2label", "5 outputs"]),
    ] {
        check(&|folder| edit(folder, "bert/config.json", old, new), &parts);
    }
    check(&|folder| edit(folder, "bert/vocab.txt", "great\n", "great\nextra\n"), &["more tokens"]);
    check(
        &|folder| fs::remove_file(folder.path("bert/vocab.txt")).unwrap(),
        &["has no tokenizer.json", "save_pretrained"],
    );
    check(&|folder| fs::remove_file(folder.path("bert/config.json")).unwrap(), &["has no config.json"]);
    let weights = |folder: &Folder| folder.path("bert/model.safetensors");
    check(&|folder| fs::rename(weights(folder), folder.path("bert/pytorch_model.bin")).unwrap(), &["can run code"]);
    check(&|folder| fs::write(weights(folder), "version https://git-lfs").unwrap(), &["git lfs pull"]);
    check(&|folder| fs::write(weights(folder), &fs::read(weights(folder)).unwrap()[..9000]).unwrap(), &["not as long"]);
    let folder = models();
    let expected = folder.run("analyze texts.txt --model bert").rows();
    edit(&folder, "bert/vocab.txt", "\n", " \r\n");
    edit(&folder, "bert/vocab.txt", "\nit \r\n", "\nit\n\n");
    assert_eq!(folder.run("analyze texts.txt --model bert").rows(), expected);
    folder.run("analyze texts.txt --model owner/name").fails_with(&["write hf:owner/name"]);
}

#[test]
fn a_tampered_model_is_refused_or_scores_without_a_panic() {
    let (folder, mut rng, mut opened) = (models(), fastrand::Rng::with_seed(1), 0);
    for case in 0..400 {
        let family = folder.path(tiny::FAMILIES[case % 4]);
        let mut files = Vec::from_iter(fs::read_dir(&family).unwrap().map(|own| own.unwrap().path()));
        files.sort();
        let path = rng.choice(files).unwrap();
        let (whole, mut bytes) = (fs::read(&path).unwrap(), fs::read(&path).unwrap());
        (0..1 + case % 3).for_each(|_| bytes[rng.usize(..whole.len().min(6000))] = rng.u8(b' '..=b'9'));
        fs::write(&path, bytes).unwrap();
        if let Ok(model) = Transformers::default().classifier(sentira::builtin(), &family) {
            opened += 1;
            sentira::Analyzer::new(&model).read("The food was great, ¿no? 好").evidence();
        }
        fs::write(path, whole).unwrap();
    }
    assert!((1..400).contains(&opened));
}

#[test]
fn the_least_confident_rows_are_escalated() {
    let folder = models();
    fs::write(folder.path("hotels.csv"), HOTELS).unwrap();
    let run = |flags: &str| {
        folder.run(format!("analyze hotels.csv --output-format jsonl --probabilities {flags}").trim_end()).rows()
    };
    let (fast, slow, both) = (run(""), run("--model roberta"), run("--escalate roberta --escalate-below 0.8"));
    let mut counts = [0; 2];
    for ((fast, slow), mut both) in fast.iter().zip(&slow).zip(both).filter(|own| own.0.0["sentiment_status"] == "ok") {
        let is_unsure = fast["sentiment_confidence"].as_f64().unwrap() < 0.8;
        let name = both.as_object_mut().unwrap().remove("sentiment_model").unwrap();
        assert_eq!(
            (&both, name.as_str().unwrap()),
            if is_unsure { (slow, "roberta") } else { (fast, "sentira-multilingual") }
        );
        counts[usize::from(is_unsure)] += 1;
    }
    assert!(counts[0] > 0 && counts[1] > 0);
    folder.run("analyze texts.txt --escalate distilbert").fails_with(&[
        "NEGATIVE, POSITIVE",
        "negative, neutral, positive",
        "--teacher",
    ]);
    folder.run("analyze hotels.csv --target hotel --escalate roberta").fails_with(&["would not see the target"]);
    folder.run("analyze texts.txt --escalate roberta --escalate-share 30").fails_with(&["30%"]);
}

#[test]
fn rules_decide_over_the_model_that_is_escalated_to() {
    let folder = models();
    for label in ["negative", "positive"] {
        fs::write(folder.path("own.rules"), format!("{label}: food\n")).unwrap();
        let row = &folder.run("analyze texts.txt --rules own.rules --escalate roberta --escalate-share 1").rows()[0];
        assert_eq!([&row["sentiment"], &row["sentiment_model"]], [label, "roberta"]);
    }
}
