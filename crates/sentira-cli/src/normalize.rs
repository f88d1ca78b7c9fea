//! `sentira normalize`.

use std::{collections::HashMap, path::PathBuf, time::Instant};

use anyhow::{Context, Result, ensure};
use sentira::{
    Language, WordReader,
    normalize::{Change, Normalizing, apply, builtin},
};
use sentira_io::{Added, Annotator, Fields, Format, Job, Output, Shape, write_json_string};

use crate::{
    input::{Input, real_path},
    json::{write_list, write_member, write_offsets},
    output::{check_differs, guarded},
    print::{counted, note},
};

/// A text's language is told from this many of its bytes.
const TELLING_BYTES: usize = 2000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Take every text to be in this language: en or es [default: each row's own]
    #[arg(long, value_name = "ISO")]
    lang: Option<Language>,
    /// A normaliser that `sentira train-normalizer` made, or a built-in one's language
    #[arg(long, visible_alias = "model", value_name = "FILE|ISO")]
    normalizer: Option<PathBuf>,
    /// Write to this file, which appears only when complete; its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Add each change, with its place in the original and its reason
    #[arg(long)]
    explain: bool,
    /// Name the new columns NAME and NAME_changes
    #[arg(long, value_name = "NAME", default_value = "normalized")]
    prefix: String,
    /// The output's format: txt, csv, tsv, jsonl, json, xlsx or parquet [default: the input's; but csv for xlsx, and jsonl for Parquet and with --explain for lines of text]
    #[arg(long, value_name = "FORMAT", help_heading = "Formats")]
    output_format: Option<Format>,
    /// Write CSV and TSV cells exactly, even those that a spreadsheet would run as formulas
    #[arg(long, help_heading = "Formats")]
    exact: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { input, explain, .. }) = (Instant::now(), arguments);
    let (path, prefix) = (real_path(arguments.output.as_deref()), arguments.prefix.trim_end_matches('_'));
    ensure!(!prefix.is_empty(), "--prefix is empty; give the new column a name, such as --prefix clean");
    check_differs(path, arguments.normalizer.as_deref(), "normaliser")?;
    let chosen = match (&arguments.normalizer, arguments.lang) {
        (Some(path), _) => Some(sentira::builtin().named_normalizer(path)?),
        (None, Some(language)) => Some(builtin(language).cloned().with_context(|| {
            format!("there is no built-in normaliser for {language}; make one with `sentira train-normalizer`, and name it with --normalizer")
        })?),
        (None, None) => None,
    };
    let table = input.open(&[], &[])?;
    let create = if *explain { Output::create } else { Output::create_or_lines };
    let output = guarded(|| create(path, arguments.output_format, &table))?;
    let (takes_lines, columns) = (output.takes_lines(), table.text_columns());
    let added = if takes_lines { Vec::new() } else { added(prefix, &columns, *explain) };
    let job = Job { added, threads: input.threads(), keep_going: input.keep_going, exact: arguments.exact };
    let worker = || Worker {
        chosen: chosen.as_deref().map(Normalizing::new),
        built_in: HashMap::new(),
        reader: None,
        columns: columns.len(),
        explains: *explain,
        takes_lines,
        text: String::new(),
        counts: Counts::default(),
    };
    let (workers, _) = sentira_io::annotate(table, output, &job, worker, |_| {})?;
    if !input.quiet {
        let sum = |count: fn(&Counts) -> usize| workers.iter().map(|own| count(&own.counts)).sum::<usize>();
        let (changes, rows) = (counted(sum(|own| own.changes), "change"), counted(sum(|own| own.rows), "row"));
        note(format!("{changes} in {rows} in {:.2} s", started.elapsed().as_secs_f64()));
        let untouched = [
            (sum(|own| own.foreign), "in neither English nor Spanish (--lang or --normalizer reads them)"),
            (sum(|own| own.bad), "that could not be read"),
        ];
        for (count, reason) in untouched.into_iter().filter(|&(count, _)| count > 0) {
            note(format!("  not normalised: {} {reason}", counted(count, "row")));
        }
    }
    Ok(())
}

/// With several text columns, each has its own.
fn added(prefix: &str, columns: &[String], explains: bool) -> Vec<Added> {
    use Shape::{Integer, List, Text};
    let change = vec![("text", Text), ("start", Integer), ("end", Integer), ("replacement", Text), ("reason", Text)];
    let of_column = |column: &String| {
        let name = if columns.len() > 1 { format!("{prefix}_{column}") } else { prefix.to_owned() };
        let changes = Added { name: format!("{name}_changes"), shape: List(Shape::object(change.clone()).into()) };
        [Added { name, shape: Text }].into_iter().chain(explains.then_some(changes))
    };
    columns.iter().flat_map(of_column).collect()
}

#[derive(Default)]
struct Counts {
    rows: usize,
    changes: usize,
    foreign: usize,
    bad: usize,
}

struct Worker<'n> {
    chosen: Option<Normalizing<'n>>,
    built_in: HashMap<Language, Normalizing<'n>>,
    reader: Option<WordReader<'static>>,
    columns: usize,
    explains: bool,
    takes_lines: bool,
    text: String,
    counts: Counts,
}

impl Annotator for Worker<'_> {
    fn annotate(&mut self, texts: &[&str], fields: &mut Fields) -> Result<(), String> {
        let Self { chosen, built_in, reader, text: normal, counts, .. } = self;
        let mut normalizing = chosen.as_mut().or_else(|| {
            let starts = Vec::from_iter(texts.iter().map(|text| &text[..text.floor_char_boundary(TELLING_BYTES)]));
            let reader = reader.get_or_insert_with(|| WordReader::new(sentira::builtin()));
            reader.read(&starts.join("\n"));
            let known = reader.doc().language().and_then(|language| Some((language, builtin(language)?)));
            counts.foreign +=
                usize::from(known.is_none() && starts.iter().any(|own| own.contains(char::is_alphabetic)));
            known.map(|(language, own)| built_in.entry(language).or_insert_with(|| Normalizing::new(own)))
        });
        (counts.rows, counts.bad) = (counts.rows + 1, counts.bad + usize::from(texts.is_empty()));
        for column in 0..self.columns {
            let text = texts.get(column).copied().unwrap_or_default();
            let changes = normalizing.as_mut().map_or(&[][..], |own| own.changes(text));
            counts.changes += changes.len();
            normal.clear();
            apply(text, changes, normal);
            if self.takes_lines {
                let (_, out) = fields.lines();
                out.extend(normal.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte }));
                out.push(if column + 1 < self.columns { b'\t' } else { b'\n' });
                continue;
            }
            fields.text(Some(normal.as_str()).filter(|_| !texts.is_empty()));
            if self.explains {
                fields.list(|out| write_changes(out, text, changes));
            }
        }
        Ok(())
    }
}

fn write_changes(out: &mut Vec<u8>, text: &str, changes: &[Change]) {
    let placed = changes.iter().scan((0, 0), |(byte, char), change| {
        let start = *char + text[*byte..change.bytes.start].chars().count();
        (*byte, *char) = (change.bytes.end, start + text[change.bytes.clone()].chars().count());
        Some((change, start..*char))
    });
    write_list(out, placed, |out, (change, chars)| {
        out.extend_from_slice(b"{\"text\":");
        write_json_string(out, &text[change.bytes.clone()]);
        write_offsets(out, &chars);
        write_member(out, "replacement", Some(change.replacement.as_str()), write_json_string);
        write_member(out, "reason", Some(change.reason.as_str()), write_json_string);
        out.push(b'}');
    });
}
