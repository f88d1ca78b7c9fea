//! The options of every command that scores text.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use sentira::{Analyzer, FormatError, Language, Model, Recipe};

use crate::{lexicons, output::check_differs};

#[derive(clap::Args)]
pub struct Scoring {
    /// Take every text to be in this language (built in: en, es, fr, ru or zh), and refuse none
    #[arg(long, value_name = "ISO")]
    pub lang: Option<Language>,
    /// A model file, or a lexicon to score with alone, in place of the built-in model
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// Correct the model with these terms and scores; give it again for more, and a plain list as positive=FILE
    #[arg(long, value_name = "FILE")]
    pub lexicon: Vec<PathBuf>,
}

pub fn open_model(path: Option<&Path>) -> Result<Cow<'static, Model>> {
    let Some(path) = path else { return Ok(Cow::Borrowed(sentira::builtin())) };
    let of_lexicon = || lexicons::open(path).map(|lexicon| sentira::builtin().of_lexicon(lexicon));
    Ok(Cow::Owned(match Model::open(path) {
        Err(error) if matches!(error.cause, FormatError::Foreign) => {
            of_lexicon().with_context(|| format!("{} is not a Sentira model", path.display()))?
        }
        Err(_) if lexicons::is_no_path(path) => of_lexicon()?,
        opened => opened?,
    }))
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
    /// The model, with any lexicons laid over it.
    pub fn open(&self) -> Result<Cow<'static, Model>> {
        let model = open_model(self.model.as_deref())?;
        let Some(lexicon) = lexicons::open_all(&self.lexicon)? else { return Ok(model) };
        let advice = "leave out --model, or give the lexicon to `sentira train` or `sentira lexicon merge`";
        Ok(Cow::Owned(model.with_overlay(lexicon).map_err(|error| anyhow!("{error}; {advice}"))?))
    }

    /// Refuses an output that is the model or a lexicon.
    pub fn check_output(&self, output: Option<&Path>) -> Result<()> {
        check_differs(output, self.model.as_deref(), "model")?;
        lexicons::check_output(output, &self.lexicon)
    }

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
