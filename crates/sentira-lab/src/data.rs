//! Reads the data folder, and names the sets that the model is measured on.

use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use sentira_core::{
    evaluate::Outcome,
    model::{Analyzer, Label, Model},
};
use serde::{Deserialize, de::DeserializeOwned};

/// Sets whose train splits the model learns from.
pub const IN_DOMAIN: [&str; 5] = ["en-umsab", "es-umsab", "fr-umsab", "ru-rusentitweet", "zh-ewect"];
/// An open set that the model does not learn from.
pub const UNSEEN: &str = "en-dynasent-r1";
/// Sets whose terms allow measuring only.
pub const RESTRICTED: [&str; 4] = ["en-financial-phrasebank", "en-airline-tweets", "es-intertass", "ru-rusentiment"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Split {
    Dev,
    Test,
}

#[derive(clap::Args)]
pub struct Data {
    /// The data folder, laid out as docs/model.md describes.
    #[arg(long = "data")]
    pub folder: PathBuf,
    /// The rows that training/rebuild.sh set aside from ru-rusentitweet, which has no dev split.
    #[arg(long, default_value = "build/holdout.jsonl")]
    holdout: PathBuf,
}

/// A row of a corpus, or of a file that the Python steps wrote.
#[derive(Deserialize)]
pub struct Row {
    pub text: String,
    #[serde(default)]
    pub label: String,
    #[serde(default)]
    pub language: String,
    #[serde(default)]
    pub target: Option<[f32; 3]>,
    #[serde(default)]
    pub strength: Option<f32>,
    #[serde(default)]
    pub weight: f32,
}

impl Row {
    pub fn class(&self) -> Option<usize> {
        match self.target {
            Some(target) => target.iter().position(|&probability| probability == 1.0),
            None => Label::ALL.iter().position(|label| label.as_str() == self.label),
        }
    }
}

pub fn lines(path: &Path) -> Result<Vec<String>> {
    let read = || {
        let file = File::open(path)?;
        let gzipped = path.extension().is_some_and(|extension| extension == "gz");
        let reader: Box<dyn Read> = if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        BufReader::new(reader).lines().collect::<std::io::Result<_>>()
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let parsed = lines(path)?.iter().map(|line| serde_json::from_str(line)).collect::<Result<_, _>>();
    parsed.with_context(|| format!("cannot read {}", path.display()))
}

impl Data {
    pub fn corpus(&self, name: &str, split: &str) -> Result<Vec<Row>> {
        json_lines(&self.folder.join(format!("corpora/{name}/{split}.jsonl.gz")))
    }

    /// A set's rows that have one of the three labels.
    pub fn labelled(&self, name: &str, split: Split) -> Result<Vec<Row>> {
        let restricted = RESTRICTED.contains(&name);
        let mut rows = match (name, split) {
            ("ru-rusentitweet", Split::Dev) => json_lines(&self.holdout)?,
            // It has no test labels, so its dev split is its test; and es-umsab has part of its train split.
            ("es-intertass", Split::Test) => self.corpus(name, "dev")?,
            ("es-intertass", Split::Dev) => {
                let letters = |row: &Row| row.text.chars().filter(|letter| letter.is_alphabetic()).collect::<String>();
                let trained: HashSet<_> = self.corpus("es-umsab", "train")?.iter().map(letters).collect();
                self.corpus(name, "train")?.into_iter().filter(|row| !trained.contains(&letters(row))).collect()
            }
            // Nothing is trained on these, so their train splits are larger dev splits.
            (_, Split::Dev) if restricted => self.corpus(name, "train")?,
            (_, Split::Dev) => self.corpus(name, "dev")?,
            (_, Split::Test) => self.corpus(name, "test")?,
        };
        rows.retain(|row| row.class().is_some());
        rows.truncate(if split == Split::Test && !restricted { 1000 } else { 4000 });
        Ok(rows)
    }
}

pub fn outcomes(model: &Model, rows: &[Row]) -> Vec<Outcome> {
    let mut analyzer = Analyzer::new(model);
    let outcome = |row: &Row| {
        let predicted =
            analyzer.analyze(&row.text).sentiment.map(|sentiment| (sentiment.label as usize, sentiment.confidence));
        Some(Outcome { truth: row.class()?, predicted })
    };
    rows.iter().filter_map(outcome).collect()
}
