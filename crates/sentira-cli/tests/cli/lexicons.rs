//! `lexicon`, and the options that name one.

use std::fs;

use serde_json::Value;

use crate::{Folder, HOTELS, Run};

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with("hotels.csv", HOTELS);
    files.iter().for_each(|(name, contents)| fs::write(folder.path(name), contents).unwrap());
    folder
}

fn json(run: &Run) -> Value {
    serde_json::from_str(run.text()).unwrap()
}

#[test]
fn a_built_lexicon_classifies_the_same_in_every_format() {
    let folder = folder(&[]);
    let built = folder.run("lexicon build hotels.csv --label stars --threshold 0.05");
    assert!(built.text().starts_with("term\tscore\tvalence\tcount\tthreshold\n"));
    let scores = ["a.tsv", "a.csv.gz", "a.xlsx", "a.parquet", "a.json"].map(|name| {
        folder.run(&format!("lexicon build hotels.csv --label stars --threshold 0.05 --threads 3 -o {name}")).text();
        let run = folder.run(&format!("analyze hotels.csv --model {name} --output-format jsonl"));
        assert!(!run.stderr.contains("malformed"), "{}", run.stderr);
        run.column("sentiment_score")
    });
    assert!(scores.iter().all(|own| *own == scores[0]));
    assert_eq!(fs::read_to_string(folder.path("a.tsv")).unwrap(), built.text());
    let measured = json(&folder.run("evaluate hotels.csv --label stars --model a.tsv --json"));
    assert!(measured["accuracy"].as_f64() > measured["majority"]["accuracy"].as_f64());
}

#[test]
fn shards_give_the_same_file_as_the_whole() {
    let (header, rows) = HOTELS.split_once('\n').unwrap();
    let (first, second) = rows.split_at(rows[..rows.len() / 3].rfind('\n').unwrap() + 1);
    let folder = folder(&[("a.csv", &format!("{header}\n{first}")), ("b.csv", &format!("{header}\n{second}"))]);
    folder.run("lexicon build a.csv --label stars -o a.counts").text();
    folder.run("lexicon build b.csv --label stars -o b.counts.gz").text();
    assert_eq!(
        folder.run("lexicon build b.counts.gz a.counts").text(),
        folder.run("lexicon build hotels.csv --label stars").text()
    );
    folder.run("lexicon build a.counts b.csv").fails_with(&["some files are counts"]);
    folder.run("lexicon build hotels.csv --label hotel").fails_with(&["--positive"]);
}

#[test]
fn an_overlay_shows_its_entry_and_is_never_overwritten() {
    let folder = folder(&[
        ("mine.tsv", "sick\t1\nbroken line\nrad\t1\n"),
        ("slang.txt", "mid\n"),
        ("a.csv", "text,label\nThat solo was sick,positive\n"),
    ]);
    let run = folder.run("analyze a.csv --lexicon mine.tsv --explain --output-format jsonl");
    assert_eq!(run.rows()[0]["sentiment_evidence"].as_array().unwrap().last().unwrap()["entry"], "sick");
    assert!(run.stderr.contains("mine.tsv: left out 1 malformed line\n  line 2 "), "{}", run.stderr);
    let accuracy =
        |flags| json(&folder.run(&format!("evaluate a.csv --label label --json{flags}")))["accuracy"].clone();
    assert_eq!([accuracy(""), accuracy(" --lexicon mine.tsv")], [0.0, 1.0]);
    let explained = Run::of(folder.command("explain --lexicon negative=slang.txt"), "The album is MID");
    assert!(explained.text().contains("negative: score") && explained.text().contains("MID  (lexicon: mid)"));
    folder.run("analyze a.csv --lexicon slang.txt").fails_with(&["slang.txt", "negative=FILE"]);
    folder.run("analyze a.csv --lexicon mine.tsv -o mine.tsv").fails_with(&["the output is the lexicon"]);
}

#[test]
fn a_trained_model_keeps_its_lexicon_inside() {
    let recipe = "lexicon = \"words.tsv\"\n[[classifier]]\nfrom_lexicon = [\"words\", \"scores\"]\n";
    let folder = folder(&[("mine.toml", recipe)]);
    folder.run("lexicon merge en -o words.tsv").text();
    folder.run("train hotels.csv --label stars --classes 2 --recipe mine.toml -o m.sentira").text();
    fs::remove_file(folder.path("words.tsv")).unwrap();
    let run = Run::of(
        folder.command("analyze --model m.sentira"),
        "It was superb and magnificent\nIt was atrocious and vile",
    );
    assert_eq!(run.column("sentiment"), ["positive", "negative"]);
    assert!(folder.run("info m.sentira").text().contains("lexicon words, lexicon scores"));
}

#[test]
fn an_ablation_lists_each_part_after_the_whole() {
    let folder = folder(&[]);
    let command = "evaluate hotels.csv --label stars --classes 2 --recipe svm --lexicon en --folds 2 --ablation";
    let recipes = json(&folder.run(&format!("{command} --json")))["recipes"].clone();
    assert!(recipes.as_array().unwrap().iter().map(|own| &own["recipe"]).eq(["all", "baseline of words", "words"]));
    assert!(folder.run(command).text().contains("Accuracy, and the F1 of each label"));
}

#[test]
fn a_reviewed_translation_merges_back_and_is_measured() {
    let folder = folder(&[
        ("en.tsv", "good\t1\nhate\t-1\nawful\t-1\nzesty\t1\n"),
        ("pairs.csv", "es,en\nbueno,good\nbien,good\nodiar,hate\nhorrible,awful\n"),
        ("positive.txt", "guay\n"),
        ("strong.txt", "odiar\n"),
    ]);
    let coverage = json(&folder.run("lexicon project en.tsv --dictionary pairs.csv -o review.csv --json"));
    assert_eq!(coverage["coverage"], 0.75);
    let reviewed = fs::read_to_string(folder.path("review.csv")).unwrap().replace("bien,1,yes", "bien,1,no");
    fs::write(folder.path("review.csv"), reviewed).unwrap();
    folder.run("lexicon merge review.csv positive.txt --strong strong.txt -o es.tsv").text();
    assert_eq!(
        fs::read_to_string(folder.path("es.tsv")).unwrap(),
        "term\tscore\nbueno\t1\nguay\t1\nhorrible\t-1\nodiar\t-1.6\n"
    );
    assert_eq!(json(&folder.run("lexicon compare es.tsv es --json"))["all"]["polarity_agreement"], 1.0);
}

#[test]
fn users_terms_stay_text_in_pages_and_spreadsheets() {
    let folder = folder(&[("a.tsv", "<q onload=x>x\t1\n=1+1\t-1\nfine\t2\n")]);
    folder.run("lexicon compare a.tsv a.tsv -o page.html").text();
    let page = fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(page.matches("<circle").count() >= 3 && !page.contains("<q"));
    let merged = folder.run("lexicon merge a.tsv -o b.tsv");
    assert!(merged.succeeded && fs::read_to_string(folder.path("b.tsv")).unwrap().contains("'=1+1\t-1"));
    assert_eq!(json(&folder.run("lexicon compare b.tsv a.tsv --json"))["all"]["coverage"], 1.0);
}
