//! Prints how a parser does on a treebank.

use anyhow::Result;
use sentira::syntax::{ParseScores, Parser, Parsing, Sentence};
use serde_json::json;

use crate::print::{self, columns, counted, percent, row};

pub fn print(parser: &Parser, treebank: &[Sentence], as_json: bool) -> Result<()> {
    let [given, raw] = Parsing::new(parser).measure(treebank);
    let words: usize = treebank.iter().map(|sentence| sentence.words.len()).sum();
    if as_json {
        return print::json(&given, json!({ "raw_text": raw, "word_count": words }));
    }
    let line = |name: &str, own: ParseScores| {
        row(
            name,
            [own.sentences, own.tokens, own.words, own.upos, own.features, own.lemmas, own.uas, own.las]
                .map(|score| if score.is_nan() { "-".to_owned() } else { percent(score) }),
        )
    };
    let header = row("", ["sentences", "tokens", "words", "UPOS", "features", "lemmas", "UAS", "LAS"]);
    let table = columns(&[header, line("given its words", given), line("from raw text", raw)], |column| column == 0);
    Ok(print::result(&format!(
        "F1 of {} on {}\n{table}",
        print::excerpt(&parser.card().name, 60),
        counted(words, "word")
    ))?)
}
