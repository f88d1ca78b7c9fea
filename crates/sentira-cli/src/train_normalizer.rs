//! `sentira train-normalizer`.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use sentira::normalize::{self, Example, Material, NormalizerCard, NormalizerScores, Normalizing, read_pairs};
use sentira_io::{Format, Output, read_text};
use serde_json::json;

use crate::{
    input::Input,
    output::{check_differs, guarded},
    print::{self, columns, counted, note, percent, row},
    word_lists,
};

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help("Well-spelt texts, in any format that `analyze` reads; none or - is standard input")))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write, which appears only when complete
    #[arg(short, long, value_name = "NORMALIZER")]
    output: PathBuf,
    /// Token pairs: on each line a word as typed, a tab and its normal spelling, with a blank line between texts
    #[arg(long, value_name = "FILE")]
    pairs: Vec<PathBuf>,
    /// The correct words, one a line, names with their capitals [default: the words of the texts]
    #[arg(long, value_name = "FILE")]
    word_list: Vec<PathBuf>,
    /// A word and its count on each line, from a larger corpus, which need not be clean
    #[arg(long, value_name = "FILE")]
    frequencies: Option<PathBuf>,
    /// Abbreviations, letters that are typed for others, and interjections, in TOML
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Measure the normaliser on these token pairs once it is made
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Print those figures as JSON
    #[arg(long, requires = "dev")]
    json: bool,
    /// What the normaliser is called [default: its file's name]
    #[arg(long)]
    name: Option<String>,
    /// Who made the texts and lists, and on what terms, for the normaliser's card
    #[arg(long, value_name = "TEXT", default_value = "")]
    credit: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { input, output: path, pairs, word_list, frequencies, rules, dev, .. }) =
        (Instant::now(), arguments);
    ensure!(
        path != Path::new("-") && !Format::is_table(path),
        "a normaliser is no table; give -o a name such as my.normalizer"
    );
    let others = pairs.iter().chain(word_list).chain(frequencies).chain(rules).chain(dev);
    others.into_iter().try_for_each(|other| check_differs(Some(path), Some(other), "input"))?;
    let name = arguments.name.clone().unwrap_or(path.file_stem().unwrap_or_default().to_string_lossy().into());
    let mut material = Material {
        card: NormalizerCard { name, credit: arguments.credit.clone(), ..NormalizerCard::default() },
        examples: pairs.iter().map(|path| examples(path)).collect::<Result<Vec<_>>>()?.concat(),
        words: word_list.iter().map(|path| word_lists::words(path)).collect::<Result<Vec<_>>>()?.concat(),
        frequencies: frequencies.as_deref().map(word_lists::counts).transpose()?.unwrap_or_default(),
        ..Material::default()
    };
    if let Some(path) = rules {
        material.rules = read_text(path)?.parse().with_context(|| path.display().to_string())?;
    }
    let dev = dev.as_deref().map(examples).transpose()?;

    let table = input.open(&[], &[])?;
    let output = guarded(|| Output::create_file(path, Some(&table)))?;
    material.texts = table.load(&[], input.keep_going)?.texts.into_iter().flatten().collect();
    let normalizer = input.work("training", || normalize::train(&material))?;
    let bytes = normalizer.to_bytes();
    output.save(&bytes)?;
    if !input.quiet {
        let (size, words) = (DecimalBytes(bytes.len() as u64), counted(normalizer.card().words, "word"));
        note(format!("wrote {} ({size}) from {words} in {:.1} s", path.display(), started.elapsed().as_secs_f64()));
    }
    dev.map_or(Ok(()), |dev| print_scores(Normalizing::new(&normalizer).measure(&dev), arguments.json))
}

fn examples(path: &Path) -> Result<Vec<Example>> {
    read_pairs(&read_text(path)?).with_context(|| path.display().to_string())
}

fn print_scores(scores: NormalizerScores, is_json: bool) -> Result<()> {
    if is_json {
        return print::json(&scores, json!({}));
    }
    let NormalizerScores { words, accuracy, error_reduction, precision, recall } = scores;
    let shares =
        [("accuracy", accuracy), ("error reduction", error_reduction), ("precision", precision), ("recall", recall)];
    let rows = shares.map(|(name, share)| row(name, [percent(share) + "%"]));
    Ok(print::result(&format!("On {}\n{}", counted(words, "word"), columns(&rows, |column| column == 0)))?)
}
