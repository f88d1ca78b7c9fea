//! Formats that hold the same rows give the same results.

use std::fs;

use serde_json::{Value, json};

use super::{EXAMPLE, Folder, Run, analyze};

const TEXTS: [&str; 2] = ["What a \"lovely\" day, [really]", "Quelle horreur {\\}"];

fn expected() -> Vec<Value> {
    TEXTS.iter().map(|text| json!(sentira::analyze(text).score())).collect()
}

#[test]
fn json_is_read_in_any_layout() {
    let objects = TEXTS.map(|text| json!({ "id": [1, {}], "text": text }));
    let layouts = [
        json!(objects).to_string(),
        format!("\u{feff}{:#}\n", json!(objects)).replace('\n', "\r\n"),
        format!("{:#}\n{:#}", objects[0], objects[1]),
        json!(TEXTS).to_string(),
    ];
    for layout in &layouts {
        assert_eq!(analyze("in.json", layout, "").column("sentiment_score"), expected(), "{layout}");
    }
    assert_eq!(analyze("in.jsonl", &layouts[1], "").column("id"), [json!([1, {}]), json!([1, {}])]);
    let folder = Folder::with("unused", "");
    let piped = Run::of(folder.command("analyze"), &layouts[1]);
    assert_eq!(serde_json::from_str::<Value>(piped.text()).unwrap()[1]["sentiment_score"], expected()[1]);
    for cut in [1, 2, 8] {
        analyze("in.json", &layouts[0][..layouts[0].len() - cut], "").fails_with(&["in.json", "ends before"]);
    }
}

#[test]
fn every_output_reads_back_to_the_same_rows() {
    let rows = EXAMPLE.split_once('\n').unwrap().1.repeat(400);
    let folder = Folder::with("in.csv", format!("{EXAMPLE}{rows}"));
    let scores = folder.run("analyze in.csv --output-format jsonl").column("sentiment_score");
    for name in ["out.json", "out.json.zst", "out.csv.zst", "out.json.gz"] {
        folder.run(&format!("analyze in.csv --threads 3 -o {name}")).text();
        let again = folder.run(&format!("analyze {name} --prefix again --output-format jsonl"));
        assert!(again.column("again_score") == scores, "{name}");
    }
    let array: Vec<Value> = serde_json::from_slice(&fs::read(folder.path("out.json")).unwrap()).unwrap();
    assert_eq!(array.len(), scores.len());
    assert_eq!(Folder::with("in.json", "[]").run("analyze in.json").text(), "[\n]\n");

    let packed = fs::read(folder.path("out.csv.zst")).unwrap();
    analyze("in.csv.zst", &packed[..packed.len() - 5], "--prefix again").fails_with(&["not a whole zstd file"]);
    analyze("in.csv", &packed, "").fails_with(&["end its name with .zst"]);
}

#[test]
fn a_nested_field_is_named_by_its_path() {
    let lines = TEXTS.map(|text| json!({ "Post": { "parts.all": [0, { "body": text }] } }).to_string()).join("\n");
    assert_eq!(analyze("in.jsonl", &lines, "--text post.parts.all.1.body").column("sentiment_score"), expected());
    analyze("in.jsonl", &lines, "--text post.title").fails_with(&["no column \"post.title\""]);
    let csv = Folder::with("in.jsonl", &lines).run("analyze in.jsonl --text post.parts.all.1.body --output-format csv");
    assert!(
        csv.text().starts_with("Post,post.parts.all.1.body,sentiment")
            && csv.text().contains(",Quelle horreur {\\},neg")
    );
}

#[test]
fn fasttexts_lines_have_labels() {
    let run = analyze(
        "in.train",
        format!("__label__pos {}\r\n\n__label__a\t__label__b {}\nno label", TEXTS[0], TEXTS[1]),
        "",
    );
    assert_eq!(run.column("label"), [json!("pos"), json!(["a", "b"]), json!(null)]);
    assert_eq!(run.column("text"), [TEXTS[0], TEXTS[1], "no label"]);
}

#[test]
fn a_folder_is_a_row_for_each_file() {
    let folder = Folder::with("urls_pos.txt", "a list of sources");
    let files = [
        ("pos/1.txt", TEXTS[0]),
        ("neg/2.TXT", TEXTS[1]),
        ("unsup/3.txt", "Two\nlines"),
        ("pos/.4.txt", ""),
        ("pos/5.png", ""),
    ];
    for (name, text) in files {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        fs::write(folder.path(name), format!("\u{feff}{text}\r\n")).unwrap();
    }
    let run = folder.run("analyze .");
    assert_eq!(run.column("label"), [json!("neg"), json!("pos"), json!(null)]);
    assert_eq!(run.column("text"), [TEXTS[1], TEXTS[0], "Two\nlines"]);
    assert!(run.stderr.contains("left out: 1 text file"));
    assert_eq!(folder.run("analyze pos").column("file"), ["1.txt"]);
    assert!(folder.run("evaluate . --label label --json").text().contains("\"accuracy\": 1.0"));
    folder.run("analyze . -o pos/1.txt").fails_with(&["is one of the input"]);
    fs::create_dir(folder.path("none")).unwrap();
    folder.run("analyze none").fails_with(&["no .txt files"]);
}

#[test]
fn several_files_are_one_table() {
    let folder = Folder::with("a.csv", "id,text\n1,lovely");
    let files = [
        ("b.tsv", "March\n\nID\tText\n2\thorrible\n\t\n"),
        ("empty.csv", ""),
        ("none.csv", "id,text\n"),
        ("bad.csv", "id,text\n3,fine\n4,a,b\n"),
        ("turned.csv", "text,id\nlovely,5\n"),
        ("c.jsonl", "{\"id\":6,\"text\":\"lovely\"}"),
        ("d.json", "[{\"text\":\"horrible\",\"more\":1}]"),
    ];
    files.iter().for_each(|(name, contents)| fs::write(folder.path(name), contents).unwrap());
    let run = folder.run("analyze a.csv none.csv empty.csv b.tsv a.csv --output-format jsonl");
    assert_eq!(run.column("id"), ["1", "2", "1"]);
    assert_eq!(run.column("sentiment"), ["positive", "negative", "positive"]);
    assert!(
        run.stderr.contains("1 row above the header") && run.stderr.contains("1 row with nothing"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.run("analyze c.jsonl d.json").column("sentiment"), ["positive", "negative"]);
    folder.run("analyze a.csv bad.csv").fails_with(&["bad.csv, row 2 (line 3)"]);
    folder.run("evaluate a.csv bad.csv --label id").fails_with(&["bad.csv, row 2 (line 3)"]);
    for (other, message) in [("turned.csv", "columns"), ("c.jsonl", "format"), ("absent.csv", "cannot read")] {
        let run = folder.run(&format!("analyze a.csv {other}"));
        run.fails_with(&[other, message]);
        assert_eq!(run.stdout, "");
    }
    folder.run("analyze a.csv b.tsv -o b.tsv").fails_with(&["the output is the input"]);
}
