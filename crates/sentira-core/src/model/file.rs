//! A model in the sections of its file.

use std::{io::Read, path::Path, sync::Arc};

use super::{Judge, LENDS_NOTHING, Model, NetworkSettings, Overlay, Ruling, Trained};
use crate::{
    features::{Encoder, LanguageScorer, Parsers, Vocabulary},
    labels::Labels,
    lexicon::Matcher,
    network::Network,
    storage::{FormatError, KeyFilter, OpenError, Sections, open},
    text::TextTables,
};

pub(super) fn no_encoder(name: &str) -> Result<Arc<dyn Encoder>, String> {
    Err(format!("it needs the encoder {name}; open it with `Transformers::model`, from the feature `transformers`"))
}

impl Model {
    /// Opens and checks a model file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        open(path.as_ref(), Self::read)
    }

    /// The same for one that may need an encoder, which `encoder` is asked for by name.
    pub fn open_with(
        path: impl AsRef<Path>,
        encoder: impl FnOnce(&str) -> Result<Arc<dyn Encoder>, String>,
    ) -> Result<Self, OpenError> {
        open(path.as_ref(), |file| Self::load(&Sections::read(file)?, encoder))
    }

    /// Reads and checks a model file's bytes.
    pub fn read(reader: impl Read) -> Result<Self, FormatError> {
        Self::load(&Sections::read(reader)?, no_encoder)
    }

    /// Uses a model file that is embedded in the program, aligned to 64 bytes, where it lies.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, FormatError> {
        Self::load(&Sections::from_static(bytes)?, no_encoder)
    }

    pub(super) fn load(
        sections: &Sections,
        encoder: impl FnOnce(&str) -> Result<Arc<dyn Encoder>, String>,
    ) -> Result<Self, FormatError> {
        if sections.has("parser") {
            return Err(FormatError::Parser);
        }
        if sections.has("normalizer") {
            return Err(FormatError::Normalizer);
        }
        let (text, languages) = (TextTables::load(sections)?, LanguageScorer::load(sections)?);
        let mut labels = if sections.has("labels") { sections.json("labels")? } else { Labels::polarities() };
        let mut trained = sections.has("labels").then(|| Trained::load(sections, &text, &labels)).transpose()?;
        trained.as_mut().map(|own| own.find_encoder(encoder)).transpose()?;
        let judge = Judge::load(sections, &text)?;
        let ruling = Ruling::load(sections, &text, &mut labels)?;
        let has_network = match &trained {
            Some(trained) => trained.linears().any(|own| !own.layout.summary.is_empty()),
            None => judge.is_none() && !ruling.as_ref().is_some_and(|own| own.is_alone),
        };
        let network = has_network.then(|| Network::load(sections)).transpose()?;
        if network.as_ref().is_some_and(|network| network.id_count() != languages.id_count()) {
            return Err(FormatError::Damaged("network"));
        }
        let settings = toml::from_slice(&sections.array("recipe")?).ok().filter(NetworkSettings::is_sound);
        Ok(Self {
            card: sections.json("card")?,
            settings: settings.ok_or(FormatError::Damaged("recipe"))?,
            vocabulary: Vocabulary::load(sections, languages.id_count())?,
            network_texts: KeyFilter::load(sections, "network.texts")?,
            overlay: Matcher::load(sections, "overlay", &text)?.map(Overlay::new),
            labels,
            text,
            languages,
            network,
            trained,
            judge,
            ruling,
            escalation: None,
            parsers: Parsers::load(sections)?,
            lender: LENDS_NOTHING,
        })
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.sections().to_bytes()
    }

    pub(super) fn sections(&self) -> Sections {
        let mut sections = Sections::default();
        sections.set_json("card", &self.card);
        sections.set_array("recipe", &self.settings.to_string().into_bytes().into());
        self.text.store(&mut sections);
        self.vocabulary.store(&mut sections);
        self.languages.store(&mut sections);
        self.network.iter().for_each(|network| network.store(&mut sections));
        self.network_texts.iter().for_each(|texts| texts.store(&mut sections, "network.texts"));
        self.judge.iter().for_each(|judge| judge.store(&mut sections));
        self.overlay.iter().for_each(|overlay| overlay.matcher.store(&mut sections, "overlay"));
        self.ruling.iter().for_each(|ruling| ruling.store(&mut sections));
        self.parsers.store(&mut sections);
        if let Some(trained) = &self.trained {
            sections.set_json("labels", &self.labels);
            trained.store(&mut sections);
        }
        sections
    }
}
