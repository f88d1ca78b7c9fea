//! The maintainers' tool: builds the built-in model and measures it.

mod bench;
mod data;
mod forge;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use sentira_core::model::Model;

use crate::data::{Data, Split};

const BUILT_IN: &str = "crates/sentira-models/models/multilingual.sentira";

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
    /// Prints the tables of docs/accuracy.md.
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
    /// Prints the tables of docs/speed.md. Build target/release/sentira first.
    Speed {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        speed: bench::Speed,
    },
    /// Scores a file's lines with vader-sentimental, for `speed` to time.
    #[command(hide = true)]
    Vader { file: PathBuf },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Vocabulary { folders } => forge::write_vocabulary(&folders),
        Command::Train { folders, data, output } => forge::train(&folders, &data, &output),
        Command::Accuracy { data, split, model } => bench::accuracy(&Model::open(model)?, &data, split),
        Command::Speed { data, speed } => speed.run(&data, &Model::open(BUILT_IN)?),
        Command::Vader { file } => bench::vader(&file),
    }
}
