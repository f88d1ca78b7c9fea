//! A normaliser: its parts and its file.

use std::{fmt, io::Read, path::Path};

use serde::{Deserialize, Serialize};

use super::{Rules, cues::WEIGHTS, dictionary::Dictionary};
use crate::{
    storage::{Array, FormatError, OpenError, Sections, open},
    text::TextTables,
};

/// What a normaliser is and where it came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NormalizerCard {
    /// A short name.
    pub name: String,
    /// Who made its texts and lists, and on what terms.
    pub credit: String,
    /// How many words of clean text it learnt from.
    pub words: usize,
    /// How many token pairs it learnt from.
    pub pairs: usize,
}

/// Rewrites one language's informal spellings. It is immutable: share one between threads, and give
/// each thread a [`Normalizing`](super::Normalizing).
#[derive(Clone)]
pub struct Normalizer {
    pub(super) card: NormalizerCard,
    pub(super) text: TextTables,
    /// Their forms are in the dictionary instead.
    pub(super) rules: Rules,
    /// The letters that slips are tried with.
    pub(super) alphabet: String,
    pub(super) dictionary: Dictionary,
    pub(super) weights: Array<f32>,
}

impl Normalizer {
    /// What it is and where it came from.
    pub fn card(&self) -> &NormalizerCard {
        &self.card
    }

    /// Opens and checks a normaliser's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        open(path.as_ref(), Self::read)
    }

    /// Reads and checks its bytes.
    pub fn read(reader: impl Read) -> Result<Self, FormatError> {
        Self::load(&Sections::read(reader)?)
    }

    /// Uses a file that is embedded in the program, aligned to 64 bytes, where it lies.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, FormatError> {
        Self::load(&Sections::from_static(bytes)?)
    }

    pub(crate) fn load(sections: &Sections) -> Result<Self, FormatError> {
        if !sections.has("normalizer") {
            return Err(FormatError::NoNormalizer);
        }
        let weights = Some(sections.array("normalizer.weights")?).filter(|own: &Array<f32>| own.len() == WEIGHTS);
        Ok(Self {
            card: sections.json("normalizer")?,
            text: TextTables::load(sections)?,
            rules: sections.json("normalizer.rules")?,
            alphabet: sections.json("normalizer.alphabet")?,
            dictionary: Dictionary::load(sections)?,
            weights: weights.ok_or(FormatError::Damaged("normalizer.weights"))?,
        })
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Sections::default();
        sections.set_json("normalizer", &self.card);
        sections.set_json("normalizer.rules", &self.rules);
        sections.set_json("normalizer.alphabet", &self.alphabet);
        sections.set_array("normalizer.weights", &self.weights);
        self.text.store(&mut sections);
        self.dictionary.store(&mut sections);
        sections.to_bytes()
    }
}

impl fmt::Debug for Normalizer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Normalizer").field("name", &self.card.name).finish_non_exhaustive()
    }
}
