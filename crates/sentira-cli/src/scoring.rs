//! The options of every command that scores text.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use sentira::{Analyzer, Language, Model, Recipe};

#[derive(clap::Args)]
pub struct Scoring {
    /// Take every text to be in this language (built in: en, es, fr, ru or zh), and refuse none
    #[arg(long, value_name = "ISO")]
    pub lang: Option<Language>,
    /// A model file, in place of the built-in model
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
}

pub fn open_model(path: Option<&Path>) -> Result<Cow<'static, Model>> {
    Ok(path.map(Model::open).transpose()?.map_or_else(|| Cow::Borrowed(sentira::builtin()), Cow::Owned))
}

/// Refuses a model that needs a parse and has no parser, unless the rows come with theirs.
pub fn check_can_parse(model: &Model, has_parses: bool) -> Result<()> {
    let needs_parses = model.recipe().is_some_and(Recipe::needs_parse) && model.parsers().next().is_none();
    anyhow::ensure!(
        has_parses || !needs_parses,
        "the model learnt from another parser's trees, and has no parser of its own; score CoNLL-U with `analyze`, or train it again with --parser"
    );
    Ok(())
}

impl Scoring {
    pub fn analyzer<'m>(&self, model: &'m Model) -> Result<Analyzer<'m>> {
        let analyzer = Analyzer::new(model);
        match self.lang {
            Some(language) => analyzer
                .with_language(language)
                .map_err(|error| anyhow!("{error}; give --lang one of those, or leave it out")),
            None => Ok(analyzer),
        }
    }
}
