//! The options of every command that scores text.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use sentira::{Analyzer, FormatError, Language, Model, lexicon::Categories, transformer};

use crate::{
    lexicons,
    output::check_differs,
    rules::{self, Ruled},
    transformers::{Arithmetic, Escalation, meant_name},
};

#[derive(Clone, clap::Args)]
pub struct Scoring {
    /// Take every text to be in this language (built in: en, es, fr, ru or zh), and refuse none
    #[arg(long, value_name = "ISO")]
    pub lang: Option<Language>,
    /// In place of the built-in model: a model file, a transformer's folder or hf:OWNER/NAME, a lexicon or rules to score with alone, or `emotions`
    #[arg(long, value_name = "MODEL")]
    pub model: Option<PathBuf>,
    /// Correct the model with these terms and scores; give it again for more, and a plain list as positive=FILE
    #[arg(long, value_name = "FILE")]
    pub lexicon: Vec<PathBuf>,
    #[command(flatten)]
    pub ruled: Ruled,
    #[command(flatten)]
    pub escalation: Escalation,
    #[command(flatten)]
    pub arithmetic: Arithmetic,
}

/// How a text is read around its target.
#[derive(Clone, Copy, clap::Args)]
pub struct Window {
    /// With --target, score just this many tokens to each side of it, with a model of whole texts [default: 8, for such a model]
    #[arg(long, value_name = "N", requires = "target")]
    pub window: Option<usize>,
}

/// A file, a transformer, or what is built in under that name. `categories` are for rules.
pub fn open_model(path: Option<&Path>, categories: &Categories, arithmetic: Arithmetic) -> Result<Cow<'static, Model>> {
    let path = match path.map(|path| (path, path.to_str().filter(|_| !path.is_file()))) {
        None => return Ok(Cow::Borrowed(sentira::builtin())),
        Some((_, Some("emotions"))) => return Ok(Cow::Borrowed(sentira::emotions())),
        Some((_, Some("targets"))) => return Ok(Cow::Borrowed(sentira::targets())),
        Some((path, _)) if transformer::is_named(path) => {
            return Ok(Cow::Owned(arithmetic.transformers().classifier(sentira::builtin(), path)?));
        }
        Some((path, _)) => path,
    };
    let of_rules = |rules| sentira::builtin().of_rules(rules, categories).with_context(|| path.display().to_string());
    let of_lexicon = || lexicons::open(path).map(|lexicon| sentira::builtin().of_lexicon(lexicon));
    let is_rules =
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case("rules")) || rules::built_in(path).is_some();
    Ok(Cow::Owned(match arithmetic.transformers().model(path) {
        Err(error) if let Some(name) = meant_name(path) => bail!("{error}; for a transformer, write {name}"),
        Err(_) if is_rules => of_rules(rules::open(path)?)?,
        Err(error) if matches!(error.cause, FormatError::Foreign) => of_lexicon()
            .with_context(|| format!("{} is not a Sentira model", path.display()))
            .or_else(|error| rules::open(path).map_or(Err(error), of_rules))?,
        Err(_) if lexicons::is_no_path(path) => of_lexicon()?,
        opened => opened?,
    }))
}

/// Refuses a model that needs a parse and has no parser, unless the rows come with theirs.
pub fn check_can_parse(model: &Model, has_parses: bool) -> Result<()> {
    let needs_parses = model.needs_parse() && model.parsers().next().is_none();
    anyhow::ensure!(
        has_parses || !needs_parses,
        "the model learnt from another parser's trees, and has no parser of its own; score CoNLL-U with `analyze`, or train it again with --parser"
    );
    Ok(())
}

pub fn check_has_target(model: &Model, has_target: bool) -> Result<()> {
    anyhow::ensure!(
        has_target || !model.needs_target(),
        "the model scores the sentiment towards a target; name that with --target, in `analyze`, `explain` or `evaluate`"
    );
    Ok(())
}

impl Scoring {
    /// The model, with any lexicons laid over it and any rules beside it. `target` is given if the texts have targets.
    pub fn open(&self, target: Option<Window>) -> Result<Cow<'static, Model>> {
        let categories = self.ruled.categories()?;
        let mut model = match target {
            Some(Window { window: None }) if self.model.is_none() => Cow::Borrowed(sentira::targets()),
            _ => open_model(self.model.as_deref(), &categories, self.arithmetic)?,
        };
        check_has_target(&model, target.is_some())?;
        if let Some(lexicon) = lexicons::open_all(&self.lexicon)? {
            let advice = "leave out --model, or give the lexicon to `sentira train` or `sentira lexicon merge`";
            model = Cow::Owned(model.with_overlay(lexicon).map_err(|error| anyhow!("{error}; {advice}"))?);
        }
        if let Some(path) = &self.ruled.rules {
            anyhow::ensure!(
                model.rules().is_none(),
                "the model has rules of its own, which --rules would replace; put them all in one file, and give it to --model or to `train`"
            );
            let ruled = model.with_rules(rules::open(path)?, &categories, sentira::builtin());
            model = Cow::Owned(ruled.with_context(|| path.display().to_string())?);
        }
        let Some(path) = self.escalation.escalate.as_deref() else { return Ok(model) };
        let second = open_model(Some(path), &categories, self.arithmetic)?.into_owned();
        self.escalation.join((model.into_owned(), self.model.as_deref()), (second, Some(path))).map(Cow::Owned)
    }

    /// Refuses an output that is the model or a lexicon.
    pub fn check_output(&self, output: Option<&Path>) -> Result<()> {
        check_differs(output, self.model.as_deref(), "model")?;
        check_differs(output, self.escalation.escalate.as_deref(), "model")?;
        self.ruled.check_output(output)?;
        lexicons::check_output(output, &self.lexicon)
    }

    pub fn analyzer<'m>(&self, model: &'m Model, target: Option<Window>) -> Result<Analyzer<'m>> {
        analyzer(model, self.lang, target)
    }
}

pub fn analyzer(model: &Model, lang: Option<Language>, target: Option<Window>) -> Result<Analyzer<'_>> {
    let analyzer = match target.and_then(|own| own.window) {
        Some(window) => Analyzer::new(model).with_window(window),
        None => Analyzer::new(model),
    };
    match lang {
        Some(language) => analyzer
            .with_language(language)
            .map_err(|error| anyhow!("{error}; give --lang one of those, or leave it out")),
        None => Ok(analyzer),
    }
}
