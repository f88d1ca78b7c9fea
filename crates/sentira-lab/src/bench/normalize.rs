//! Measures and times the normalisers, and the recipe that uses them.

use std::{path::Path, time::Instant};

use anyhow::{Context, Result};
use sentira::normalize::{Normalizer, Normalizing, Reason, builtin, train};

use super::{
    Speed,
    race::{command, median, race, write_lines},
};
use crate::{
    data::{Data, lines},
    normalizers::{examples, material},
};

/// A name, a corpus that no normaliser learnt from, and how many times its texts are given.
const INPUTS: [(&str, &str, usize); 4] = [
    ("English tweets", "en-airline-tweets", 10),
    ("English tweets with emoticons", "en-twitter-emoticons", 10),
    ("Spanish tweets", "es-intertass", 20),
    ("Yelp reviews", "en-yelp-10k", 2),
];

fn built_in(name: &str) -> Result<&'static Normalizer> {
    Ok(name[..2].parse().ok().and_then(builtin).context("there is no such normaliser")?)
}

/// `lists` is the folder that training/normalizers.sh fills.
pub fn normalizer_accuracy(data: &Data, lists: &Path) -> Result<()> {
    let annotated = train(&material(data, lists, "en", true)?)?;
    println!("| Test split | Words | Accuracy | Error reduction | Precision | Recall |\n|---|{}", "--:|".repeat(5));
    let rows = [
        ("TweetNorm 2013", "es", built_in("es")?),
        ("MultiLexNorm English", "en", built_in("en")?),
        ("The same, trained on the pairs as they are", "en", &annotated),
    ];
    for (name, language, normalizer) in rows {
        let own = Normalizing::new(normalizer).measure(&examples(data, language, "test")?);
        let cells =
            [own.accuracy, own.error_reduction, own.precision, own.recall].map(|own| format!("{:.1}", 100.0 * own));
        println!("| {name} | {} | {} |", own.words, cells.join(" | "));
    }
    let news = lines(&data.folder.join("parallel/ntrex/sentences.tsv.gz"))?;
    for (column, language) in ["en", "es"].into_iter().enumerate() {
        let (mut normalizing, mut words, mut changes) = (Normalizing::new(built_in(language)?), 0, 0);
        for text in news.iter().skip(1).filter_map(|line| line.split('\t').nth(column)) {
            words += text.split_whitespace().count();
            changes += normalizing.changes(text).iter().filter(|own| own.reason != Reason::Link).count();
        }
        println!("NTREX {language}: {:.2}% of {words} words changed", 100.0 * changes as f64 / words as f64);
    }
    Ok(())
}

pub fn normalizer_speed(speed: &Speed, data: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let texts = |corpus: &str, times: usize| -> Result<Vec<String>> {
        Ok(vec![
            Vec::from_iter(data.corpus(corpus, "train")?.iter().map(|row| row.text.replace(['\n', '\r'], " ")));
            times
        ]
        .concat())
    };
    println!("| Texts a second | Library | Command | Without `--lang` | Two threads |\n|---|{}", "--:|".repeat(4));
    for (name, corpus, times) in INPUTS {
        let texts = texts(corpus, times)?;
        let input = write_lines(folder.path().join("input.txt"), texts.iter().cloned())?;
        let run = |threads: &str| command(&speed.sentira, &[&"normalize", &input, &"-q", &"--threads", &threads]);
        let [mut one, mut two] = ["1", "2"].map(run);
        [&mut one, &mut two].into_iter().for_each(|own| _ = own.args(["--lang", &corpus[..2]]));
        let mut normalizing = Normalizing::new(built_in(corpus)?);
        let library = (0..speed.runs).map(|_| {
            let started = Instant::now();
            texts.iter().for_each(|text| _ = std::hint::black_box(normalizing.normalize(text)));
            started.elapsed().as_secs_f64()
        });
        let seconds =
            [&[median(library.collect())][..], &race([one, run("1"), two], speed.runs, folder.path())?].concat();
        println!(
            "| {name} | {} |",
            Vec::from_iter(seconds.iter().map(|own| format!("{:.0}", texts.len() as f64 / own))).join(" | ")
        );
    }

    let (model, tass) =
        (folder.path().join("elhuyar.sentira"), data.folder.join("corpora/es-tass-general/train.jsonl.gz"));
    let train = command(
        &speed.sentira,
        &[&"train", &tass, &"--label", &"label", &"--recipe", &"elhuyar", &"-q", &"-o", &model],
    );
    race([train], 1, folder.path())?;
    let input = write_lines(folder.path().join("input.txt"), texts("es-intertass", 5)?.into_iter())?;
    let parse = command(&speed.sentira, &[&"parse", &input, &"-q", &"--threads", &"1"]);
    let score = command(&speed.sentira, &[&"analyze", &input, &"-q", &"--threads", &"1", &"--model", &model]);
    let [parse, score] = race([parse, score], speed.runs, folder.path())?;
    println!("\nelhuyar scores at {:.0}% of the parser's rate", 100.0 * parse / score);
    Ok(())
}
