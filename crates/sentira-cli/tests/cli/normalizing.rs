//! `sentira normalize` and `train-normalizer`.

use std::fs;

use serde_json::json;

use super::{Folder, HOTELS, Run};

#[test]
fn lines_stay_lines_each_in_its_own_language() {
    let folder =
        Folder::with("in.txt", "tambien kiero ir al cine\n\ni dont know what u want\nDas ist sooo gut und schön\n");
    let run = folder.run("normalize in.txt");
    assert_eq!(run.text(), "también quiero ir al cine\n\ni don't know what you want\nDas ist sooo gut und schön\n");
    assert!(run.stderr.contains("1 row in neither English nor Spanish"), "{}", run.stderr);
    folder.run("normalize in.txt --lang fr").fails_with(&["no built-in normaliser for fr", "train-normalizer"]);
}

#[test]
fn a_table_keeps_its_columns_and_changes_point_into_the_original() {
    let folder = Folder::with("in.csv", "id,text\n7,ñ 😀 tqm\n");
    assert_eq!(
        folder.run("normalize in.csv --lang es").text(),
        "id,text,normalized\n7,ñ 😀 tqm,ñ 😀 te quiero mucho\n"
    );
    let change = json!({ "text": "tqm", "start": 4, "end": 7, "replacement": "te quiero mucho", "reason": "informal" });
    let run = folder.run("normalize in.csv --lang es --explain --output-format jsonl");
    assert_eq!(run.column("normalized_changes"), [json!([change])]);
}

#[test]
fn a_trained_normalizer_serves_the_command_and_a_model() {
    let folder = Folder::with("in.csv", HOTELS);
    fs::write(folder.path("pairs.norm"), "the\tthe\nrm\troom\n\nnice\nrm\troom\n").unwrap();
    let run = folder.run("train-normalizer in.csv --pairs pairs.norm --dev pairs.norm --json -o my.normalizer");
    assert_eq!(serde_json::from_str::<serde_json::Value>(run.text()).unwrap()["error_reduction"], 1.0);
    assert_eq!(
        Run::of(folder.command("normalize --normalizer my.normalizer"), "the rm was shooort").text(),
        "the room was short\n"
    );

    folder.run("train in.csv --label stars --recipe svm --normalizer my.normalizer -o m.sentira").text();
    fs::remove_file(folder.path("my.normalizer")).unwrap();
    let scores = Run::of(folder.command("analyze --model m.sentira"), "the rm was shooort\nthe room was short")
        .column("sentiment_score");
    assert_eq!(scores[0], scores[1]);
    assert!(folder.run("info m.sentira").text().contains("Normaliser my,"));
    folder.run("normalize in.csv --normalizer m.sentira").fails_with(&["no normaliser"]);
    folder.run("train-normalizer in.csv --pairs in.csv -o x.normalizer").fails_with(&["in.csv", "no pairs"]);
}
