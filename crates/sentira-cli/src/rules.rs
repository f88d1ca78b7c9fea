//! Opens the rules, categories and topics that options name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use sentira::{
    Recipe, Rules,
    lexicon::{Categories, read_categories, read_topics},
};
use sentira_io::read_text;

use crate::output::check_differs;

#[derive(Clone, Default, clap::Args)]
pub struct Ruled {
    /// Run these rules beside the model; docs/rules.md has their language
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Words in categories, such as the General Inquirer or ANEW, for rules and recipes; give it again for more
    #[arg(long, value_name = "FILE")]
    categories: Vec<PathBuf>,
}

impl Ruled {
    pub fn categories(&self) -> Result<Categories> {
        let mut all = Categories::default();
        for path in &self.categories {
            all.merge(read_categories(&read_text(path)?).with_context(|| format!("cannot use {}", path.display()))?);
        }
        Ok(all)
    }

    /// The recipe with these categories, and with these rules in place of its own.
    pub fn apply(&self, recipe: Recipe) -> Result<Recipe> {
        let rules = self.rules.as_deref().map(open).transpose()?.or(recipe.rules.clone());
        let counts = recipe.classifiers.iter().any(|own| own.categories || own.buckets);
        anyhow::ensure!(
            self.categories.is_empty() || counts || rules.is_some(),
            "the recipe counts no categories; give a classifier `categories = true` or `buckets = true`, or leave out --categories"
        );
        Ok(Recipe { rules, categories: Arc::new(self.categories()?), ..recipe })
    }

    /// Refuses an output that is one of the files.
    pub fn check_output(&self, output: Option<&Path>) -> Result<()> {
        self.rules.iter().chain(&self.categories).try_for_each(|own| check_differs(output, Some(own), "input"))
    }
}

/// Those of the built-in recipe with this name, if no file has it.
pub fn built_in(name: &Path) -> Option<Rules> {
    sentira::recipe(name.to_str().filter(|_| !name.exists())?)?.rules
}

pub fn open(path: &Path) -> Result<Rules> {
    built_in(path).map_or_else(|| read_text(path)?.parse().with_context(|| path.display().to_string()), Ok)
}

/// With a colon, commas part a topic's words, and semicolons the topics.
fn lines_of(list: &str) -> String {
    list.replace(if list.contains([':', '：']) { [';', '；'] } else { [',', '，'] }, "\n")
}

/// A file of topics, or a list such as `price,staff`.
pub fn topics(name: &str) -> Result<Categories> {
    let is_path =
        Path::new(name).is_file() || name.contains(['/', '\\']) || sentira_io::Format::is_table(Path::new(name));
    let text = if is_path { read_text(Path::new(name))? } else { lines_of(name) };
    read_topics(&text).with_context(|| format!("cannot use {name} as topics"))
}
