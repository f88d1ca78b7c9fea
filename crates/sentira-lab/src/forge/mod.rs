//! Builds the built-in model from what the Python steps leave in the build folder.

mod calibrate;
mod examples;
mod facets;
mod remember;
mod tables;
mod words;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use sentira_core::{
    features::Vocabulary,
    learn::{Start, train_language_scorer, train_network},
    model::{Card, Model, NetworkSettings},
};
use serde::{Deserialize, de::DeserializeOwned};

use crate::data::Data;
pub use facets::Facets;
pub use remember::remember;

#[derive(clap::Args)]
pub struct Folders {
    /// Where the steps exchange their files.
    #[arg(long, default_value = "build")]
    build: PathBuf,
    /// Where model.toml, text.toml and alike.txt are.
    #[arg(long, default_value = "training")]
    settings: PathBuf,
}

/// The contents of model.toml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    card: Card,
    vocabulary: BTreeMap<String, usize>,
    weights: examples::Weights,
    recipe: NetworkSettings,
}

fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&read_text(path)?).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write_vocabulary(folders: &Folders) -> Result<()> {
    let settings: Settings = read_toml(&folders.settings.join("model.toml"))?;
    let tables = tables::build(&read_toml(&folders.settings.join("text.toml"))?)?;
    let words = words::choose(&tables, &folders.build, &settings.vocabulary)?;
    eprintln!("{} words", words.len());
    Ok(fs::write(folders.build.join("words.txt"), words.join("\n"))?)
}

pub fn train(folders: &Folders, data: &Data, output: &Path) -> Result<()> {
    let Settings { mut card, weights, recipe, .. } = read_toml(&folders.settings.join("model.toml"))?;
    card.sources = serde_json::from_str(&read_text(&folders.build.join("sources.json"))?)?;
    let tables = tables::build(&read_toml(&folders.settings.join("text.toml"))?)?;
    let words = words::Words::read(&folders.build)?;
    let vocabulary = Vocabulary::new(&tables, &words.entries());
    let mut maker = examples::ExampleMaker::new(&tables, &vocabulary);

    let languages = maker.language_examples(&folders.build, &recipe.languages)?;
    let languages = train_language_scorer(&languages, vocabulary.id_count(), recipe.network.seed);

    let examples = maker.sentiment_examples(&folders.build, &words, &weights)?;
    eprintln!("{} examples", examples.len());
    let priors = words.into_priors(&read_text(&folders.settings.join("alike.txt"))?);
    let (network, _) =
        train_network(&examples, Start { priors: &priors, tuned: None, leanings: &[] }, &recipe.network, |loss| {
            eprintln!("loss {loss:.4}")
        });

    let model = |recipe| {
        Model::new(card.clone(), recipe, tables.clone(), vocabulary.clone(), languages.clone(), network.clone())
    };
    let recipe = calibrate::fit(&recipe, data, model)?;
    eprintln!("temperatures {:?}", recipe.temperatures);
    fs::write(output, model(recipe).to_bytes()).with_context(|| format!("cannot write {}", output.display()))
}
