//! `sentira parse`.

use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
    path::PathBuf,
    sync::Arc,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sentira::{
    Analyzer, Language, Status,
    syntax::{Parser, Parsing, Sentence},
};
use sentira_io::{Annotator, Fields, Job, Output, Table};

use crate::{
    input::{Input, real_path},
    output::{check_differs, guarded},
    parse_scores,
    parsed::treebank,
    print::{counted, note},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Take every text to be in this language: en, es, fr, ru or zh [default: each row's own; for CoNLL-U, the file's]
    #[arg(long, value_name = "ISO", conflicts_with = "parser")]
    lang: Option<Language>,
    /// A parser that `sentira train-parser` made, or a built-in one's language
    #[arg(long, visible_alias = "model", value_name = "FILE|ISO")]
    parser: Option<PathBuf>,
    /// Write to this file, which appears only when complete
    #[arg(short, long, value_name = "OUT.conllu")]
    output: Option<PathBuf>,
    /// Measure the parser against the input, which is a treebank in CoNLL-U
    #[arg(long, conflicts_with = "output")]
    score: bool,
    /// Print those figures as JSON
    #[arg(long, requires = "score")]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { input, .. }) = (Instant::now(), arguments);
    let path = real_path(arguments.output.as_deref());
    check_differs(path, arguments.parser.as_deref(), "parser")?;
    let chosen = match (&arguments.parser, arguments.lang) {
        (Some(path), _) => Some(sentira::builtin().named_parser(path)?),
        (None, Some(language)) => Some(built_in(language)?.clone()),
        (None, None) => None,
    };
    let table = input.open(&[], &[])?;
    if arguments.score {
        let treebank = treebank(table, &input.name())?;
        ensure!(
            treebank.iter().any(|own| own.heads().is_some()),
            "{}: it has no trees to measure against",
            input.name()
        );
        let parser = chosen.map_or_else(|| usual_parser(&treebank), Ok)?;
        return parse_scores::print(&parser, &treebank, arguments.json);
    }
    let output = guarded(|| Output::create_conllu(path, &table))?;
    let counts = if table.is_conllu() {
        annotate(input, table, chosen, output)?
    } else {
        parse(input, table, chosen.as_deref(), output)?
    };
    if !input.quiet {
        let Counts { sentences, words, .. } = counts;
        note(format!(
            "{} and {} in {:.2} s",
            counted(sentences, "sentence"),
            counted(words, "word"),
            started.elapsed().as_secs_f64()
        ));
        let left_out = [
            (counts.foreign, "in another language (--lang or --parser reads them)"),
            (counts.bad, "that could not be read"),
        ];
        for (count, reason) in left_out.into_iter().filter(|&(count, _)| count > 0) {
            note(format!("  left out: {} {reason}", counted(count, "row")));
        }
    }
    Ok(())
}

fn built_in(language: Language) -> Result<&'static Arc<Parser>> {
    sentira::parser(language).with_context(|| {
        format!("there is no built-in parser for {language}; make one with `sentira train-parser`, and name it with --parser")
    })
}

/// `None` if it is not a built-in language. A text with no letters is taken for English.
fn language_of(analyzer: &mut Analyzer, text: &str) -> Option<Language> {
    let prediction = analyzer.analyze(&text[..text.floor_char_boundary(2000)]);
    (prediction.status != Status::UnsupportedLanguage).then(|| prediction.language.or("en".parse().ok())).flatten()
}

/// The parser of the language that most of the sentences are in.
fn usual_parser(treebank: &[Sentence]) -> Result<Arc<Parser>> {
    let (mut analyzer, mut counts) = (Analyzer::new(sentira::builtin()), BTreeMap::<_, usize>::new());
    for sentence in treebank.iter().step_by(treebank.len() / 2000 + 1) {
        *counts.entry(language_of(&mut analyzer, &sentence.text)).or_default() += sentence.words.len();
    }
    let usual = counts.into_iter().max_by_key(|&(_, words)| words).map_or("en".parse().ok(), |(language, _)| language);
    built_in(usual.context("the input is in a language that has no built-in parser; name one with --parser or --lang")?)
        .cloned()
}

#[derive(Clone, Copy, Default)]
struct Counts {
    sentences: usize,
    words: usize,
    foreign: usize,
    bad: usize,
}

/// Keeps the input's sentences and words.
fn annotate(input: &Input, table: Table, parser: Option<Arc<Parser>>, output: Output) -> Result<Counts> {
    let mut treebank = treebank(table, &input.name())?;
    let parser = parser.map_or_else(|| usual_parser(&treebank), Ok)?;
    let annotated = |parsing: &mut Parsing, sentence: &mut Sentence| {
        parsing.annotate(sentence);
        sentence.to_string()
    };
    let all = treebank.par_iter_mut().with_min_len(64).map_init(|| Parsing::new(&parser), annotated);
    let text: String = input.work("parsing", || Ok::<_, std::fmt::Error>(all.collect()))?;
    output.save(text.as_bytes())?;
    Ok(Counts {
        sentences: treebank.len(),
        words: treebank.iter().map(|own| own.words.len()).sum(),
        ..Counts::default()
    })
}

fn parse(input: &Input, table: Table, parser: Option<&Parser>, output: Output) -> Result<Counts> {
    let job = Job { added: Vec::new(), threads: input.threads(), keep_going: input.keep_going, exact: true };
    let worker = || Worker {
        chosen: parser.map(Parsing::new),
        analyzer: None,
        built_in: HashMap::new(),
        counts: Counts::default(),
    };
    let (workers, _) = sentira_io::annotate(table, output, &job, worker, |_| {})?;
    let sum = |count: fn(&Counts) -> usize| workers.iter().map(|worker| count(&worker.counts)).sum();
    Ok(Counts {
        sentences: sum(|own| own.sentences),
        words: sum(|own| own.words),
        foreign: sum(|own| own.foreign),
        bad: sum(|own| own.bad),
    })
}

struct Worker<'p> {
    chosen: Option<Parsing<'p>>,
    analyzer: Option<Analyzer<'static>>,
    built_in: HashMap<Language, Parsing<'p>>,
    counts: Counts,
}

impl Annotator for Worker<'_> {
    fn annotate(&mut self, texts: &[&str], fields: &mut Fields) -> Result<(), String> {
        let (text, counts) = (texts.join("\n"), &mut self.counts);
        counts.bad += usize::from(texts.is_empty());
        let (parsing, language) = match &mut self.chosen {
            Some(parsing) => (parsing, None),
            None => {
                let language =
                    language_of(self.analyzer.get_or_insert_with(|| Analyzer::new(sentira::builtin())), &text);
                let Some((language, parser)) = language.and_then(|own| Some((own, sentira::parser(own)?))) else {
                    counts.foreign += 1;
                    return Ok(());
                };
                (self.built_in.entry(language).or_insert_with(|| Parsing::new(parser)), Some(language))
            }
        };
        let (row, out) = fields.lines();
        let mut number = 0;
        parsing.for_each_sentence(&text, |sentence, _| {
            number += 1;
            (counts.sentences, counts.words) = (counts.sentences + 1, counts.words + sentence.words.len());
            // Writing to memory cannot fail.
            if number == 1 {
                let _ = writeln!(out, "# newdoc id = {row}");
                language.into_iter().for_each(|language| _ = writeln!(out, "# language = {language}"));
            }
            let _ = write!(out, "# sent_id = {row}-{number}\n{sentence}");
        });
        Ok(())
    }
}
