//! Chapter 10: Russian reviews across domains.

use anyhow::Result;
use sentira::{Column, Dataset, LabelOptions, Trainer, builtin, experiment::DomainTable};

use super::{Published, Tables, beside, markdown};
use crate::data::{Data, Row, recipe};

/// Stand-ins for the thesis's books, films and cameras. Like its cameras, the last has pros and cons.
const SETS: [(&str, &str); 3] =
    [("books", "ru-livelib-books"), ("films", "ru-kinopoisk-movies"), ("bank", "ru-otzovik-bank")];
const FOLDS: usize = 10;

pub fn tables(data: &Data, published: &Published) -> Result<Tables> {
    let mut rows = Vec::new();
    for (domain, name) in SETS {
        // The thesis keeps one and two stars, and five.
        let is_clear = |row: &Row| row.is_polar() && (domain == "films" || row.rating != Some(4.0));
        rows.extend(
            data.pooled(name)?.into_iter().filter(is_clear).map(|row| Row { domain: domain.to_owned(), ..row }),
        );
    }
    let plain = measure(&rows, "ngram-binary", 1)?;
    let balanced = measure(&rows, "ngram-binary-balanced", 1)?;
    let with_fields = measure(&rows, "ngram-binary-balanced", 3)?;
    let delta = measure(&rows, "ngram-delta-balanced", 3)?;
    let [dgrams, delta_dgrams] = ["dgram-binary-balanced", "dgram-delta-balanced"].map(|name| measure(&rows, name, 3));

    let names = || SETS.iter().map(|(domain, _)| *domain).chain(["combined"]);
    let lines = names().zip(&plain.cells).zip(&published["10.4"]);
    let lines =
        lines.map(|((name, cells), paper)| (name.to_owned(), beside(cells.iter().map(|own| own.macro_recall), paper)));
    let by_domain = markdown(&Vec::from_iter(["Trained on \\ tested on"].into_iter().chain(names())), lines);

    let alone_and_combined = |table: &str, lines: &[(&str, &DomainTable)]| {
        let header = SETS.iter().flat_map(|(domain, _)| [format!("{domain}, alone"), format!("{domain}, combined")]);
        let lines = lines.iter().zip(&published[table]).map(|(&(name, own), paper)| {
            let cells = (0..SETS.len())
                .flat_map(|tested| [tested, SETS.len()].map(|trained| own.cells[trained][tested].macro_recall));
            (name.to_owned(), beside(cells, paper))
        });
        markdown(&Vec::from_iter([String::new()].into_iter().chain(header)), lines)
    };
    Ok(vec![
        ("10.4", by_domain),
        (
            "10.5",
            alone_and_combined(
                "10.5",
                &[("`ngram-binary`", &plain), ("balanced", &balanced), ("with pros and cons", &with_fields)],
            ),
        ),
        (
            "10.6",
            alone_and_combined(
                "10.6",
                &[
                    ("`ngram-binary-balanced`", &with_fields),
                    ("`ngram-delta-balanced`", &delta),
                    ("`dgram-binary-balanced`", &dgrams?),
                    ("`dgram-delta-balanced`", &delta_dgrams?),
                ],
            ),
        ),
    ])
}

/// With the first `fields` of text, pros and cons.
fn measure(rows: &[Row], name: &str, fields: usize) -> Result<DomainTable> {
    let column =
        |name, cell: fn(&Row) -> Option<&str>| Column::new(name, rows.iter().map(|row| cell(row).unwrap_or_default()));
    let columns = [
        column("text", |row| Some(&row.text)),
        column("pros", |row| row.pros.as_deref()),
        column("cons", |row| row.cons.as_deref()),
    ];
    let dataset = Dataset::new(
        columns[..fields].to_vec(),
        &Vec::from_iter(rows.iter().map(Row::label)),
        LabelOptions::default(),
    )?;
    let trainer = Trainer::new(builtin(), &dataset, &recipe(name)?)?;
    let domains = dataset.domains(&Vec::from_iter(rows.iter().map(|row| &row.domain)));
    Ok(DomainTable::new(&trainer, &domains, &trainer.folds(FOLDS)?)?)
}
