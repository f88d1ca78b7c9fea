//! `sentira parse` and `train-parser`, and CoNLL-U as a table.

use std::fs;

use sentira::syntax::read_conllu;
use serde_json::Value;

use super::{EXAMPLE, Folder, Run};

const TREEBANK: &str = include_str!("../../../../examples/treebank.conllu");

#[test]
fn each_row_is_parsed_in_its_own_language_and_in_order() {
    let folder = Folder::with("in.csv", EXAMPLE.to_owned() + &EXAMPLE.split_once('\n').unwrap().1.repeat(300));
    let run = folder.run("parse in.csv --threads 3");
    assert!(run.text() == folder.run("parse in.csv --threads 1").text());
    assert!(run.stderr.contains("301 rows in another language"), "{}", run.stderr);
    let sentences = read_conllu(run.text()).unwrap();
    let comments = |text: &str| sentences.iter().rfind(|own| own.text.starts_with(text)).unwrap().comments.join("|");
    assert!(comments("Курьер").starts_with("newdoc id = 3909|language = ru|sent_id = 3909-1|text = Курьер"));
    assert_eq!(comments("Love them"), "sent_id = 3901-2|text = Love them!");

    folder.run("parse in.csv --lang de").fails_with(&["no built-in parser for de", "train-parser"]);
    folder.run("parse in.csv -o out.csv").fails_with(&[".conllu"]);
    folder.run("parse in.csv --score").fails_with(&["not in CoNLL-U"]);
    folder.run("analyze in.csv -o out.conllu").fails_with(&["only `sentira parse`"]);
}

#[test]
fn conllu_keeps_its_words_and_comments() {
    let input = "# sent_id = a\n1\tNew York\t_\t_\t_\t_\t_\t_\t_\tNote=1\n2\tisn't\t_\t_\t_\t_\t_\t_\t_\t_\n3\tcheap\t_\t_\t_\t_\t_\t_\t_\t_\n";
    let folder = Folder::with("in.conllu", input);
    let run = folder.run("parse in.conllu --lang en");
    assert_eq!(Run::of(folder.command("parse --lang en"), input).text(), run.text());
    let sentence = &read_conllu(run.text()).unwrap()[0];
    assert_eq!(Vec::from_iter(sentence.words.iter().map(|word| word.form.as_str())), ["New York", "isn't", "cheap"]);
    assert!(sentence.heads().is_some() && sentence.comments[0] == "sent_id = a" && sentence.words[0].notes == "Note=1");
}

#[test]
fn a_fault_is_named_with_its_line_by_every_command() {
    let line = 1 + TREEBANK.lines().position(|line| line == "# sent_id = 50").unwrap();
    let folder =
        Folder::with("in.conllu", TREEBANK.replace("# sent_id = 50", "1 stray words").replace("sent_id", "label"));
    for command in [
        "parse in.conllu -o out.conllu",
        "parse in.conllu --score",
        "train-parser in.conllu -o out",
        "analyze in.conllu -o out.csv",
        "train in.conllu --label label -o out",
    ] {
        folder.run(command).fails_with(&["in.conllu", &format!("line {line}: it has 1 of")]);
    }
    assert_eq!(folder.names(), ["in.conllu"]);
    fs::write(folder.path("sound.conllu"), TREEBANK.replace("sent_id", "Text")).unwrap();
    folder.run("parse sound.conllu in.conllu").fails_with(&[&format!("error: in.conllu: line {line}:")]);
    Folder::with("in.conllu", "# nothing\n").run("parse in.conllu").fails_with(&["no sentences"]);
}

#[test]
fn a_trained_parser_is_measured_and_named_by_a_recipe() {
    let label = |sentence: &str| if sentence.contains("n't") { "denied" } else { "stated" };
    let labelled: String =
        TREEBANK.split_inclusive("\n\n").map(|own| format!("# label = {}\n{own}", label(own))).collect();
    let folder = Folder::with("in.conllu", labelled);
    let trained = folder.run("train-parser in.conllu -o own.parser --epochs 30 --dev in.conllu --json --credit Us");
    assert_eq!(trained.text(), folder.run("parse in.conllu --parser own.parser --score --json").text());
    assert!(serde_json::from_str::<Value>(trained.text()).unwrap()["raw_text"]["las"].as_f64() > Some(0.9));
    assert!(folder.run("info own.parser").text().contains("Parser own, learnt from"));
    folder.run("analyze in.conllu --model own.parser").fails_with(&["it is a parser"]);

    fs::write(folder.path("recipe.toml"), "parser = 'own.parser'\n[[classifier]]\ndgrams = [0, 1, 2]").unwrap();
    folder.run("train in.conllu --label label --recipe recipe.toml -o own.sentira").text();
    folder.run("parse in.conllu --parser own.sentira").fails_with(&["no parser"]);
    fs::remove_file(folder.path("own.parser")).unwrap();
    assert!(folder.run("info own.sentira").text().contains("Parser own"));
    assert_eq!(
        Run::of(folder.command("analyze --model own.sentira"), "The bed wasn't clean.\nThe bed was very clean.")
            .column("sentiment"),
        ["denied", "stated"]
    );
    let scored = folder.run("analyze in.conllu --model own.sentira");
    assert_eq!(scored.column("sentiment"), scored.column("label"));
    let bare = ["The", "bed", "was", "very", "clean"]
        .iter()
        .zip(1..)
        .map(|(word, id)| format!("{id}\t{word}{}\n", "\t_".repeat(8)));
    let scores = [bare.collect(), "The bed was very clean".to_owned()]
        .map(|text| Run::of(folder.command("analyze --model own.sentira"), &text).column("sentiment_score"));
    assert_eq!(scores[0], scores[1]);
}

#[test]
fn a_given_parse_is_the_one_that_counts() {
    // The texts are alike but for a number, and only the tags tell the labels apart.
    let document = |row: usize| {
        let (label, tag) = [("noun", "NOUN"), ("verb", "VERB")][row % 2];
        format!(
            "# newdoc id = {row}\n# label = {label}\n1\tthe\t_\tDET\t_\t_\t0\troot\t_\t_\n\n1\tfish{row}\t_\t{tag}\t_\t_\t0\troot\t_\t_\n\n"
        )
    };
    let folder = Folder::with("in.conllu", (0..40).map(document).collect::<String>());
    fs::write(folder.path("tags.toml"), "[[classifier]]\ntags = [1]").unwrap();
    let rows = folder.run("analyze in.conllu").rows();
    assert_eq!((rows.len(), &rows[1]["text"], &rows[1]["line"]), (40, &"the\nfish1".into(), &7.into()));
    folder.run("analyze in.conllu --lang en -o in.xlsx").text();
    for input in ["in.conllu", "in.xlsx --parsed conllu"] {
        let run = folder.run(&format!("evaluate {input} --label label --recipe tags.toml --parser en --json"));
        assert!(serde_json::from_str::<Value>(run.text()).unwrap()["accuracy"].as_f64() > Some(0.95));
    }
}
