//! `sentira train-parser`.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use indicatif::DecimalBytes;
use sentira::syntax::{ParserCard, ParserOptions};
use sentira_io::{Format, Output, ReadOptions, Table};

use crate::{
    input::Input,
    output::{check_differs, guarded},
    parse_scores,
    parsed::treebank,
    print::{counted, note},
    word_lists,
};

#[derive(clap::Args)]
#[command(
    mut_arg("files", |files| files.help("A treebank in CoNLL-U, perhaps with .gz or .zst, or several; none or - is standard input")),
    mut_args(|own| match own.get_id().as_str() { "text" | "sheet" | "no_header" | "keep_going" | "format" => own.hide(true), _ => own })
)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write, which appears only when complete
    #[arg(short, long, value_name = "PARSER")]
    output: PathBuf,
    /// A treebank with other conventions, to learn from without taking up its habits; give it again for more
    #[arg(long, value_name = "FILE")]
    also: Vec<PathBuf>,
    /// Measure the parser on this treebank once it is made
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Print those figures as JSON
    #[arg(long, requires = "dev")]
    json: bool,
    /// How often to read the treebank [default: from 10 for a large one to 100 for a small one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    epochs: Option<u16>,
    /// A file of words, one a line, for a language that has no spaces between them
    #[arg(long, value_name = "FILE")]
    word_list: Option<PathBuf>,
    /// What the parser is called [default: its file's name]
    #[arg(long)]
    name: Option<String>,
    /// Who made the treebank, and on what terms, for the parser's card
    #[arg(long, value_name = "TEXT", default_value = "")]
    credit: String,
    /// Decides the first weights, and the order in which sentences are read
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { input, output: path, .. }) = (Instant::now(), arguments);
    ensure!(
        path != Path::new("-") && !Format::is_table(path),
        "a parser is no table; give -o a name such as my.parser"
    );
    check_differs(Some(path), arguments.dev.as_deref(), "--dev")?;
    check_differs(Some(path), arguments.word_list.as_deref(), "--word-list")?;
    let conllu = ReadOptions { format: Some(Format::Conllu), ..ReadOptions::default() };
    let read = |path: &Path| treebank(Table::open(Some(path), &conllu)?, &path.display().to_string());
    let dev = arguments.dev.as_deref().map(read).transpose()?;
    arguments.also.iter().try_for_each(|other| check_differs(Some(path), Some(other), "--also"))?;
    let others = arguments.also.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?.concat();
    let word_list = arguments.word_list.as_deref().map(word_lists::words).transpose()?.unwrap_or_default();

    let table = input.open_as(Format::Conllu)?;
    let output = guarded(|| Output::create_file(path, Some(&table)))?;
    let sentences = treebank(table, &input.name())?;
    let name = arguments.name.clone().unwrap_or(path.file_stem().unwrap_or_default().to_string_lossy().into());
    let card = ParserCard { name, credit: arguments.credit.clone(), ..ParserCard::default() };
    let options =
        ParserOptions { card, epochs: arguments.epochs.map(Into::into), seed: arguments.seed, others, word_list };
    let epochs = options.epochs_for(&sentences);
    let after_epoch = |epoch: usize, loss: f32| {
        if !input.quiet && (epoch == 1 || epoch.is_multiple_of(epochs.div_ceil(10))) {
            note(format!("epoch {epoch} of {epochs}: loss {loss:.3}, after {:.0} s", started.elapsed().as_secs_f64()));
        }
    };
    let parser = input.work("", || sentira::train_parser(&sentences, &options, after_epoch))?;
    let bytes = parser.to_bytes();
    output.save(&bytes)?;
    if !input.quiet {
        let (size, words) = (DecimalBytes(bytes.len() as u64), counted(parser.card().words, "word"));
        note(format!("wrote {} ({size}) from {words} in {:.0} s", path.display(), started.elapsed().as_secs_f64()));
    }
    dev.map_or(Ok(()), |dev| parse_scores::print(&parser, &dev, arguments.json))
}
