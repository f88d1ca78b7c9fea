//! Emotions, rules, targets, translation and aspects.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, HOTELS, Run, analyze};

const TWO_SIDES: &str = "The screen is great but the battery dies fast";

#[test]
fn emotions_come_with_a_probability_each_and_change_no_other_field() {
    let text = "I am terrified of flying. What a wonderful holiday!\nDas Essen war leider viel zu salzig.\n";
    let [plain, rows] = ["", "--emotions --sentences"].map(|flags| analyze("a.txt", text, flags).rows());
    assert_eq!(plain[0]["sentiment_score"], rows[0]["sentiment_score"]);
    assert_eq!(rows[0]["sentiment_emotion_scores"].as_object().unwrap().len(), 6);
    assert_eq!([0, 1].map(|at| &rows[0]["sentiment_sentences"][at]["emotions"]), [&json!(["fear"]), &json!(["joy"])]);
    assert_eq!([&rows[1]["sentiment_emotions"], &rows[1]["sentiment_emotion_scores"]], [&json!([]), &Value::Null]);
}

#[test]
fn a_target_is_a_phrase_or_offsets_and_a_missing_one_is_its_rows_status() {
    let targets = [json!("Screen"), json!("28-35"), json!([28, 35]), json!("keyboard"), Value::Null];
    let lines = targets.map(|target| json!({ "text": TWO_SIDES, "about": target }).to_string()).join("\n");
    let run = analyze("a.jsonl", lines, "--target about");
    assert_eq!(run.column("sentiment")[..3], ["positive", "negative", "negative"]);
    assert_eq!(run.column("sentiment_status")[3..], ["target_not_found"; 2]);

    let table = format!("text,a,b\n{TWO_SIDES},4,10\n{TWO_SIDES},28.0,35.0\n");
    assert_eq!(analyze("a.csv", &table, "--target a,b").column("sentiment"), ["positive", "negative"]);
    analyze("a.csv", &table, "--target aspect").fails_with(&["aspect", "--target"]);
}

#[test]
fn a_model_trained_on_targets_asks_for_them() {
    let row = |(good, bad): (&str, &str)| {
        let text = format!("The {good} is great but the {bad} is awful");
        format!("{text},{good},positive\n{text},{bad},negative\n")
    };
    let things = ["screen", "case", "price", "lens", "sound"];
    let pairs = things.iter().flat_map(|&good| things.map(|bad| (good, bad))).filter(|(good, bad)| good != bad);
    let folder = Folder::with("a.csv", format!("text,about,label\n{}", String::from_iter(pairs.map(row))));
    folder.run("train a.csv --label label --target about -o m").text();
    assert_eq!(
        folder.run("evaluate a.csv --label label --target about --model m --json").text().parse::<Value>().unwrap()["accuracy"],
        1.0
    );
    folder.run("analyze a.csv --model m").fails_with(&["--target"]);
}

#[cfg(unix)]
#[test]
fn a_translator_gets_a_line_for_each_text_on_standard_input() {
    let folder = Folder::with("a.csv", "text\n\"gut\n$(touch made)\"\n\"\"\nschlecht\n");
    let with = |translator: &str| {
        let mut command = folder.command("analyze a.csv --output-format jsonl --translate-with");
        command.arg(translator);
        Run::of(command, "")
    };
    let rows = with("sed -e s/gut/wonderful/ -e s/schlecht/awful/").rows();
    assert_eq!(rows[0]["sentiment_translation"], "wonderful $(touch made)");
    assert_eq!(rows.last().map(|row| [&row["text"], &row["sentiment"]]).unwrap(), ["schlecht", "negative"]);
    assert_eq!(folder.names(), ["a.csv"]);
    assert_eq!(with("awk '{ print NR }' # apertium").column("sentiment_translation").last().unwrap(), "3");
    with("head -n 1").fails_with(&["given 2 lines and wrote 1"]);
    with("cat; exit 3").fails_with(&["failed"]);
    with("yes").fails_with(&["a line for each"]);
}

