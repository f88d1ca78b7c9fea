//! Files as people really save them give the same rows as clean ones.

use crate::analyze;

const CLEAN: &str = "id,text\n1,\"Très bon, merci\"\n2,awful; just awful\n";

#[test]
fn the_way_a_table_is_saved_changes_nothing() {
    let utf16 = |text: &str| [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let variants: [Vec<u8>; 12] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}").into(),
        utf16(CLEAN),
        format!("Reviews\nExported on Monday,\n\n{CLEAN}").into(),
        format!("Reviews,\n{CLEAN},\n\n").into(),
        "sep=;\nid;text\n1;Très bon, merci\n2;\"awful; just awful\"\n".into(),
        "id\ttext\n1\tTrès bon, merci\n2\tawful; just awful\n".into(),
        "id|text\n1|Très bon, merci\n2|awful; just awful\n".into(),
        "\"id\",\"text\"\n\"1\", \"Très bon, merci\"\n\n\"2\",\"awful; just awful\"\n".into(),
        "id,text\n1,\"Très bon, merci\",,\n2,awful; just awful,\n".into(),
    ];
    let expected = analyze("in.csv", CLEAN, "").rows();
    assert_eq!(expected.len(), 2);
    for variant in variants {
        assert_eq!(analyze("in.csv", &variant, "").rows(), expected, "{}", String::from_utf8_lossy(&variant));
    }
    let legacy: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    assert_eq!(analyze("in.csv", legacy, "--encoding windows-1252").rows(), expected);
}

#[test]
fn the_text_column_is_found_by_name_or_by_content() {
    let tables = [
        ("ID,Review Text\n1,what a lovely day\n", ""),
        ("review,Отзыв\n17,what a lovely day\n", ""),
        ("who;q3\nann;what a lovely day\n", ""),
        (",q3\n0,what a lovely day\n", ""),
        ("text\nwell, what a lovely day\n", ""),
        ("a,B\nthis is awful,what a lovely day\n", "--text b"),
        ("a,b\nthis is awful,what a lovely day\n", "--text 2"),
        ("1,what a lovely day\n", "--no-header"),
    ];
    for (table, flags) in tables {
        assert_eq!(analyze("in.csv", table, flags).column("sentiment"), ["positive"], "{table}");
    }
}

#[test]
fn stray_quotes_in_tweets_lose_no_row() {
    let run = analyze("in.tsv", "text\tid\n\"so good\t1\nfine\t2\nsix feet\"\t3\n", "");
    assert_eq!(run.column("text"), ["\"so good", "fine", "six feet\""]);
    for table in ["text\n\"so good\nawful\nsix feet\"\n", "id\ttext\n1\t\"I \"\"love it\n2\tawful\n3\tsix feet\"\n"] {
        assert_eq!(analyze("in.tsv", table, "").rows().len(), 3, "{table}");
    }
    let cell_of_three_lines = analyze("in.tsv", "text\tid\n\"a\nb\nc\"\t1\n", "");
    assert_eq!(cell_of_three_lines.column("text"), ["a\nb\nc"]);
}

#[test]
fn a_row_of_data_is_never_taken_for_the_header() {
    let tables = [
        (",opinion,type\n0,I love this thing,review\n1,I hate this thing,post\n", ""),
        ("id,answer,stars\n1,I love this thing,5\n2,very bad; message; never again,1\n", ""),
        (",opinion,stars\n0,I love this thing,2\n1,I hate this thing,5\n", "--text 2"),
    ];
    for (table, flags) in tables {
        assert_eq!(analyze("in.csv", table, flags).column("sentiment"), ["positive", "negative"], "{table}");
    }
}

#[test]
fn two_columns_of_one_name_both_survive_in_json() {
    let row = &analyze("in.csv", "a,a,text\n1,2,fine\n", "").rows()[0];
    assert_eq!([&row["a"], &row["a_2"]], ["1", "2"]);
}

#[test]
fn a_file_with_no_rows_is_no_error() {
    for (name, contents) in [("in.txt", ""), ("in.csv", ""), ("in.csv", "id,text\n"), ("in.jsonl", "\n")] {
        assert_eq!(analyze(name, contents, "").text(), "");
    }
}

#[test]
fn survey_exports_are_read_by_their_real_header() {
    let rows = "1,4,I love this\n2,1,N/A\n3,1,Terrible service here\n";
    let exports = [
        ("in.csv", format!("Customer,Feedback,\nid,stars,comment\n{rows}")),
        ("in.csv", format!("id,stars,What did you think of your stay?\n{rows}")),
        ("in.txt", format!("id,stars,review\n{rows}").replace(',', "\t")),
    ];
    for (name, export) in exports {
        assert_eq!(
            serde_json::json!(analyze(name, &export, "").column("sentiment")).to_string(),
            r#"["positive",null,"negative"]"#,
            "{export}"
        );
    }
}
