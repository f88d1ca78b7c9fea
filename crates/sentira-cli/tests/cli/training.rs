//! `train`, `evaluate` and `audit`, and scoring with what they make.

use std::fs;

use serde_json::{Value, json};

use super::{Folder, Run};

const LABELLED: &str = include_str!("../../../../examples/labelled.csv");

impl Run {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }
}

/// The example's product, label and text, which may be quoted.
fn rows() -> impl Iterator<Item = [&'static str; 3]> {
    LABELLED.lines().skip(1).map(|row| row.splitn(3, ',').collect::<Vec<_>>().try_into().unwrap())
}

fn table(header: &str, row: impl Fn(usize, [&str; 3]) -> String) -> String {
    format!("{header}\n{}\n", Vec::from_iter(rows().enumerate().map(|(index, own)| row(index, own))).join("\n"))
}

#[test]
fn a_model_is_trained_measured_and_used() {
    let folder = Folder::with("in.csv", LABELLED);
    let run = folder.run("train in.csv --label label -o m");
    assert!(
        ["this recipe", " to ", "built-in, unadapted", "majority baseline"]
            .iter()
            .all(|part| run.text().contains(part))
    );
    assert!(run.stderr.contains("negative (20), neutral (20), positive (20)") && !run.stderr.contains("warning"));

    let scored = folder.run("analyze in.csv --model m --output-format jsonl").rows();
    let right = scored.iter().filter(|row| row["sentiment"] == row["label"]).count();
    let run = folder.run("evaluate in.csv --label label --model m --json");
    assert_eq!(
        (run.json()["accuracy"].as_f64(), &run.json()["seen_by_model"]),
        (Some(right as f64 / 60.0), &json!(60))
    );
    assert!(run.stderr.contains("warning: the model's training data had about 60 of the 60 rows"));
    assert!(folder.run("info m").text().contains("Strongest features"));
    assert!(folder.run("explain --model m useless").text().contains("negative: score -"));
}

#[test]
fn an_untidy_file_makes_the_same_model() {
    let untidy = table("Reviews, March\r\n\r\nText;LABEL ;Product", |index, [product, label, text]| {
        let label = [label.to_owned(), label.to_uppercase(), format!(" {label}")][index % 3].clone();
        format!("{text};{label};{product}\r{}", ["", "\n;;\r", "\nnot labelled yet;;lamp\r"][index % 3])
    });
    let folder = Folder::with("untidy.csv", format!("\u{feff}{untidy}"));
    fs::write(folder.path("in.csv"), LABELLED).unwrap();
    let [clean, untidy] =
        ["in.csv", "untidy.csv"].map(|name| folder.run(&format!("train {name} --label label -o {name}.m")));
    assert_eq!(clean.text(), untidy.text());
    assert!(untidy.stderr.contains("skipped: 20 rows with no label"), "{}", untidy.stderr);
    let scores = |model| folder.run(&format!("analyze in.csv --model {model}")).text().to_owned();
    assert_eq!(scores("in.csv.m"), scores("untidy.csv.m"));
}

