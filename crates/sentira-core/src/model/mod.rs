//! A model, and scoring with it.

mod analyzer;
mod card;
mod prediction;
mod recipe;

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub use analyzer::{Analyzer, Reading, UnsupportedLanguage};
pub use card::{Card, Source, Terms};
pub use prediction::{Evidence, Label, Language, Prediction, Sentence, Sentiment, Span, Status};
pub use recipe::{Recipe, Scoring};

use crate::{
    features::{LanguageScorer, Vocabulary},
    network::Network,
    storage::{FormatError, Sections},
    text::TextTables,
};

/// A model file that could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the model {}: {cause}", path.display())]
pub struct OpenError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: FormatError,
}

/// Everything needed to score text. It is immutable: share one between threads, and give each
/// thread an [`Analyzer`].
#[derive(Clone)]
pub struct Model {
    card: Card,
    recipe: Recipe,
    text: TextTables,
    vocabulary: Vocabulary,
    languages: LanguageScorer,
    network: Network,
}

impl Model {
    /// Puts together parts that were made for one vocabulary.
    pub fn new(
        card: Card,
        recipe: Recipe,
        text: TextTables,
        vocabulary: Vocabulary,
        languages: LanguageScorer,
        network: Network,
    ) -> Self {
        Self { card, recipe, text, vocabulary, languages, network }
    }

    /// Opens and checks a model file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let opened = File::open(&path).map_err(FormatError::from).and_then(Self::read);
        opened.map_err(|cause| OpenError { path: path.as_ref().to_owned(), cause })
    }

    /// Reads and checks a model file's bytes.
    pub fn read(reader: impl Read) -> Result<Self, FormatError> {
        Self::load(&Sections::read(reader)?)
    }

    /// Uses a model file that is embedded in the program, aligned to 64 bytes, where it lies.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, FormatError> {
        Self::load(&Sections::from_static(bytes)?)
    }

    fn load(sections: &Sections) -> Result<Self, FormatError> {
        let network = Network::load(sections)?;
        let recipe = toml::from_slice(&sections.array("recipe")?).ok().filter(Recipe::is_sound);
        Ok(Self {
            card: serde_json::from_slice(&sections.array("card")?).map_err(|_| FormatError::Damaged("card"))?,
            recipe: recipe.ok_or(FormatError::Damaged("recipe"))?,
            text: TextTables::load(sections)?,
            vocabulary: Vocabulary::load(sections, network.id_count())?,
            languages: LanguageScorer::load(sections, network.id_count())?,
            network,
        })
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Sections::default();
        sections.set_array("card", &serde_json::to_vec(&self.card).expect("a card is plain data").into());
        sections.set_array("recipe", &self.recipe.to_string().into_bytes().into());
        self.text.store(&mut sections);
        self.vocabulary.store(&mut sections);
        self.languages.store(&mut sections);
        self.network.store(&mut sections);
        sections.to_bytes()
    }

    /// What it is and where it came from.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// Its settings.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The tables with which it tokenises.
    pub fn text_tables(&self) -> &TextTables {
        &self.text
    }

    /// How many words and symbols it knows.
    pub fn word_count(&self) -> usize {
        self.vocabulary.id_count() - Vocabulary::RESERVED
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Model").field("name", &self.card.name).finish_non_exhaustive()
    }
}
