//! The `sentira` command: a thin shell over the library. The Python package runs it through [`Console`] and [`Engine`].

mod analysis;
mod analyze;
mod audit;
mod console;
mod contexts;
mod corpus;
mod counting;
mod engine;
mod evaluate;
mod explain;
mod fields;
mod figures;
mod info;
mod input;
mod json;
mod labelled;
mod lexicon;
mod lexicons;
mod normalize;
mod opinions;
mod output;
mod parse;
mod parse_scores;
mod parsed;
mod print;
mod recipes;
mod report;
mod rules;
mod scoring;
mod serve;
mod summary;
mod teacher;
mod train;
mod train_normalizer;
mod train_parser;
mod transformers;
mod translation;
mod word_lists;

use std::{ffi::OsString, io};

use anyhow::Result;
use clap::{CommandFactory, Parser};

pub use analyze::engine;
pub use console::Console;
pub use engine::Engine;

/// Tells how people feel in text: in English, Spanish, French, Russian and Chinese, offline.
#[derive(Parser)]
#[command(name = "sentira", version, max_term_width = 100)]
enum Command {
    /// Scores every row of a file or a pipe
    Analyze(analyze::Arguments),
    /// Scores one text, and shows the words behind the score
    Explain(explain::Arguments),
    /// Writes a page on how people feel, about what, and what changed
    Report(report::Arguments),
    /// Makes a model from labelled rows, and says how good it is
    Train(train::Arguments),
    /// Measures a model on labelled rows, or recipes by cross-validation
    Evaluate(evaluate::Arguments),
    /// Tests whether a recipe reads the opinion, or just remembers the product
    Audit(audit::Arguments),
    /// Collects raw posts, labels them by their emoticons, and compares labels
    #[command(subcommand)]
    Corpus(corpus::Command),
    /// Builds, translates, checks and merges lexicons
    #[command(subcommand)]
    Lexicon(lexicon::Command),
    /// Finds words, tags, lemmas and dependencies, and writes CoNLL-U
    Parse(parse::Arguments),
    /// Makes a parser from a Universal Dependencies treebank
    TrainParser(train_parser::Arguments),
    /// Mends the spelling of posts: abbreviations, repeated letters, accents, slips and shouting
    Normalize(normalize::Arguments),
    /// Makes a normaliser from clean text
    TrainNormalizer(train_normalizer::Arguments),
    /// Shows a model's card and strongest features, or a recipe
    Info(info::Arguments),
    /// Serves a JSON API, and a page for trying texts and spreadsheets
    Serve(serve::Arguments),
    /// Prints the script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, less the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> Result<()> {
    match Command::try_parse_from(["sentira".into()].into_iter().chain(arguments))? {
        Command::Analyze(arguments) => analyze::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Evaluate(arguments) => evaluate::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Corpus(command) => corpus::run(&command),
        Command::Lexicon(command) => lexicon::run(&command),
        Command::Parse(arguments) => parse::run(&arguments),
        Command::TrainParser(arguments) => train_parser::run(&arguments),
        Command::Normalize(arguments) => normalize::run(&arguments),
        Command::TrainNormalizer(arguments) => train_normalizer::run(&arguments),
        Command::Info(arguments) => info::run(&arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "sentira", &mut script);
            Ok(print::result(&String::from_utf8(script)?)?)
        }
    }
}

/// The same, but prints any error, and returns the exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match run(arguments).map_err(anyhow::Error::downcast::<clap::Error>) {
        Err(Ok(usage)) => {
            let _ = usage.print();
            usage.exit_code() as u8
        }
        Err(Err(error)) if !is_closed_pipe(&error) => {
            print::note(format!("error: {error:#}"));
            1
        }
        _ => 0,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(sentira_io::Error::is_closed_pipe)
        || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
