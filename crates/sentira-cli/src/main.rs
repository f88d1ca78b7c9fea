//! The `sentira` command: a thin shell over the library.

mod analyze;
mod audit;
mod contexts;
mod corpus;
mod counting;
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
mod summary;
mod train;
mod train_normalizer;
mod train_parser;
mod translation;
mod word_lists;

use std::{io, process::ExitCode};

use clap::Parser;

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
}

fn main() -> ExitCode {
    let result = match Command::parse() {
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
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            print::note(format!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(sentira_io::Error::is_closed_pipe)
        || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
