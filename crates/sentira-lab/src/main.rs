//! The maintainers' tool: builds the built-in model and measures it.

mod bench;
mod data;
mod forge;
mod normalizers;
mod papers;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use sentira_core::model::Model;

use crate::data::{Data, Split};

const BUILT_IN: &str = "crates/sentira-models/models/multilingual.sentira";
const LISTS: &str = "build/normalizers";

/// Builds Sentira's built-in model and measures it. Run it from the repository's root.
#[derive(Parser)]
enum Command {
    /// Chooses the model's words (a step of training/rebuild.sh).
    Vocabulary {
        #[command(flatten)]
        folders: forge::Folders,
    },
    /// Trains the model and calibrates it on dev splits (a step of training/rebuild.sh).
    Train {
        #[command(flatten)]
        folders: forge::Folders,
        #[command(flatten)]
        data: Data,
        /// The model file to write.
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Adds the fingerprints of its training texts to a model (a step of training/rebuild.sh).
    Remember {
        #[command(flatten)]
        folders: forge::Folders,
        /// The model file to change.
        model: PathBuf,
    },
    /// Lists the built-in model's words (a step of training/facets.sh).
    FacetWords {
        #[command(flatten)]
        facets: forge::Facets,
    },
    /// Trains the model of emotions (a step of training/facets.sh).
    Emotions {
        #[command(flatten)]
        facets: forge::Facets,
        #[command(flatten)]
        data: Data,
    },
    /// Trains the model of targets (a step of training/facets.sh).
    Targets {
        #[command(flatten)]
        facets: forge::Facets,
        #[command(flatten)]
        data: Data,
    },
    /// Measures the papers' tables again, and writes them into their page.
    Papers {
        #[command(flatten)]
        data: Data,
        /// The page.
        #[arg(long, default_value = "docs/papers.md")]
        page: PathBuf,
        /// Only this chapter's, or `elhuyar`.
        #[arg(long)]
        chapter: Option<String>,
    },
    /// Prints the tables of docs/accuracy.md for trained models.
    TrainedAccuracy {
        #[command(flatten)]
        data: Data,
    },
    /// Prints the tables of docs/speed.md for training and trained models.
    TrainedSpeed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Prints the tables of docs/accuracy.md for the built-in model.
    Accuracy {
        #[command(flatten)]
        data: Data,
        /// Choose on `dev`; `test` is for the record.
        #[arg(long, default_value = "dev")]
        split: Split,
        /// The model file.
        #[arg(long, default_value = BUILT_IN)]
        model: PathBuf,
    },
    /// Prints the tables of docs/speed.md for the built-in model. Build target/release/sentira first.
    Speed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Prints the figures of docs/speed.md for table formats and reports.
    TableSpeed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Prints the table of docs/syntax.md for the parsers.
    ParserAccuracy {
        #[command(flatten)]
        data: Data,
        /// Choose on `dev`; `test` is for the record.
        #[arg(long, default_value = "dev")]
        split: Split,
    },
    /// Prints the table of docs/speed.md for the parsers. It needs a python3 with spaCy and en_core_web_sm.
    ParserSpeed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Prints the tables of docs/accuracy.md for lexicons.
    LexiconAccuracy {
        #[command(flatten)]
        data: Data,
    },
    /// Prints the tables of docs/speed.md for corpora and lexicons.
    LexiconSpeed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Builds the normalisers (the last step of training/normalizers.sh).
    Normalizers {
        #[command(flatten)]
        data: Data,
    },
    /// Prints the figures of docs/normalizing.md. Run training/normalizers.sh first.
    NormalizerAccuracy {
        #[command(flatten)]
        data: Data,
    },
    /// Prints the figures of docs/speed.md for the normalisers and the recipe `elhuyar`.
    NormalizerSpeed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Prints the tables of docs/accuracy.md for emotions.
    EmotionAccuracy {
        #[command(flatten)]
        data: Data,
        /// Choose on `dev`; `test` is for the record.
        #[arg(long, default_value = "dev")]
        split: Split,
    },
    /// Prints the tables of docs/accuracy.md for targets.
    TargetAccuracy {
        #[command(flatten)]
        data: Data,
        /// Choose on `dev`; `test` is for the record.
        #[arg(long, default_value = "dev")]
        split: Split,
    },
    /// Prints the tables of docs/accuracy.md for aspects.
    AspectAccuracy {
        #[command(flatten)]
        data: Data,
        /// Choose on `dev`; `test` is for the record.
        #[arg(long, default_value = "dev")]
        split: Split,
    },
    /// Prints the table of docs/speed.md for emotions, targets and aspects.
    FacetSpeed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Scores a file's lines with vader-sentimental, for `speed` to time.
    #[command(hide = true)]
    Vader { file: PathBuf },
    /// Prints a transformer's logits for each of a file's lines, for peers/transformer_figures.py to check.
    #[command(hide = true)]
    Logits {
        model: PathBuf,
        file: PathBuf,
        #[arg(long)]
        f32: bool,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Vocabulary { folders } => forge::write_vocabulary(&folders),
        Command::Train { folders, data, output } => forge::train(&folders, &data, &output),
        Command::Remember { folders, model } => forge::remember(&folders, &model),
        Command::FacetWords { facets } => facets.write_words(sentira::builtin()),
        Command::Emotions { facets, data } => facets.train_emotions(sentira::builtin(), &data),
        Command::Targets { facets, data } => facets.train_targets(sentira::builtin(), &data),
        Command::Papers { data, page, chapter } => papers::write(&data, &page, chapter.as_deref()),
        Command::TrainedAccuracy { data } => bench::trained_accuracy(&data),
        Command::TrainedSpeed { data, speed } => bench::trained_speed(&speed, &data),
        Command::Accuracy { data, split, model } => bench::accuracy(&Model::open(model)?, &data, split),
        Command::Speed { data, speed } => speed.run(&data, &Model::open(BUILT_IN)?),
        Command::TableSpeed { data, speed } => bench::table_speed(&speed, &data),
        Command::ParserAccuracy { data, split } => bench::parser_accuracy(&data, split),
        Command::ParserSpeed { data, speed } => bench::parser_speed(&speed, &data),
        Command::LexiconAccuracy { data } => bench::lexicon_accuracy(&data),
        Command::LexiconSpeed { data, speed } => bench::lexicon_speed(&speed, &data),
        Command::Normalizers { data } => normalizers::build(&data, LISTS.as_ref()),
        Command::NormalizerAccuracy { data } => bench::normalizer_accuracy(&data, LISTS.as_ref()),
        Command::NormalizerSpeed { data, speed } => bench::normalizer_speed(&speed, &data),
        Command::EmotionAccuracy { data, split } => bench::emotion_accuracy(&data, split),
        Command::TargetAccuracy { data, split } => bench::target_accuracy(&data, split),
        Command::AspectAccuracy { data, split } => bench::aspect_accuracy(&data, split),
        Command::FacetSpeed { data, speed } => bench::facet_speed(&speed, &data),
        Command::Vader { file } => bench::vader(&file),
        Command::Logits { model, file, f32 } => bench::logits(&model, &file, f32),
    }
}
