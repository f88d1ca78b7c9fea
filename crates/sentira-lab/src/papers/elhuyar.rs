//! Saralegi and San Vicente 2013, Table 4: what each feature adds.

use anyhow::{Context, Result};
use rayon::prelude::*;
use sentira::{
    Dataset, NamedLexicon, Recipe, Split, Trainer, builtin,
    counts::{Counting, Counts, Gathered, Gatherer},
    evaluate::{Outcome, Report},
    lexicon::{self, Entry, ExtractOptions, Lexicon, extract},
};

use super::{Published, Tables, beside, markdown};
use crate::data::{Data, Row, dataset, lines, recipe};

const FOLDS: usize = 10;
const LABELS: [&str; 6] = ["P+", "P", "NEU", "N", "N+", "NONE"];
/// The rows of the paper's table, in the order of [`Recipe::ablations`], in percent.
const PAPER: [(&str, [f64; 7]); 6] = [
    ("Baseline", [43.6, 56.6, 27.8, 17.4, 37.1, 36.9, 59.0]),
    ("SP", [46.3, 58.7, 26.9, 9.8, 14.2, 41.3, 58.1]),
    ("SP + PO", [47.1, 58.7, 27.0, 12.7, 40.3, 42.2, 61.8]),
    ("SP + EM", [47.5, 61.5, 26.1, 13.3, 41.1, 41.0, 59.8]),
    ("SP + FP", [49.5, 62.7, 27.9, 16.1, 45.7, 42.9, 62.4]),
    ("All", [50.6, 64.2, 28.7, 14.4, 47.0, 42.7, 65.5]),
];
/// The paper's annotators kept about this many words of each polarity.
const EXTRACTED: usize = 300;

pub fn tables(data: &Data, _: &Published) -> Result<Tables> {
    let rows = data.corpus("es-tass-general", "train")?;
    let (labelled, elhuyar, whole) = (dataset(&rows, None)?, recipe("elhuyar")?, data.lexicon("es-elhpolar")?);
    let table = lines(&data.folder.join("lexicons/es-elhpolar/lexicon.tsv.gz"))?;
    let others = Vec::from_iter(table.into_iter().filter(|line| !line.ends_with("twitter-corpus"))).join("\n");
    let others = lexicon::read(builtin(), &others, None)?.lexicon;

    let first = Trainer::new(builtin(), &labelled, &elhuyar)?;
    let folds = first.folds(FOLDS)?;
    let in_fold = |split: &Split| Ok(lexicon::merge(builtin(), &[extracted(&rows, &labelled, split)?, others.clone()]));
    let ways = [("4", vec![whole; FOLDS]), ("4 in the folds", folds.iter().map(in_fold).collect::<Result<_>>()?)];
    let table = |(name, lexicons): (&'static str, Vec<Lexicon>)| {
        let line = |((_, part), (title, paper)): ((String, Recipe), (&str, [f64; 7]))| {
            let outcomes = |(split, lexicon): (&Split, &Lexicon)| {
                let lexicon = Some(NamedLexicon { name: "ElhPolar".to_owned(), read: Some(lexicon.clone().into()) });
                let trainer = first.with_recipe(&labelled, &Recipe { lexicon, ..part.clone() })?;
                Ok(trainer.predict(&trainer.fit(&split.train), &split.test))
            };
            let outcomes: Vec<Vec<Outcome>> = folds.par_iter().zip(&lexicons).map(outcomes).collect::<Result<_>>()?;
            let Report { measures, labels, merged, .. } = Report::new(&labelled, &outcomes.concat());
            let f1 = LABELS.iter().filter_map(|&name| Some(labels.iter().find(|own| own.label == name)?.f1));
            let merged = merged.context("the labels have no strong ones")?.accuracy;
            Ok((title.to_owned(), beside([measures.accuracy].into_iter().chain(f1).chain([merged]), &paper)))
        };
        let lines = elhuyar.ablations().into_iter().zip(PAPER).map(line).collect::<Result<Vec<_>>>()?;
        Ok((name, markdown(&[&["", "Accuracy"][..], &LABELS, &["Four labels"]].concat(), lines)))
    };
    ways.into_iter().map(table).collect()
}

/// The words most tied to the positive and the negative rows among those that a fold trains on.
fn extracted(rows: &[Row], labelled: &Dataset, split: &Split) -> Result<Lexicon> {
    let counting = Counting::plain();
    let (mut gatherer, mut gathered) = (Gatherer::new(builtin(), &counting), Gathered::default());
    for row in split.train.iter().map(|&row| &rows[labelled.origins[row]]) {
        gatherer.add(&row.text, row.label.trim_end_matches('+'), &mut gathered);
    }
    let mut counts = Counts::new(counting);
    counts.add(&gathered)?;
    let found = extract(builtin(), &counts, ExtractOptions { top: EXTRACTED, min_count: 2, phrases: 1 }, None)?;
    Ok(found.into_iter().filter(|own| own.keep).map(|own| Entry::new(own.term, own.score)).collect())
}
