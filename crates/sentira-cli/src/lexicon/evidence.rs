//! The options of the commands that ask a model about each term.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use sentira::Model;

use crate::scoring::open_model;

#[derive(clap::Args)]
pub struct Evidence {
    /// Check each term by itself with `builtin` (the built-in model), a model file, or a lexicon that was built from a corpus
    #[arg(long, value_name = "builtin|FILE")]
    pub evidence: Option<PathBuf>,
}

impl Evidence {
    pub fn open(&self) -> Result<Option<Cow<'static, Model>>> {
        let Some(name) = self.evidence.as_deref() else { return Ok(None) };
        let model = open_model(
            Some(name).filter(|&name| name != Path::new("builtin")),
            &Default::default(),
            Default::default(),
        )?;
        ensure!(
            model.labels().places().is_some(),
            "{} gives no scores, so it is no evidence; name a model of polarity",
            name.display()
        );
        Ok(Some(model))
    }
}
