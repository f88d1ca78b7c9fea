//! A parser: its parts, its file and its training.

use std::{fmt, io::Read, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    inventory::Inventory,
    lemma::Lemmatiser,
    net::Network,
    segment::Segmenter,
    sentence::Sentence,
    train::{self, Course},
};
use crate::{
    storage::{FormatError, OpenError, Sections, open},
    text::TextTables,
};

/// Training reads about this many words in all, in no fewer and no more passes than these.
const WORDS_READ: usize = 8_000_000;
const EPOCHS: [usize; 2] = [10, 100];

/// What a parser is and where it came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ParserCard {
    /// A short name.
    pub name: String,
    /// Who made its treebanks, and on what terms.
    pub credit: String,
    /// How many words it learnt from.
    pub words: usize,
}

/// How to train a parser.
#[derive(Clone, Debug, Default)]
pub struct ParserOptions {
    /// Its name and credit.
    pub card: ParserCard,
    /// How often the treebank is read. By default, more often for a smaller one.
    pub epochs: Option<usize>,
    /// The same treebank and seed give the same parser.
    pub seed: u64,
    /// Sentences that follow other conventions. It learns from them too, but does not take up their habits.
    pub others: Vec<Sentence>,
    /// Words from outside the treebank, for a language that has no spaces between them.
    pub word_list: Vec<String>,
}

/// A treebank that a parser cannot be learnt from.
#[derive(Debug, thiserror::Error)]
#[error("no word in it has {0}; give it a treebank in CoNLL-U whose words have tags, heads and relations")]
pub struct TreebankError(&'static str);

/// Finds sentences, words, tags, lemmas and trees. It is immutable: share one between threads, and
/// give each thread a [`Parsing`](super::Parsing).
#[derive(Clone)]
pub struct Parser {
    pub(super) card: ParserCard,
    pub(super) text: TextTables,
    pub(super) segmenter: Segmenter,
    pub(super) inventory: Inventory,
    pub(super) network: Network,
    pub(super) lemmatiser: Lemmatiser,
}

impl ParserOptions {
    /// How often a treebank will be read.
    pub fn epochs_for(&self, treebank: &[Sentence]) -> usize {
        let words: usize = treebank.iter().chain(&self.others).map(|sentence| sentence.words.len()).sum();
        self.epochs.unwrap_or((WORDS_READ / words.max(1)).clamp(EPOCHS[0], EPOCHS[1]))
    }
}

impl Parser {
    /// Learns from a treebank, on up to two of rayon's threads. `after_epoch` gets each one's number and mean loss.
    pub fn train(
        tables: &TextTables,
        treebank: &[Sentence],
        options: &ParserOptions,
        after_epoch: impl FnMut(usize, f32),
    ) -> Result<Self, TreebankError> {
        let words = || treebank.iter().flat_map(|sentence| &sentence.words);
        let needs = [
            ("a head", words().any(|word| word.head.is_some())),
            ("a part of speech", words().any(|word| word.tag.is_some())),
        ];
        needs.into_iter().try_for_each(|(need, is_met)| if is_met { Ok(()) } else { Err(TreebankError(need)) })?;
        let (epochs, own) = (options.epochs_for(treebank), treebank.len());
        let treebank = &[treebank, &options.others].concat();
        let inventory = Inventory::of(treebank);
        let (segmenter, lemmatiser) =
            rayon::join(|| Segmenter::learn(tables, treebank, &options.word_list), || Lemmatiser::learn(treebank));
        let network =
            train::train(Course::new(tables, &inventory, treebank, own), &inventory, epochs, options.seed, after_epoch);
        let card =
            ParserCard { words: treebank.iter().map(|sentence| sentence.words.len()).sum(), ..options.card.clone() };
        Ok(Self { card, text: tables.clone(), segmenter, inventory, network, lemmatiser })
    }

    /// What it is and where it came from.
    pub fn card(&self) -> &ParserCard {
        &self.card
    }

    /// Opens and checks a parser's file.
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
        if !sections.has("parser") {
            return Err(FormatError::NoParser);
        }
        let inventory = Some(sections.json("inventory")?).filter(Inventory::is_sound);
        Ok(Self {
            card: sections.json("parser")?,
            text: TextTables::load(sections)?,
            segmenter: Segmenter::load(sections)?,
            inventory: inventory.ok_or(FormatError::Damaged("inventory"))?,
            network: Network::load(sections)?,
            lemmatiser: Lemmatiser::load(sections)?,
        })
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Sections::default();
        sections.set_json("parser", &self.card);
        sections.set_json("inventory", &self.inventory);
        self.text.store(&mut sections);
        self.segmenter.store(&mut sections);
        self.network.store(&mut sections);
        self.lemmatiser.store(&mut sections);
        sections.to_bytes()
    }
}

impl fmt::Debug for Parser {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Parser").field("name", &self.card.name).finish_non_exhaustive()
    }
}
