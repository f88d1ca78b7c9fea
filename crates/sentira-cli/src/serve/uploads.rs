//! Tables that are sent whole. Each is put in a private folder under a name of the server's own, for `report` or `analyze` to read.

use std::{ffi::OsString, fs, io::Read, path::Path};

use anyhow::Result;
use hyper::StatusCode;
use sentira_io::{ReadOptions, Table};
use serde_json::json;

use super::{
    body::{MOST_ANSWER_BYTES, check_answer},
    reply::{HTML, JSON, Refusal},
};
use crate::{analyze, console::parse, input::Upload, report, scoring::Scoring, translation::Translation};

pub const MOST_BYTES: usize = 32 << 20;
const MOST_UNPACKED_BYTES: usize = 128 << 20;
/// Each ending that is taken, with the ending and the kind of its scored file.
const FORMATS: [(&str, &str, &str); 6] = [
    ("csv", "csv", "text/csv; charset=utf-8"),
    ("txt", "csv", "text/csv; charset=utf-8"),
    ("tsv", "tsv", "text/tab-separated-values; charset=utf-8"),
    ("json", "json", JSON),
    ("jsonl", "jsonl", "application/jsonl"),
    ("xlsx", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
];
/// The options that a request may give. None of them names a file or a command.
const READING: [&str; 5] = ["text", "sheet", "encoding", "no_header", "keep_going"];
const OF_REPORT: [&str; 7] = ["lang", "date", "date_order", "group", "entity", "rating", "scale"];
const OF_SCORED: [&str; 9] =
    ["lang", "target", "window", "prefix", "probabilities", "explain", "sentences", "emotions", "aspects"];
const FLAGS: [&str; 7] = ["no_header", "keep_going", "probabilities", "explain", "sentences", "emotions", "aspects"];

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Columns,
    Report,
    Scored,
}

impl Wanted {
    pub fn options(self) -> impl Iterator<Item = &'static str> {
        READING.into_iter().chain([&[][..], &OF_REPORT, &OF_SCORED][self as usize].iter().copied())
    }
}

pub fn is_flag(option: &str) -> bool {
    FLAGS.contains(&option)
}

pub struct Query {
    wanted: Wanted,
    name: String,
    format: (&'static str, &'static str, &'static str),
    options: Vec<(&'static str, String)>,
}

impl Query {
    pub fn new(wanted: Wanted, query: &str) -> Result<Self, Refusal> {
        let (mut name, mut options) = (String::new(), Vec::new());
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            match wanted.options().find(|own| *own == key) {
                Some(option) if is_flag(option) && value == "false" => {}
                Some(option) if !is_flag(option) || value == "true" => options.push((option, value.into_owned())),
                Some(option) => return Err(Refusal::bad(format!("{option} is true or false"))),
                None if key == "name" => name = value.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
                None => {
                    let known = Vec::from_iter(wanted.options()).join(", ");
                    return Err(Refusal::bad(format!("there is no option {key:?}; there are name, {known}")));
                }
            }
        }
        let ending = name.rsplit_once('.').map_or("", |own| own.1);
        let format = FORMATS.into_iter().find(|own| own.0.eq_ignore_ascii_case(ending));
        let advice = "the file's name, given as ?name=, must end in .csv, .tsv, .txt, .json, .jsonl or .xlsx; save it as one of those";
        Ok(Self {
            wanted,
            format: format.ok_or(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, advice))?,
            name,
            options,
        })
    }

    fn value(&self, option: &str) -> Option<String> {
        self.options.iter().find(|own| own.0 == option).map(|own| own.1.clone())
    }

    /// A value is joined to its option, so that it cannot be taken for another.
    fn arguments(&self, input: &Path, output: &Path, threads: usize) -> Vec<OsString> {
        let own = self.options.iter().map(|(option, value)| match (is_flag(option), option.replace('_', "-")) {
            (true, option) => format!("--{option}"),
            (false, option) => format!("--{option}={value}"),
        });
        let own = own.chain([format!("--threads={threads}"), "-o".into()]);
        own.map(OsString::from).chain([output.into(), input.into()]).collect()
    }
}

pub struct Uploads {
    pub scoring: Scoring,
    pub translation: Translation,
    pub threads: usize,
}

impl Uploads {
    /// The answer's kind, and its bytes. The thread must have a `Console`.
    pub fn answer(&self, query: &Query, body: &[u8]) -> Result<(&'static str, Vec<u8>), Refusal> {
        let folder = private_folder().map_err(Refusal::failed)?;
        let input = folder.path().join(format!("sent.{}", query.format.0));
        fs::write(&input, body).map_err(Refusal::failed)?;
        let answer = match query.wanted {
            Wanted::Columns => columns(query, &input).map(|own| (JSON, own)),
            Wanted::Report => self.run(query, &input, "html").map(|own| (HTML, own)),
            Wanted::Scored => self.run(query, &input, query.format.1).map(|own| (query.format.2, own)),
        };
        let (kind, answer) = answer.map_err(|error| {
            let message = format!("{error:#}").replace(&input.display().to_string(), &query.name);
            let message = message.replace(&folder.path().join("made").display().to_string(), "the answer");
            // What follows is advice on using the command line.
            let message = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            match message.contains(&format!("over the limit of {} MiB", MOST_UNPACKED_BYTES >> 20)) {
                true => Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message),
                false => Refusal::of_work(message),
            }
        })?;
        check_answer(answer.len()).map(|()| (kind, answer))
    }

    fn run(&self, query: &Query, input: &Path, ending: &str) -> Result<Vec<u8>> {
        let output = input.with_file_name(format!("made.{ending}"));
        let arguments = query.arguments(input, &output, self.threads);
        let upload = Some(Upload { name: query.name.clone(), most_bytes: MOST_UNPACKED_BYTES });
        let scoring = |own: &Scoring| Scoring { lang: own.lang.or(self.scoring.lang), ..self.scoring.clone() };
        if query.wanted == Wanted::Report {
            anyhow::ensure!(!self.translation.is_wanted(), "this server translates its texts, and a report cannot");
            let mut own: report::Arguments = parse(arguments)?;
            (own.input.upload, own.scoring) = (upload, scoring(&own.scoring));
            report::run(&own)?;
        } else {
            let mut own: analyze::Arguments = parse(arguments)?;
            (own.input.upload, own.scoring) = (upload, scoring(&own.scoring));
            own.translation = self.translation.clone();
            analyze::run(&own)?;
        }
        let mut made = Vec::new();
        fs::File::open(output)?.take(MOST_ANSWER_BYTES as u64 + 1).read_to_end(&mut made)?;
        Ok(made)
    }
}

fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("sentira-").tempdir()
}

/// The table's columns, and those that are evidently its text.
fn columns(query: &Query, input: &Path) -> Result<Vec<u8>> {
    let options = ReadOptions {
        text: Vec::from_iter(query.value("text")),
        sheet: query.value("sheet"),
        encoding: query.value("encoding"),
        no_header: query.value("no_header").is_some(),
        most_bytes: Some(MOST_UNPACKED_BYTES),
        ..ReadOptions::default()
    };
    let (table, text) = match Table::open(Some(input), &options) {
        Ok(table) => (table.columns().to_vec(), table.text_columns()),
        Err(_) => {
            let any = Table::open(Some(input), &ReadOptions { text: vec!["1".into()], ..options })?;
            (any.columns().to_vec(), Vec::new())
        }
    };
    Ok(json!({ "columns": table, "text": text }).to_string().into())
}
