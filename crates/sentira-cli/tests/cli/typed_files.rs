//! Workbooks and Parquet keep their types.

use std::fs;

use serde_json::{Value, json};

use super::{Folder, Run, analyze};

const PARQUET: &[u8] = include_bytes!("../fixtures/types.parquet");
const WORKBOOK: &[u8] = include_bytes!("../fixtures/titled.xlsx");

/// The rows of `name` after they have been written as `format` and read back, less the second scores.
fn round_trip(folder: &Folder, name: &str, format: &str, flags: &str) -> Vec<Value> {
    folder.run(format!("analyze {name} -o out.{format} {flags}").trim_end()).text();
    let mut rows = folder.run(&format!("analyze out.{format} --prefix again --output-format jsonl")).rows();
    for row in &mut rows {
        assert_eq!(row["again_score"], row["sentiment_score"]);
        row.as_object_mut().unwrap().retain(|name, _| !name.starts_with("again"));
    }
    rows
}

#[test]
fn parquet_keeps_every_type() {
    let folder = Folder::with("in.parquet", PARQUET);
    let run = folder.run("analyze in.parquet --explain --sentences");
    let start = r#"{"id":9223372036854775807,"zip":"007","text":"I love it _x000D_ \u0001\u000d\n","share":0.1,"price":1.50,"day":"2024-03-01","moment":"2024-03-01 05:06:07.123","zoned":"1970-01-01T01:00:00+01:00","bytes":"abc","paid":true,"post":{"body":"Great stuff","votes":[1,2]},"sentiment":"positive""#;
    assert!(run.text().starts_with(start), "{}", run.text());
    assert!(run.text().contains(r#""share":null,"price":12345678901234567890.12"#));
    assert_eq!(round_trip(&folder, "in.parquet", "parquet", "--explain --sentences"), run.rows());

    assert_eq!(run.column("bytes"), ["abc", "ff"]);
    let nested = folder.run("analyze in.parquet --text post.body");
    assert_eq!(nested.column("sentiment_status"), ["ok", "empty"]);
    assert_eq!(nested.column("post.body"), [Value::Null, Value::Null]);
    folder.run("analyze in.parquet --text post").fails_with(&["\"post\" is nested"]);
}

#[test]
fn a_sheet_keeps_as_text_what_it_cannot_hold() {
    let folder = Folder::with("in.parquet", PARQUET);
    let mut expected = folder.run("analyze in.parquet").rows();
    expected[0]["id"] = json!("9223372036854775807");
    expected[0]["post"] = json!(expected[0]["post"].to_string());
    expected[1]["price"] = json!("12345678901234567890.12");
    assert_eq!(round_trip(&folder, "in.parquet", "xlsx", ""), expected);
}

#[test]
fn csv_keeps_its_zeros_and_long_ids() {
    let csv = "id,zip,stars,text\n1234567890123456789,01234,5,'=great\n12,54321,4.5,@user this is bad\n";
    let folder = Folder::with("in.csv", csv);
    for (format, stars) in [("xlsx", [json!(5), json!(4.5)]), ("parquet", [json!("5"), json!("4.5")])] {
        let rows = round_trip(&folder, "in.csv", format, "");
        let column = |name: &str| [0, 1].map(|row| rows[row][name].clone());
        assert_eq!([column("id"), column("zip")], [["1234567890123456789", "12"], ["01234", "54321"]]);
        assert_eq!(column("stars"), stars);
        assert_eq!(column("text"), ["=great", "@user this is bad"]);
    }
}

#[test]
fn a_late_field_or_type_gets_its_column() {
    let late = r#"{"text":"bad","n":0.5,"tags":["a"],"id":123456789012345678901}"#;
    let lines = "{\"text\":\"good\",\"n\":1}\n".repeat(9000) + late;
    let folder = Folder::with("in.jsonl", &lines);
    let rows = round_trip(&folder, "in.jsonl", "parquet", "");
    assert_eq!([&rows[0]["n"], &rows[0]["tags"], &rows[9000]["tags"]], [&json!(1.0), &Value::Null, &json!(["a"])]);
    assert!(folder.run("analyze out.parquet --prefix again").text().contains("\"id\":123456789012345678901,"));
    assert!(folder.run("analyze in.jsonl --output-format csv").text().starts_with("text,n,tags,id,sentiment,"));

    let mut piped = folder.command("analyze -o piped.parquet");
    fs::write(folder.path("types.jsonl"), lines.replace(late, r#"{"text":"bad","n":0.5}"#)).unwrap();
    let refused = piped.stdin(fs::File::open(folder.path("types.jsonl")).unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("\"n\" holds \"0.5\", which is unlike its first rows"));
    assert!(!folder.path("piped.parquet").exists());
}

#[test]
fn the_table_is_found_in_a_workbook() {
    let run = analyze("in.xlsx", WORKBOOK, "");
    let start = r#"{"Zip":"007","Review":"I love it","Stars":5,"When":"2024-03-01","sentiment":"positive""#;
    assert!(run.text().starts_with(start), "{}", run.text());
    assert_eq!(run.column("When"), ["2024-03-01", "2024-03-02 17:30:00"]);
    assert!(run.stderr.contains("1 row above the header") && run.stderr.contains("1 row with nothing"));
    for flags in ["--sheet march", "--sheet 2 --text 2"] {
        assert_eq!(analyze("in.xlsx", WORKBOOK, flags).text(), run.text());
    }
    analyze("in.xlsx", WORKBOOK, "--sheet April").fails_with(&["\"March\", \"Merged\" with --sheet"]);
    analyze("in.xlsx", WORKBOOK, "--text body").fails_with(&["any of the sheets \"Notes\", \"March\""]);
    assert!(run.stderr.contains("read the sheet \"March\", and left out \"Notes\""));
    let merged = analyze("in.xlsx", WORKBOOK, "--sheet merged");
    assert_eq!(merged.column("Shop"), ["North", "North", "South"]);
    assert_eq!(merged.column("Until")[0], "9999-12-31");
    analyze("in.csv", "text\nhi", "--sheet 1").fails_with(&["no sheets"]);
}

#[test]
fn several_typed_files_are_one_table() {
    for (name, bytes) in [("in.parquet", PARQUET), ("in.xlsx", WORKBOOK)] {
        let folder = Folder::with(name, bytes);
        let rows = round_trip(&folder, &format!("{name} {name}"), "parquet", "");
        assert_eq!((rows.len(), &rows[..2]), (4, &rows[2..]));
    }
}

#[test]
fn a_sheet_s_limits_are_errors() {
    let folder = Folder::with("long.txt", "fine\n".to_owned() + &"🙂".repeat(16_384));
    folder.run("analyze long.txt -o out.xlsx").fails_with(&["out.xlsx", "32,767", "\"text\" in row 2"]);
    fs::write(folder.path("many.txt"), "\n".repeat(1_048_576)).unwrap();
    folder.run("analyze many.txt -o out.xlsx").fails_with(&["1,048,575 rows"]);
    folder.run("analyze long.txt -o out.parquet.gz").fails_with(&["drop .gz"]);
    assert_eq!(folder.names(), ["long.txt", "many.txt"]);
}

#[test]
fn a_misnamed_or_damaged_file_is_refused() {
    analyze("in.csv", PARQUET, "").fails_with(&["--format parquet"]);
    analyze("in.csv", WORKBOOK, "").fails_with(&["--format xlsx"]);
    analyze("in.xlsx", "text\nhi", "").fails_with(&["cannot be read as an xlsx workbook"]);
    for (name, bytes) in [("in.parquet", PARQUET), ("in.xlsx", WORKBOOK)] {
        for at in (0..bytes.len()).step_by(61) {
            let mut damaged = bytes.to_vec();
            damaged[at] ^= 0x55;
            let Run { succeeded, stderr, .. } = analyze(name, damaged, "");
            assert!(succeeded || stderr.starts_with("error: in."), "byte {at}: {stderr}");
        }
    }
}