#[test]
fn rules_work_alone_and_their_mistakes_are_placed() {
    let folder = Folder::with("a.txt", "I wanted my money back\nNice weather\n");
    fs::write(folder.path("own.rules"), "# Tickets\nrefund: <want> ..2 money back\n").unwrap();
    let run = folder.run("analyze a.txt --model own.rules");
    assert_eq!(run.column("sentiment"), [json!(["refund"]), json!([])]);
    let found = json!([{ "text": "wanted my money back", "start": 2, "end": 22, "label": "refund", "line": 2 }]);
    assert_eq!(folder.run("analyze a.txt --rules own.rules").column("sentiment_rules"), [found, json!([])]);

    folder.run("analyze a.txt --model own.rules --rules own.rules").fails_with(&["rules of its own"]);

    fs::write(folder.path("own.rules"), "refund: money\nlate: (so late\n").unwrap();
    folder.run("analyze a.txt --rules own.rules").fails_with(&["own.rules", "line 2, column 7"]);
}

#[test]
fn the_recipe_i2b2_learns_from_that_challenges_files() {
    let folder = Folder::with("new.txt", "Thank you for the lovely dinner .\nPlease feed the cat .\n");
    fs::create_dir(folder.path("notes")).unwrap();
    for thing in ["tea", "cake", "book", "letter", "scarf", "bread", "plant", "lamp"] {
        let note = format!(
            "Dear Ann ,\nThank you for the {thing} .\n\nPlease return the {thing} .\nI love you and the {thing} .\n"
        );
        let annotations = format!(
            "c=\"Thank you for the {thing} .\" 2:0 2:5||e=\"thankfulness\"\r\n\
             c=\"Please return the {thing} .\" 4:0 4:4||e=\"instructions\"\r\n\
             c=\"I love you\" 5:0 5:2||e=\"love\"\r\n"
        );
        fs::write(folder.path(&format!("notes/{thing}.txt")), note).unwrap();
        fs::write(folder.path(&format!("notes/{thing}.con.txt")), annotations).unwrap();
    }
    let rows = folder.run("analyze notes --model i2b2 --output-format jsonl").rows();
    assert_eq!([&rows[2]["line"], &rows[2]["labels"]], [&json!(4), &json!(["instructions"])]);
    folder.run("train notes --label labels --recipe i2b2 -o m").text();
    let expected = [json!(["thankfulness"]), json!(["instructions"])];
    assert_eq!(folder.run("analyze new.txt --model m").column("sentiment"), expected);
}

#[test]
fn an_annotation_belongs_to_one_note_and_alone_makes_no_folder_one_of_notes() {
    let folder = Folder::with("none", "");
    for name in ["in/a/1.txt", "in/b/1.txt", "in/b/pros.con.txt"] {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        fs::write(folder.path(name), "Thank you\nso much\n").unwrap();
    }
    assert_eq!(folder.run("analyze in").column("label"), ["a", "b", "b"]);
    fs::write(folder.path("in/a/1.con"), r#"c="you so" 1:1 2:0||e="love""#).unwrap();
    assert_eq!(folder.run("analyze in").column("labels")[..3], [json!(["love"]), json!(["love"]), Value::Null]);
}

#[test]
fn aspects_are_listed_and_rolled_up() {
    let row = analyze("a.txt", TWO_SIDES, "--aspects").rows().remove(0);
    let second = &row["sentiment_aspects"][1];
    assert_eq!(["text", "sentiment", "relation"].map(|key| &second[key]), ["battery", "negative", "contrast"]);
    assert_eq!(
        [&row["sentiment_mixed"], &row["sentiment_paragraphs"][0]["sentiment"]],
        [&json!(true), &json!("mixed")]
    );
    let limited = analyze("a.txt", TWO_SIDES, "--topics price,screen").column("sentiment_aspects").remove(0);
    assert_eq!(Vec::from_iter(limited.as_array().unwrap().iter().map(|own| &own["topic"])), ["screen"]);

    let folder = Folder::with("a.txt", TWO_SIDES);
    folder.run("analyze a.txt --aspects --emotions -o a.parquet").text();
    assert_eq!(folder.run("analyze a.parquet --prefix again").column("sentiment_mixed"), [true]);
}

#[test]
fn a_report_has_emotions_and_aspects() {
    let folder = Folder::with("a.csv", HOTELS);
    let report: Value = folder.run("report a.csv --date date --json").text().parse().unwrap();
    assert_eq!(report["emotions"].as_array().unwrap().len(), 6);
    let aspects = report["aspects"]["aspects"].as_array().unwrap();
    let staff = aspects.iter().find(|own| own["name"] == "staff").unwrap();
    assert!(staff["mentions"].as_u64() > Some(10) && staff["trend"].as_array().unwrap().len() > 1);
    assert!(staff["quotes"][0].to_string().to_lowercase().contains("staff"));
}
