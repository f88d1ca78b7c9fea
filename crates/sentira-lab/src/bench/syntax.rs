//! Measures the parsers, and times them beside spaCy.

use std::{path::Path, time::Instant};

use anyhow::{Context, Result};
use sentira::syntax::{Parser, ParserOptions, Parsing, Sentence, read_conllu};

use super::{
    Speed,
    race::{command, median, race, write_lines},
};
use crate::data::{Data, Split, lines};

const SPACY: &str = "crates/sentira-lab/peers/spacy_parse.py";
const TREEBANKS: [&str; 6] = ["en-ewt", "en-tweebank", "es-mix", "fr-mix", "ru-mix", "zh-gsdsimp"];
/// A name, a corpus, how many of its texts are parsed, and whether spaCy's English model parses them too.
const INPUTS: [(&str, &str, usize, bool); 6] = [
    ("Yelp reviews", "en-yelp-10k", 2000, true),
    ("English tweets", "en-sentiment140", 15_000, true),
    ("Spanish", "es-cuba-tourism", 4000, false),
    ("French", "fr-insurance", 4000, false),
    ("Russian", "ru-bankapp", 12_000, false),
    ("Chinese", "zh-shopping10", 8000, false),
];

fn treebank(data: &Data, name: &str, split: &str) -> Result<Vec<Sentence>> {
    Ok(read_conllu(&lines(&data.folder.join(format!("treebanks/{name}/{split}.conllu.gz")))?.join("\n"))?)
}

fn built_in(name: &str) -> Result<&'static Parser> {
    Ok(name[..2].parse().ok().and_then(sentira::parser).context("there is no such parser")?)
}

pub fn parser_accuracy(data: &Data, split: Split) -> Result<()> {
    let split = if split == Split::Dev { "dev" } else { "test" };
    let sequoia = sentira::train_parser(&treebank(data, "fr-sequoia", "train")?, &ParserOptions::default(), |_, _| {})?;
    println!(
        "| Treebank | UPOS | Features | Lemmas | UAS | LAS | Sentences | Words | LAS from raw text |\n|---|{}",
        "--:|".repeat(8)
    );
    for name in TREEBANKS.into_iter().chain(["fr-sequoia"]) {
        let parser = if name == "fr-sequoia" { &sequoia } else { built_in(name)? };
        let [own, raw] = Parsing::new(parser).measure(&treebank(data, name, split)?);
        let cells = [own.upos, own.features, own.lemmas, own.uas, own.las, raw.sentences, raw.words, raw.las];
        println!("| {name} | {} |", cells.map(|share| format!("{:.1}", 100.0 * share)).join(" | "));
    }
    Ok(())
}

pub fn parser_speed(speed: &Speed, data: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "| Words a second | Words | Library | Command | Two threads | spaCy | × spaCy |\n|---|{}",
        "--:|".repeat(6)
    );
    for (name, corpus, count, has_peer) in INPUTS {
        let texts = Vec::from_iter(
            data.corpus(corpus, "train")?.iter().take(count).map(|row| row.text.replace(['\n', '\r'], " ")),
        );
        let input = write_lines(folder.path().join("input.txt"), texts.iter().cloned())?;
        let parse = |threads: &str| {
            command(&speed.sentira, &[&"parse", &input, &"-q", &"--lang", &&corpus[..2], &"--threads", &threads])
        };
        let (mut parsing, mut words, mut turns) = (Parsing::new(built_in(corpus)?), 0, [const { Vec::new() }; 4]);
        for _ in 0..speed.runs {
            let started = Instant::now();
            words = texts.iter().flat_map(|text| parsing.parse(text)).map(|sentence| sentence.words.len()).sum();
            let library = started.elapsed().as_secs_f64();
            let [one, two] = race([parse("1"), parse("2")], 1, folder.path())?;
            let spacy = if has_peer { spacy_seconds(&input)? } else { f64::NAN };
            turns.iter_mut().zip([library, one, two, spacy]).for_each(|(all, seconds)| all.push(seconds));
        }
        let seconds = turns.map(median);
        let rates = seconds.map(|own| if own.is_nan() { String::new() } else { format!("{:.0}", words as f64 / own) });
        let ratio = if has_peer { format!("{:.1}", seconds[3] / seconds[1]) } else { String::new() };
        println!("| {name} | {words} | {} | {ratio} |", rates.join(" | "));
    }
    Ok(())
}

/// Less the time that it takes to start.
fn spacy_seconds(input: &Path) -> Result<f64> {
    let output =
        command("python3", &[&SPACY, &input]).env("OMP_NUM_THREADS", "1").output().context("cannot run python3")?;
    let seconds = String::from_utf8_lossy(&output.stdout).split(' ').next().and_then(|own| own.parse().ok());
    seconds.with_context(|| format!("spaCy failed: {}", String::from_utf8_lossy(&output.stderr)))
}
