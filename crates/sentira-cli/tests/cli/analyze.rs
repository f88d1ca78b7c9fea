use std::{fs, io::Read};

use serde_json::json;

use crate::{EXAMPLE, Folder, analyze};

#[test]
fn the_example_keeps_its_rows_and_gets_the_librarys_numbers() {
    let run = Folder::with("in.csv", EXAMPLE).run("analyze in.csv");
    assert_eq!(run.text().lines().count(), EXAMPLE.lines().count());
    assert!(run.text().lines().zip(EXAMPLE.lines()).all(|(written, read)| written.starts_with(read)));
    assert!(run.text().starts_with(
        "id,product,text,sentiment,sentiment_score,sentiment_confidence,sentiment_language,sentiment_status\n"
    ));
    assert!(run.stderr.contains("13 rows") && run.stderr.contains("11 ok, 1 empty, 1 unsupported_language"));

    for row in analyze("in.csv", EXAMPLE, "").rows() {
        let prediction = sentira::analyze(row["text"].as_str().unwrap());
        assert_eq!(row["sentiment"], json!(prediction.label()));
        assert_eq!(row["sentiment_score"], json!(prediction.score()));
        assert_eq!(row["sentiment_confidence"], json!(prediction.sentiment.map(|sentiment| sentiment.confidence)));
        assert_eq!(row["sentiment_language"], json!(prediction.language));
        assert_eq!(row["sentiment_status"], prediction.status.as_str());
    }
}

#[test]
fn json_passes_through_untouched() {
    let line = r#"{"id": 12345678901234567890123, "x": {"a": [1.10]}, "text": "gr\u0065at \ud83d""#;
    let run = analyze("in.jsonl", format!("{line}}}\n\n{{\"text\": null}}\n{{}}\n"), "");
    let lines: Vec<_> = run.text().lines().collect();
    assert!(lines[0].starts_with(&format!("{line},\"sentiment\":\"positive\"")));
    assert!(lines[1].ends_with("\"empty\"}") && lines[2].starts_with("{\"sentiment\":null,"));
    assert_eq!(lines.len(), 3);
}

#[test]
fn blank_lines_of_text_keep_their_rows() {
    assert_eq!(analyze("in.txt", "lovely\n\n  \nawful", "").column("sentiment_status"), ["ok", "empty", "empty", "ok"]);
}

#[test]
fn every_format_reads_back_to_the_same_rows() {
    let texts =
        ["so good, \"really\"", "two\tcells\nand lines, bad", "tab\tbad", "=1+1 is great", "@sam awful", "\"quoted\""];
    let folder = Folder::with("in.jsonl", texts.map(|text| json!({ "text": text }).to_string()).join("\n"));
    let scores = folder.run("analyze in.jsonl").column("sentiment_score");
    for name in ["out.csv", "out.tsv", "out.jsonl", "out.CSV.gz"] {
        folder.run(&format!("analyze in.jsonl --explain -o {name}")).text();
        let again = folder.run(&format!("analyze {name} --prefix again --output-format jsonl"));
        assert_eq!(again.column("again_score"), scores, "{name}");
        assert_eq!(again.column("text")[..3], texts[..3], "{name}");
    }
    let mut unzipped = Vec::new();
    flate2::read::MultiGzDecoder::new(fs::File::open(folder.path("out.CSV.gz")).unwrap())
        .read_to_end(&mut unzipped)
        .unwrap();
    assert_eq!(unzipped, fs::read(folder.path("out.csv")).unwrap());
}

#[test]
fn formulas_stay_text_unless_exact() {
    let folder = Folder::with("in.csv", "n,text\n-5,=HYPERLINK(1)\n");
    let guarded = folder.run("analyze in.csv");
    assert!(guarded.text().contains("\n-5,'=HYPERLINK(1),") && guarded.stderr.contains("guarded: 1 cell "));
    assert!(folder.run("analyze in.csv --exact").text().contains("\n-5,=HYPERLINK(1),"));
}

#[test]
fn evidence_and_sentences_have_character_offsets() {
    let row =
        &analyze("in.txt", "😀 Très bon accueil. Mais le lit était horrible !", "--explain --sentences").rows()[0];
    let evidence = row["sentiment_evidence"].as_array().unwrap();
    let total: f64 = evidence.iter().map(|word| word["contribution"].as_f64().unwrap()).sum();
    assert!((total - row["sentiment_score"].as_f64().unwrap()).abs() < 1e-9);
    let horrible = evidence.iter().find(|word| word["text"] == "horrible").unwrap();
    assert_eq!((&horrible["start"], &horrible["end"]), (&json!(38), &json!(46)));

    let [first, second] = &row["sentiment_sentences"].as_array().unwrap()[..] else { panic!("{row}") };
    assert_eq!([&first["sentiment"], &second["sentiment"]], ["positive", "negative"]);
    assert_eq!(second["start"], 20);
    assert_eq!(second["score"], json!(sentira::analyze("Mais le lit était horrible !").score()));
}

#[test]
fn a_forced_language_refuses_nothing() {
    let german = "Das Wetter ist heute wirklich schlecht.";
    assert_eq!(analyze("in.txt", german, "--lang en").column("sentiment_language"), ["en"]);
    analyze("in.txt", german, "--lang de").fails_with(&["de", "en, es, fr, ru, zh"]);
}

#[test]
fn the_output_is_the_same_at_any_thread_count() {
    let body = EXAMPLE.split_once('\n').unwrap().1;
    let rows: String = (0..2000).map(|copy| format!("{body}{copy},x,\"one\nrow {copy}\"\n")).collect();
    let folder = Folder::with("in.csv", format!("id,product,text\n{rows}"));
    let alone = folder.run("analyze in.csv --threads 1");
    assert!(alone.stderr.starts_with("28,000 rows") && alone.text().lines().last().unwrap().starts_with("row 1999\""));
    assert!(alone.text() == folder.run("analyze in.csv --threads 5").text());
}

#[test]
fn a_placeholder_is_no_opinion() {
    let statuses =
        analyze("in.txt", "N/A\n - \nNone\n#N/A\n#REF!\n#DIV/0!\nValue!\nno\n", "").column("sentiment_status");
    assert_eq!(statuses, ["empty", "empty", "empty", "empty", "empty", "empty", "ok", "ok"]);
}
