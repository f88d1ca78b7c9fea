//! Runs BERT, DistilBERT, RoBERTa and XLM-R on the CPU, as Sentira's classifiers or as features for its trainer.

mod card;
mod config;
mod error;
mod files;
mod hub;
mod net;
mod tensors;
mod tokens;
mod transformer;
mod weights;

use std::{path::Path, sync::Arc};

use sentira_core::{
    features::Encoder,
    model::{Card, Model},
    storage::OpenError,
};

pub use error::Error;
use files::{Files, hub_name};
pub use hub::Hub;
pub use net::Precision;
use transformer::{Transformer, read_config};

/// Whether a name is a transformer's: a folder, or `hf:OWNER/NAME` with perhaps `@REVISION`.
pub fn is_named(name: impl AsRef<Path>) -> bool {
    hub_name(name.as_ref()).is_some() || name.as_ref().is_dir()
}

/// Opens transformers. Only an `hf:` name that is given to it is ever downloaded.
#[derive(Clone)]
pub struct Transformers {
    /// Where `hf:` names are looked for.
    pub hub: Hub,
    /// That of classifiers. An encoder is always in bytes.
    pub precision: Precision,
}

impl Default for Transformers {
    fn default() -> Self {
        Self { hub: Hub::from_env(), precision: Precision::default() }
    }
}

impl Transformers {
    /// A sequence classifier, as a model that tells languages apart as `base` does.
    pub fn classifier(&self, base: &Model, name: impl AsRef<Path>) -> Result<Model, Error> {
        self.with_files(name.as_ref(), |files| {
            let config = read_config(files)?;
            config.0.check_classifies()?;
            let readme = files.text("README.md")?.unwrap_or_default();
            let transformer = Transformer::new(files, &config, self.precision, true)?;
            let labels = config.0.labels(transformer.width())?;
            let folder = || Path::new(transformer.name()).file_name().unwrap_or_default().display().to_string();
            let card = Card {
                name: hub_name(name.as_ref()).map_or_else(folder, |own| format!("hf:{own}")),
                description: format!("A transformer of {} layers.", config.0.shape.num_hidden_layers),
                limits: "Its makers' card says what it learnt from, and on what terms. Its confidence is its own probability, uncalibrated.".to_owned(),
                sources: Vec::new(),
                training: None,
            };
            let made = base.of_classifier(card, Arc::new(transformer), &labels, config.0.is_multi_label());
            Ok(made.map_err(|error| error.to_string())?.only_for(&card::languages(&readme)))
        })
    }

    /// Any model of those families, for a recipe to take its mean state as features.
    pub fn encoder(&self, name: impl AsRef<Path>) -> Result<Arc<dyn Encoder>, Error> {
        let open = |files: &Files| Transformer::new(files, &read_config(files)?, Precision::Int8, false);
        Ok(Arc::new(self.with_files(name.as_ref(), open)?))
    }

    /// Opens a model file, with any encoder that it was trained on. That must be in the cache, in
    /// the folder where it was, or in one of that name beside the file.
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Model, OpenError> {
        Model::open_with(&path, |name| {
            let offline = Some(format!("a model file downloads nothing; fetch it with `sentira info {name}`"));
            let cached = Self { hub: Hub { offline, ..self.hub.clone() }, ..self.clone() };
            let beside = path.as_ref().with_file_name(name.rsplit(['/', '\\']).next().unwrap_or_default());
            match [Path::new(name), &beside].into_iter().find(|own| is_named(own)) {
                Some(own) => cached.encoder(own).map_err(|error| error.to_string()),
                None => Err(format!("its encoder {name} is gone; put that folder there, or at {}", beside.display())),
            }
        })
    }

    fn with_files<T>(&self, name: &Path, open: impl FnOnce(&Files) -> error::Result<T>) -> Result<T, Error> {
        let opened = Files::new(name, &self.hub).and_then(|files| open(&files));
        opened.map_err(|problem| Error { name: name.display().to_string(), problem })
    }
}
