//! Labels rows with a model, for `train --teacher`.

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use sentira::{Analyzer, Column, Context, Language, Model, Task};

use crate::{input::Input, scoring::analyzer};

const ROWS_AT_ONCE: usize = 128;

/// For each row, its labels as a cell would hold them, and each label's probability. A row that is refused has neither.
pub fn label(
    teacher: &Model,
    lang: Option<Language>,
    (fields, contexts): (&[Column], &[Context]),
    input: &Input,
) -> Result<(Vec<String>, Vec<Vec<f32>>)> {
    analyzer(teacher, lang, None)?;
    let label = |analyzer: &mut Analyzer, row: usize| {
        let texts = Vec::from_iter(fields.iter().map(|field| field.cells[row].as_str()));
        let mut reading = analyzer.read_in(&texts, contexts.get(row).unwrap_or(&Context::default()));
        let cell = reading.prediction().sentiment.map(|own| match teacher.labels().task() {
            // As a list, even a label such as NA is no blank.
            Task::Classes | Task::MultiLabel => serde_json::Value::from_iter(own.labels()).to_string(),
            Task::Regression => own.score.unwrap_or_default().to_string(),
        });
        (cell.unwrap_or_default(), reading.probabilities().map(|own| own as f32).collect())
    };
    let rows = Vec::from_iter(0..fields[0].cells.len());
    let bar = if input.shows_progress() { ProgressBar::new(rows.len() as u64) } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template(
        "the teacher has labelled {human_pos} of {human_len} rows ({eta} to go)",
    )?);
    let label_all = |analyzer: &mut Analyzer, rows: &[usize]| {
        analyzer.preview(|own| rows.iter().for_each(|&row| _ = label(own, row)));
        bar.inc(rows.len() as u64);
        Vec::from_iter(rows.iter().map(|&row| label(analyzer, row)))
    };
    let analyzer = || analyzer(teacher, lang, None).expect("the language was checked");
    let labelled: (Vec<String>, _) =
        input.run("", || rows.par_chunks(ROWS_AT_ONCE).map_init(analyzer, label_all).flatten_iter().unzip())?;
    bar.finish_and_clear();
    ensure!(
        labelled.0.iter().any(|cell| !cell.is_empty()),
        "{}: the teacher scored no row; check --text, and if it does not know their language, choose another or pass --lang",
        input.name()
    );
    let mut answers = labelled.0.iter().filter(|cell| !cell.is_empty());
    let first = answers.next().map_or("", String::as_str);
    ensure!(
        answers.any(|own| own != first),
        "{}: the teacher says {first} of every row; give it more varied texts",
        input.name()
    );
    Ok(labelled)
}
