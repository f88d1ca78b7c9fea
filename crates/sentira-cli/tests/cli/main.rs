//! Runs the `sentira` program as its users do.

mod analyze;
mod bad_input;
mod browser;
mod commands;
mod corpora;
mod formats;
mod lexicons;
mod normalizing;
mod opinions;
mod parsing;
mod report;
mod saved_files;
mod serve;
mod streams;
mod training;
mod transformers;
mod typed_files;

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;

/// A scratch folder, in which commands run.
struct Folder(tempfile::TempDir);

struct Run {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path(name), contents).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sentira"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments), "")
    }
}

impl Run {
    fn of(mut command: Command, stdin: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { succeeded: output.status.success(), stdout, stderr }
    }

    #[track_caller]
    fn text(&self) -> &str {
        assert!(self.succeeded, "{}", self.stderr);
        &self.stdout
    }

    #[track_caller]
    fn rows(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn column(&self, name: &str) -> Vec<Value> {
        self.rows().iter().map(|row| row[name].clone()).collect()
    }

    #[track_caller]
    fn fails_with(&self, parts: &[&str]) {
        assert!(!self.succeeded, "it succeeded with {}", self.stdout);
        assert!(parts.iter().all(|part| self.stderr.contains(part)), "{parts:?} are not all in {}", self.stderr);
    }
}

/// Scores a file with this name and these contents, to JSON Lines.
fn analyze(name: &str, contents: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::with(name, contents).run(format!("analyze {name} --output-format jsonl {flags}").trim_end())
}

const EXAMPLE: &str = include_str!("../../../../examples/reviews.csv");
const HOTELS: &str = include_str!("../../../../examples/hotels.csv");
