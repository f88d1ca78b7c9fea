//! The programs that Sentira is timed against.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use vader_sentimental::SentimentIntensityAnalyzer;

use crate::data::Row;

/// Prints vader-sentimental's compound score for each line, so that it can be timed as a process.
pub fn vader(path: &Path) -> Result<()> {
    let analyzer = SentimentIntensityAnalyzer::new();
    let (mut input, mut output) = (BufReader::new(File::open(path)?), BufWriter::new(io::stdout().lock()));
    let mut line = String::new();
    while input.read_line(&mut line)? > 0 {
        writeln!(output, "{:.4}", analyzer.polarity_scores(line.trim_end()).compound)?;
        line.clear();
    }
    Ok(output.flush()?)
}

/// The form that fastText's tutorial gives it: lower case, with punctuation set apart.
pub fn tokenised(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.to_lowercase().chars() {
        match character {
            '.' | '!' | '?' | ',' | '\'' | '/' | '(' | ')' | '"' | ';' | ':' => spaced.extend([' ', character, ' ']),
            _ => spaced.push(character),
        }
    }
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Writes fastText's training file, and returns the command that trains it with bigrams and 16 dimensions.
pub fn fasttext_training(rows: &[Row], stem: &Path) -> Result<Command> {
    let input = stem.with_extension("train");
    fs::write(
        &input,
        rows.iter().map(|row| format!("__label__{} {}\n", row.label, tokenised(&row.text))).collect::<String>(),
    )?;
    let mut command = Command::new("fasttext");
    command.args(["supervised", "-wordNgrams", "2", "-dim", "16", "-verbose", "0"]);
    command.arg("-input").arg(input).arg("-output").arg(stem);
    Ok(command)
}

/// Trains it, and returns the model's path.
pub fn train_fasttext(rows: &[Row], stem: &Path) -> Result<PathBuf> {
    let status = fasttext_training(rows, stem)?.args(["-thread", "2"]).status();
    ensure!(
        status.context("cannot run fasttext; install it, as with apt-get install fasttext")?.success(),
        "fasttext failed"
    );
    Ok(stem.with_extension("bin"))
}
