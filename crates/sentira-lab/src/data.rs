//! Reads the data folder, and names the sets that the model is measured on.

use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use sentira::{
    counts::{Counting, Counts, Gathered, Gatherer},
    lexicon::{Dictionary, Lexicon},
};
use sentira_core::{
    dataset::{Column, Dataset},
    evaluate::{Outcome, predict},
    labels::{LabelOptions, Labels},
    model::Model,
    recipe::Recipe,
    text::Focus,
};
use serde::{Deserialize, de::DeserializeOwned};

const POLARITIES: [&str; 3] = ["negative", "neutral", "positive"];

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
#[derive(Clone, Deserialize)]
pub struct Row {
    pub text: String,
    #[serde(default, deserialize_with = "text_or_null")]
    pub label: String,
    #[serde(default)]
    pub language: String,
    pub rating: Option<f64>,
    #[serde(default, deserialize_with = "text_or_null")]
    pub entity: String,
    #[serde(default)]
    pub domain: String,
    pub pros: Option<String>,
    pub cons: Option<String>,
    /// In a corpus of aspects this is a text, and is passed over.
    #[serde(default, deserialize_with = "numbers_or_none")]
    pub target: Option<[f32; 3]>,
    #[serde(default)]
    pub strength: Option<f32>,
    #[serde(default)]
    pub weight: f32,
    #[serde(default)]
    pub labels: Vec<String>,
    #[serde(default)]
    pub ekman: Vec<String>,
    /// In a corpus of aspects, the target's characters.
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub emotions: Option<Vec<Option<f32>>>,
    /// Targets, each with its characters and the probabilities of the three labels.
    #[serde(default)]
    pub spans: Vec<(usize, usize, Vec<f32>)>,
}

fn text_or_null<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn numbers_or_none<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<[f32; 3]>, D::Error> {
    serde_json::Value::deserialize(deserializer).map(|value| serde_json::from_value(value).ok())
}

impl Row {
    /// Its label, or the one that its target is sure of.
    pub fn label(&self) -> &str {
        let sure = self.target.and_then(|target| target.iter().position(|&probability| probability == 1.0));
        sure.map_or(&self.label, |class| POLARITIES[class])
    }

    pub fn is_polar(&self) -> bool {
        matches!(self.label(), "negative" | "positive")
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

    pub fn lexicon(&self, name: &str) -> Result<Lexicon> {
        let text = sentira_io::read_text(&self.folder.join(format!("lexicons/{name}/lexicon.tsv.gz")))?;
        Ok(sentira::lexicon::read(sentira::builtin(), &text, None)?.lexicon)
    }

    /// Several as one.
    pub fn dictionary(&self, names: &[&str]) -> Result<Dictionary> {
        let mut dictionary = Dictionary::default();
        for name in names {
            let path = self.folder.join(format!("dictionaries/{name}/dictionary.tsv.gz"));
            dictionary.add(&sentira_io::read_text(&path)?, [None, None])?;
        }
        Ok(dictionary)
    }

    /// Of a set's train split.
    pub fn counts(&self, name: &str, counting: Counting) -> Result<Counts> {
        let (mut gatherer, mut gathered) = (Gatherer::new(sentira::builtin(), &counting), Gathered::default());
        self.corpus(name, "train")?.iter().for_each(|row| gatherer.add(&row.text, row.label(), &mut gathered));
        let mut counts = Counts::new(counting);
        counts.add(&gathered)?;
        Ok(counts)
    }

    /// Every split of a set, together.
    pub fn pooled(&self, name: &str) -> Result<Vec<Row>> {
        let exists = |split: &&str| self.folder.join(format!("corpora/{name}/{split}.jsonl.gz")).exists();
        let splits = ["train"].into_iter().chain(["dev", "test"].into_iter().filter(exists));
        Ok(splits.map(|split| self.corpus(name, split)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// A restricted set's train rows with the three labels, less those that es-umsab has too.
    pub fn unseen_train(&self, name: &str) -> Result<Vec<Row>> {
        let letters = |row: &Row| row.text.chars().filter(|letter| letter.is_alphabetic()).collect::<String>();
        let trained: HashSet<_> = self.corpus("es-umsab", "train")?.iter().map(letters).collect();
        let is_kept = |row: &Row| {
            POLARITIES.contains(&row.label()) && !(name == "es-intertass" && trained.contains(&letters(row)))
        };
        Ok(self.corpus(name, "train")?.into_iter().filter(is_kept).collect())
    }

    /// A set's rows that have one of the three labels.
    pub fn labelled(&self, name: &str, split: Split) -> Result<Vec<Row>> {
        let restricted = RESTRICTED.contains(&name);
        let mut rows = match (name, split) {
            ("ru-rusentitweet", Split::Dev) => json_lines(&self.holdout)?,
            // It has no test labels, so its dev split is its test.
            ("es-intertass", Split::Test) => self.corpus(name, "dev")?,
            // Nothing is trained on these, so their train splits are larger dev splits.
            (_, Split::Dev) if restricted => self.unseen_train(name)?,
            (_, Split::Dev) => self.corpus(name, "dev")?,
            (_, Split::Test) => self.corpus(name, "test")?,
        };
        rows.retain(|row| POLARITIES.contains(&row.label()));
        rows.truncate(if split == Split::Test && !restricted { 1000 } else { 4000 });
        Ok(rows)
    }
}

/// Rows as a data set, with the labels that they show or else the ones given.
pub fn dataset(rows: &[Row], labels: Option<&Labels>) -> Result<Dataset> {
    let (fields, cells) =
        (vec![Column::new("text", rows.iter().map(|row| &row.text))], Vec::from_iter(rows.iter().map(Row::label)));
    let labels = labels.map_or_else(|| Labels::infer(&cells, LabelOptions::default()), |labels| Ok(labels.clone()))?;
    Ok(Dataset::with_labels(fields, &cells, labels)?)
}

/// The same, with each row's entity.
pub fn dataset_with_entities(rows: &[Row]) -> Result<Dataset> {
    Ok(dataset(rows, None)?.with_entities(&Vec::from_iter(rows.iter().map(|row| &row.entity))))
}

/// The same for rows of one of the three labels, with each one's target.
pub fn dataset_with_targets(rows: &[Row], labels: Option<&Labels>) -> Result<Dataset> {
    let rows = Vec::from_iter(rows.iter().filter(|row| POLARITIES.contains(&row.label())).cloned());
    let context = |row: &Row| Focus::Chars(row.start.unwrap_or(0)..row.end.unwrap_or(0)).into();
    Ok(dataset(&rows, labels)?.with_contexts(&Vec::from_iter(rows.iter().map(context))))
}

/// Rows with their lists of labels. Given `labels`, any others are left out of the lists.
pub fn dataset_of_lists(rows: &[Row], labels: Option<&Labels>) -> Result<Dataset> {
    let is_known = |name: &&String| labels.is_none_or(|own| own.names().contains(name));
    let list = |row: &Row| serde_json::json!(Vec::from_iter(row.labels.iter().filter(is_known))).to_string();
    dataset(&Vec::from_iter(rows.iter().map(|row| Row { label: list(row), ..row.clone() })), labels)
}

pub fn outcomes(model: &Model, rows: &[Row]) -> Result<Vec<Outcome>> {
    let dataset = dataset(rows, Some(model.labels()))?;
    Ok(predict(model, &dataset, &dataset.rows()))
}

pub fn recipe(name: &str) -> Result<Recipe> {
    sentira::recipe(name).with_context(|| format!("there is no recipe {name}"))
}