#[test]
fn a_model_remembers_its_text_columns() {
    let folder = Folder::with(
        "in.csv",
        table("title,label,body", |_, [product, label, text]| format!("{product},{label},{text}")),
    );
    folder.run("train in.csv --label label --text title,body -o m").text();
    fs::write(folder.path("new.jsonl"), r#"{"Body":"Sent it back","title":"lamp"}"#).unwrap();
    let evidence = folder.run("analyze new.jsonl --model m --explain").column("sentiment_evidence").remove(0);
    let last = evidence.as_array().unwrap().last().unwrap();
    assert_eq!([&last["text"], &last["column"], &last["start"]], [&json!("back"), &json!("Body"), &json!(8)]);
    fs::write(folder.path("new.csv"), "body\nSent it back\n").unwrap();
    folder.run("analyze new.csv --model m").fails_with(&["no column \"title\""]);
    folder.run("analyze new.csv --model m --text body").fails_with(&["reads 2 text columns"]);
}

#[test]
fn labels_are_written_as_text_and_lists() {
    let odd = |label: &str| if label == "positive" { "\"=yes, \"\"1\"\"\"" } else { "no" };
    let folder = Folder::with(
        "in.csv",
        table("label,tags,text", |_, [product, label, text]| format!("{},{product}|{label},{text}", odd(label))),
    );
    folder.run("train in.csv --label label --recipe unigram-binary -o m").text();
    assert!(folder.run("analyze in.csv --model m").text().contains("sound.,\"'=yes, \"\"1\"\"\",,0."));
    assert_eq!(folder.run("analyze in.csv --model m --output-format jsonl").column("sentiment")[0], "=yes, \"1\"");
    folder.run("train in.csv --label tags --recipe unigram-binary -o m").text();
    assert_eq!(
        folder.run("analyze in.csv --model m --output-format jsonl").column("sentiment")[0],
        json!(["kettle", "positive"])
    );
}

#[test]
fn a_printed_recipe_can_be_edited_and_used() {
    let folder = Folder::with("in.csv", LABELLED);
    let recipe = folder.run("info nbsvm").text().to_owned();
    fs::write(folder.path("mine.toml"), &recipe).unwrap();
    let models = ["nbsvm", "mine.toml"].map(|recipe| {
        folder.run(&format!("train in.csv --label label --recipe {recipe} -o m")).text();
        fs::read(folder.path("m")).unwrap()
    });
    assert!(models[0] == models[1]);
    assert!(folder.run("info --recipe m").text().contains("weight = \"nb-ratio\""));
    let slips = [
        ("min_rows", "min_row", "unknown key `min_row`; did you mean `min_rows`?"),
        ("\"nb-ratio\"", "\"nb_ratio\"", "did you mean `nb-ratio`?"),
        ("[[classifier]]", "[[clasifier]]", "did you mean `classifier`?"),
        ("seed = 0", "l2 = true", "belongs under a [[classifier]]"),
        ("words = [1, 2]", "words = [0]", "from 1 to 8"),
    ];
    for (right, wrong, message) in slips {
        fs::write(folder.path("mine.toml"), recipe.replace(right, wrong)).unwrap();
        folder.run("train in.csv --label label --recipe mine.toml -o m").fails_with(&["mine.toml", message]);
    }
    folder.run("train in.csv --label label --recipe nbsmv -o m").fails_with(&["did you mean nbsvm?"]);
}

#[test]
fn rows_that_cannot_be_learnt_leave_the_old_model() {
    let folder = Folder::with("m", "old");
    let cases = [
        (table("label,text", |_, [.., text]| format!("fine,{text}")), "every row has the label \"fine\""),
        (table("label,text", |index, [.., text]| format!("{index},{text}")), "looks like an id"),
        (
            table("label,text", |index, [_, label, text]| format!("{},{text}", if index < 6 { label } else { "" })),
            "too few rows: 6",
        ),
        (
            table("class,text", |_, [_, label, text]| format!("{label},{text}")),
            "no column \"label\"; choose one of \"class\"",
        ),
        (LABELLED.to_owned() + "a,b,c,d\n", "row 61"),
    ];
    for (contents, message) in cases {
        fs::write(folder.path("in.csv"), contents).unwrap();
        folder.run("train in.csv --label label -o m").fails_with(&["in.csv", message]);
        assert_eq!(
            (folder.names(), fs::read(folder.path("m")).unwrap()),
            (vec!["in.csv".into(), "m".into()], b"old".into())
        );
    }
    folder.run("train in.csv --label label --keep-going -o in.csv").fails_with(&["named like a table"]);
    folder.run("train m --format csv --text 1 --no-header --label 2 -o m").fails_with(&["the output is the input"]);
    folder.run("train in.csv --label label --keep-going --recipe unigram-binary-ep -o m").fails_with(&["--entity"]);
    assert!(folder.run("train in.csv --label label --keep-going -o m").stderr.contains("1 row that could not be read"));
}

#[test]
fn the_built_in_model_is_measured_on_other_labels() {
    let stars = |label: &str| ["negative", "neutral", "positive"].iter().position(|&own| own == label).unwrap() * 2 + 1;
    let folder = Folder::with(
        "in.csv",
        table("label,stars,odd,product,text", |index, [product, label, text]| {
            format!("{label},{}.0,{},{product},{text}", stars(label), if index == 0 { "Mixed" } else { label })
        }),
    );
    let [named, rated, odd] =
        ["label", "stars", "odd"].map(|column| folder.run(&format!("evaluate in.csv --label {column} --json")));
    assert_eq!(named.json()["macro_f1"], rated.json()["macro_f1"]);
    assert!(
        named.json()["mse"].is_null()
            && rated.json()["mse"].is_number()
            && rated.stderr.contains("ratings from 1 to 5")
    );
    assert!(
        odd.json()["unknown_labels"] == json!(["Mixed"]) && odd.stderr.contains("does not know the labels \"Mixed\"")
    );
    folder.run("evaluate in.csv --label product").fails_with(&["knows none of its labels", "\"kettle\""]);
}

#[test]
fn recipes_are_compared_on_the_same_folds() {
    let folder = Folder::with("in.csv", LABELLED);
    let both = folder
        .run("evaluate in.csv --label label --recipe default --recipe svm --folds 3 --domain product --json")
        .json();
    let alone = folder.run("evaluate in.csv --label label --recipe svm --folds 3 --json").json();
    assert_eq!(
        (&both["accuracy"], &both["recipes"][1]["confusion"]),
        (&both["recipes"][0]["accuracy"], &alone["confusion"])
    );
    assert_eq!(both["recipes"][1]["domains"]["cells"][5][5]["accuracy"], alone["accuracy"]);
    assert!(folder.run("evaluate in.csv --label label --recipe svm --domain product").text().contains("combined"));
    folder
        .run("evaluate in.csv --label label --entity product --folds 6")
        .fails_with(&["6 folds take as many entities"]);
    folder.run("evaluate in.csv --label label --model m --folds 3").fails_with(&["cannot be used with"]);
}

#[test]
fn an_audit_reports_five_splits() {
    let folder = Folder::with("in.csv", LABELLED);
    folder.run("audit in.csv --label label --entity product").fails_with(&["too few entities"]);
    let more = (0..4).map(|copy| {
        table("", |_, [product, label, text]| format!("{product}{copy},{label},\"{} {copy}\"", text.trim_matches('"')))
    });
    fs::write(folder.path("in.csv"), "product,label,text".to_owned() + &more.collect::<String>()).unwrap();
    let audit = folder.run("audit in.csv --label label --entity product --recipe svm --json").json();
    for split in ["unbiased", "minor", "minor_excluded", "major", "major_excluded"] {
        assert!(audit[split].is_f64() && audit[split] == audit["normalisations"]["none"][split], "{split}");
    }
    assert_eq!([&audit["entities"], &audit["not_polar"]], [20, 80]);
    assert!(
        folder.run("audit in.csv --label label --entity product --recipe svm").text().contains("entity proportion")
    );
}

#[test]
fn a_stray_label_never_takes_the_scores_away_in_silence() {
    let rows = (0..120).map(|row| format!("order {row} was {}\n", ["awful,negative", "great,positive"][row % 2]));
    let folder = Folder::with("rows.csv", format!("text,label\n{}it came,unsure\n", rows.collect::<String>()));
    folder.run("train rows.csv --label label -o m").fails_with(&["\"unsure\" is no polarity", "--task classes"]);
    folder.run("train rows.csv --label label --task classes -o m").text();
}

#[test]
fn a_named_language_is_not_given_to_a_text_that_is_plainly_in_another() {
    let german =
        ["Das Zimmer war leider schmutzig und laut,negative", "Wir waren mit dem Frühstück sehr zufrieden,positive"];
    let english =
        ["The room was dirty and we could not sleep at all,negative", "We were very happy with the breakfast,positive"];
    let rows = (0..60).map(|row| format!("{row} {}\n", if row < 50 { german } else { english }[row % 2]));
    let folder = Folder::with("rows.csv", format!("text,label\n{}", rows.collect::<String>()));
    let figures: serde_json::Value =
        folder.run("train rows.csv --label label --lang de -o m --json").text().parse().unwrap();
    assert!(figures["unadapted"].is_null());
    let languages = folder.run("analyze rows.csv --model m --output-format jsonl").column("sentiment_language");
    assert_eq!([&languages[0], &languages[59]], ["de", "en"]);
    folder.run("evaluate rows.csv --label label --recipe svm,dgram --parser en --lang de --folds 2").text();
}
