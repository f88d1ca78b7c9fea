//! Times the built-in model.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::Result;
use sentira_core::model::{Analyzer, Model};

use super::{
    peers,
    race::{command, median, peak_megabytes, race, write_lines},
};
use crate::data::{Data, Row};

/// Inputs are repeated to at least this size, so that start-up is a small part of any time.
const LEAST_BYTES: usize = 30_000_000;
const LARGE_FILE_BYTES: usize = 2 << 30;

/// A name, its corpora and their split, and whether the peers, which read only English, run on it.
const INPUTS: [(&str, &[&str], &str, bool); 7] = [
    ("English tweets", &["en-sentiment140", "en-tweeteval-sentiment"], "train", true),
    ("IMDb reviews", &["en-imdb"], "test", true),
    ("Yelp reviews", &["en-yelp-10k"], "train", true),
    ("Spanish", &["es-tass-general", "es-emoji-tweets", "es-cuba-tourism"], "train", false),
    ("French", &["fr-raw-tweets", "fr-insurance", "fr-senscritique"], "train", false),
    ("Russian", &["ru-rusentiment", "ru-rutweetcorp", "ru-livelib-books"], "train", false),
    ("Chinese", &["zh-weibo-emoticons", "zh-shopping10", "zh-douban-movies"], "train", false),
];

#[derive(clap::Args)]
pub struct Speed {
    /// The program to time.
    #[arg(long, default_value = "target/release/sentira")]
    pub(super) sentira: PathBuf,
    /// How often each contender runs.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) runs: u32,
}

impl Speed {
    pub(super) fn analyze(&self, input: &Path, threads: &str, flags: &[&str]) -> Command {
        let mut command = command(&self.sentira, &[&"analyze", &input, &"--quiet", &"--threads", &threads]);
        command.args(flags);
        command
    }

    pub fn run(&self, data: &Data, model: &Model) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        let mut against_peers = "| Texts a second, one thread | Sentira | fastText | vader-sentimental | × fastText | × fastText less its loading | × vader |\n|---|--:|--:|--:|--:|--:|--:|\n".to_owned();
        println!(
            "| MB a second | Texts | MB | Lines | Two threads | CSV | JSON Lines | `--sentences` | `--explain` | Library |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
        );
        for (name, corpora, split, has_peers) in INPUTS {
            let rows = |split| {
                Ok(corpora
                    .iter()
                    .map(|corpus| data.corpus(corpus, split))
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten())
            };
            let once: Vec<String> = rows(split)?.map(|row: Row| row.text.replace(['\n', '\r'], " ")).collect();
            let texts = [&once[..]].repeat(LEAST_BYTES.div_ceil(once.iter().map(String::len).sum())).concat();
            let lines = write_lines(folder.join("input.txt"), texts.iter().cloned())?;
            self.print_own_rates(name, &texts, &lines, model, folder)?;
            if has_peers {
                let training: Result<_> = rows("train");
                let fasttext = peers::train_fasttext(&training?.collect::<Vec<_>>(), &folder.join("fasttext"))?;
                File::open(&fasttext)?.sync_all()?;
                let tokenised =
                    write_lines(folder.join("tokenised.txt"), texts.iter().map(|text| peers::tokenised(text)))?;
                let nothing = write_lines(folder.join("nothing.txt"), std::iter::empty())?;
                let predict = |input| command("fasttext", &[&"predict-prob", &fasttext, &input]);
                let vader = command(std::env::current_exe()?, &[&"vader", &lines]);
                let [own, fasttext, loading, vader] = race(
                    [self.analyze(&lines, "1", &[]), predict(&tokenised), predict(&nothing), vader],
                    self.runs,
                    folder,
                )?;
                let rates =
                    [own, fasttext, vader].map(|seconds| format!("{:.0}", texts.len() as f64 / seconds)).join(" | ");
                let ratios =
                    [fasttext, fasttext - loading, vader].map(|seconds| format!("{:.2}", seconds / own)).join(" | ");
                against_peers += &format!("| {name} | {rates} | {ratios} |\n");
                if name == INPUTS[0].0 {
                    fs::copy(&lines, folder.join("tweets.txt"))?;
                }
            }
        }
        println!("\n{against_peers}");

        let one = write_lines(folder.join("one.txt"), ["What a lovely day!".to_owned()].into_iter())?;
        let [start_up] = race([command(&self.sentira, &[&"analyze", &one, &"--quiet"])], 10 * self.runs, folder)?;
        println!("One text, start to exit: {:.1} ms", 1000.0 * start_up);
        println!(
            "Peak memory on a 2 GiB file, two threads: {:.0} MB",
            self.peak_on_large_file(&folder.join("tweets.txt"))?
        );
        Ok(())
    }

    fn print_own_rates(&self, name: &str, texts: &[String], lines: &Path, model: &Model, folder: &Path) -> Result<()> {
        let cells = texts.iter().enumerate().map(|(id, text)| format!("{id},\"{}\"", text.replace('"', "\"\"")));
        let csv = write_lines(folder.join("input.csv"), ["id,text".to_owned()].into_iter().chain(cells))?;
        let objects =
            texts.iter().enumerate().map(|(id, text)| serde_json::json!({ "id": id, "text": text }).to_string());
        let json = write_lines(folder.join("input.jsonl"), objects)?;
        let plain = |input: &Path| self.analyze(input, "1", &[]);
        let with = |flag| self.analyze(lines, "1", &[flag]);
        let contenders = [
            plain(lines),
            self.analyze(lines, "2", &[]),
            plain(&csv),
            plain(&json),
            with("--sentences"),
            with("--explain"),
        ];
        let [one, two, csv, json, sentences, explain] = race(contenders, self.runs, folder)?;

        let mut analyzer = Analyzer::new(model);
        let library = median(Vec::from_iter((0..self.runs).map(|_| {
            let started = Instant::now();
            texts.iter().for_each(|text| _ = std::hint::black_box(analyzer.analyze(text)));
            started.elapsed().as_secs_f64()
        })));
        let megabytes = fs::metadata(lines)?.len() as f64 / 1e6;
        let rates =
            [csv, json, sentences, explain, library].map(|seconds| format!("{:.0}", megabytes / seconds)).join(" | ");
        println!(
            "| {name} | {} | {megabytes:.0} | {:.0} | {:.2}× | {rates} |",
            texts.len(),
            megabytes / one,
            one / two
        );
        Ok(())
    }

    fn peak_on_large_file(&self, tweets: &Path) -> Result<f64> {
        let (bytes, large) = (fs::read(tweets)?, tweets.with_file_name("large.txt"));
        let mut file = File::create(&large)?;
        (0..LARGE_FILE_BYTES.div_ceil(bytes.len())).try_for_each(|_| file.write_all(&bytes))?;
        peak_megabytes(self.analyze(&large, "2", &[]))
    }
}
