//! Times each table format against lines of text, and reports.

use std::{fs, num::NonZeroUsize, path::Path};

use anyhow::Result;
use sentira_io::{Annotator, Fields, Job, Output, ReadOptions, Table};

use super::{
    Speed,
    race::{command, peak_megabytes, race, write_lines},
};
use crate::data::Data;

const CORPORA: [&str; 6] = [
    "en-sentiment140",
    "en-tweeteval-sentiment",
    "es-emoji-tweets",
    "fr-sentiment140-mt",
    "ru-rutweetcorp",
    "zh-weibo-emoticons",
];
const ROWS: usize = 1_000_000;
const FORMATS: [&str; 4] = ["csv", "jsonl", "parquet", "xlsx"];

pub fn table_speed(speed: &Speed, data: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let mut tweets = Vec::new();
    for corpus in CORPORA {
        tweets.extend(data.corpus(corpus, "train")?.into_iter().map(|row| row.text.replace(['\n', '\r'], " ")));
    }
    fastrand::Rng::with_seed(0).shuffle(&mut tweets);
    println!("{ROWS} rows, from {} tweets in five languages\n", tweets.len());
    let texts = || tweets.iter().cycle().take(ROWS);
    let lines = write_lines(folder.join("input.txt"), texts().cloned())?;
    let objects = texts().enumerate().map(|(id, text)| {
        let date = format!("2024-{:02}-{:02}", 1 + id * 12 / ROWS, 1 + id % 28);
        serde_json::json!({ "id": id, "date": date, "brand": format!("brand {}", id % 12), "text": text }).to_string()
    });
    let source = write_lines(folder.join("source.jsonl"), objects)?;
    let inputs = FORMATS.map(|format| folder.join(format!("input.{format}")));
    for input in &inputs {
        convert(&source, input)?;
    }

    println!("| Rows a second | Lines | CSV | JSON Lines | Parquet | xlsx |\n|---|--:|--:|--:|--:|--:|");
    for threads in ["1", "2"] {
        let same = |index: usize| speed.analyze(&inputs[index], threads, &["--output-format", FORMATS[index]]);
        let seconds =
            race([speed.analyze(&lines, threads, &[]), same(0), same(1), same(2), same(3)], speed.runs, folder)?;
        let cells = seconds.map(|own| format!("{:.0} ({:.0}%)", ROWS as f64 / own, 100.0 * seconds[0] / own));
        println!("| Threads: {threads} | {} |", cells.join(" | "));
    }

    let page = folder.join("report.html");
    let report = || command(&speed.sentira, &[&"report", &inputs[0], &"--date=date", &"--group=brand", &"-qo", &page]);
    let [seconds] = race([report()], speed.runs, folder)?;
    let (memory, size) = (peak_megabytes(report())?, fs::metadata(&page)?.len() as f64 / 1e3);
    println!("\nA report on the CSV: {seconds:.1} s, {memory:.0} MB of memory, a page of {size:.0} kB");
    Ok(())
}

/// Writes a table in another format, with nothing added.
fn convert(from: &Path, to: &Path) -> Result<()> {
    struct Nothing;
    impl Annotator for Nothing {
        fn annotate(&mut self, _: &[&str], _: &mut Fields) -> Result<(), String> {
            Ok(())
        }
    }
    let table = Table::open(Some(from), &ReadOptions::default())?;
    let output = Output::create(Some(to), None, &table)?;
    let job = Job { added: Vec::new(), threads: NonZeroUsize::MIN, keep_going: false, exact: true };
    sentira_io::annotate(table, output, &job, || Nothing, |_| {})?;
    Ok(fs::File::open(to)?.sync_all()?)
}
