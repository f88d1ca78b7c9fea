use std::fs;

use crate::{Folder, analyze};

#[test]
fn a_bad_row_stops_the_run_or_is_marked() {
    let cases: [(&str, &[u8], &str); 6] = [
        ("in.csv", b"id,text\n1,fine\n2,one,too many\n3,fine\n", "row 2 (line 3): it has 3 cells but the header has 2"),
        ("in.csv", b"id,text\n1,fine\n2,\"too open\n3,fine\n", "row 2 (line 3): a cell opens with a quote"),
        ("in.csv", b"id,text\n1,\"a\nb\"\n2,too caf\xe9\n3,fine\n", "row 2 (line 4): invalid UTF-8 at byte 10"),
        ("in.txt", b"fine\n\xfftoo\nfine\n", "row 2: invalid UTF-8 at byte 1"),
        ("in.jsonl", b"{\"text\":\"fine\"}\n{\"text\":\"too\n{\"text\":\"fine\"}\n", "row 2: it is not a JSON object"),
        (
            "in.jsonl",
            b"{\"text\":\"fine\"}\n{\"text\":[\"too\"]}\n{\"text\":\"fine\"}\n",
            "row 2: the field taken for its text holds a list",
        ),
    ];
    for (name, contents, message) in cases {
        analyze(name, contents, "").fails_with(&[name, message, "--keep-going"]);
        let run = analyze(name, contents, "--keep-going");
        assert_eq!(run.column("sentiment_status"), ["ok", "bad_row", "ok"], "{message}");
        assert!(run.rows()[1]["text"].to_string().contains("too") && run.stderr.contains(message), "{message}");
    }
}

#[test]
fn a_row_past_the_limit_is_refused_and_the_next_is_read() {
    let folder = Folder::with("in.txt", format!("fine\n{}\nfine\n", "a".repeat(65 << 20)));
    folder.run("analyze in.txt").fails_with(&["row 2", "64 MiB"]);
    assert_eq!(folder.run("analyze in.txt --keep-going").column("sentiment_status"), ["ok", "bad_row", "ok"]);
}

#[test]
fn an_unclear_table_is_never_guessed_at() {
    analyze("in.csv", "id,stars\n1,5\n", "").fails_with(&["in.csv", "\"id\", \"stars\"", "--text"]);
    analyze("in.csv", "review,comment\na,b\n", "").fails_with(&["\"review\", \"comment\"", "--text"]);
    analyze("in.csv", "pros,cons\nit is very light,it is too loud\n", "").fails_with(&["\"pros\", \"cons\"", "--text"]);
    analyze("in.csv", "id,text\n1,a\n", "--text body").fails_with(&["no column \"body\"", "\"id\", \"text\""]);
    analyze("in.jsonl", "{\"a\":1,\"b\":2}\n", "--text body").fails_with(&["no column \"body\""]);
    analyze("in.csv", "1,what a lovely day\n2,what a bad day\n", "").fails_with(&["--no-header"]);
    analyze("in.xlsx", "PK", "").fails_with(&["xlsx", "--format"]);
    analyze("in.txt", "g\0o\0o\0d\0", "").fails_with(&["UTF-16"]);
    analyze("in.csv", b"id,text\n1,caf\xe9\n", "--encoding gb18030").fails_with(&["row 1", "--encoding"]);
    analyze("in.txt.gz", "plain", "").fails_with(&["in.txt.gz", "gzip"]);
}

#[test]
fn an_input_column_is_never_overwritten() {
    let table = "text,sentiment\nlovely,mine\n";
    analyze("in.csv", table, "").fails_with(&["\"sentiment\"", "--prefix"]);
    let row = &analyze("in.csv", table, "--prefix model").rows()[0];
    assert_eq!([&row["sentiment"], &row["model"], &row["model_status"]], ["mine", "positive", "ok"]);

    let late = "{\"text\":\"a\"}\n".repeat(2000) + "{\"text\":\"a\",\"sentiment_score\":1}\n";
    analyze("in.jsonl", &late, "").fails_with(&["row 2001", "--prefix"]);
}

#[test]
fn the_output_is_never_the_input() {
    let folder = Folder::with("in.csv", "text\nfine\n");
    fs::hard_link(folder.path("in.csv"), folder.path("link.csv")).unwrap();
    for output in ["./in.csv", "link.csv"] {
        folder.run(&format!("analyze in.csv -o {output}")).fails_with(&["the output is the input"]);
    }
    assert_eq!(fs::read_to_string(folder.path("in.csv")).unwrap(), "text\nfine\n");
}

#[test]
fn a_failed_run_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::with("in.csv", "id,text\n1,fine\n2,a,b\n");
    fs::write(folder.path("old.csv"), "old").unwrap();
    for output in ["old.csv", "new.csv"] {
        folder.run(&format!("analyze in.csv -o {output}")).fails_with(&["row 2"]);
    }
    assert_eq!(fs::read_to_string(folder.path("old.csv")).unwrap(), "old");
    assert_eq!(folder.names(), ["in.csv", "old.csv"]);
}

#[test]
fn a_bad_model_file_is_named() {
    let folder = Folder::with("cut.sentira", &sentira::builtin().to_bytes()[..100_000]);
    fs::write(folder.path("in.txt"), "fine").unwrap();
    folder.run("analyze in.txt --model cut.sentira").fails_with(&["cut.sentira", "truncated"]);
    folder.run("info in.txt").fails_with(&["in.txt", "not a Sentira model"]);
}
