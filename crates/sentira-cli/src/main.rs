//! The `sentira` command: a thin shell over the library.

mod analyze;
mod explain;
mod fields;
mod info;
mod scoring;
mod summary;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;

/// Tells how people feel in text: in English, Spanish, French, Russian and Chinese, offline.
#[derive(Parser)]
#[command(name = "sentira", version, max_term_width = 100)]
enum Command {
    /// Scores every row of a file or a pipe
    Analyze(analyze::Arguments),
    /// Scores one text, and shows the words behind the score
    Explain(explain::Arguments),
    /// Shows a model's card: what it is, and what it was made from
    Info(info::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Analyze(arguments) => analyze::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Info(arguments) => info::run(&arguments),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            // If standard error has gone too, the exit code is all that can be said.
            let _ = writeln!(io::stderr(), "error: {}", sentira_io::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(sentira_io::Error::is_closed_pipe)
        || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
