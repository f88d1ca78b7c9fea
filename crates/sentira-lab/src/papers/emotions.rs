//! Chapter 11: flat and hierarchical classifiers, rules and their union, on GoEmotions.

use std::sync::Arc;

use anyhow::{Context, Result};
use sentira::{
    Classifier, Dataset, Recipe, Rules, Trainer, builtin,
    evaluate::{Outcome, Report, predict},
    lexicon::{Categories, read_categories},
};

use super::{Published, Tables, beside, markdown};
use crate::data::{Data, dataset_of_lists};

pub fn tables(data: &Data, _: &Published) -> Result<Tables> {
    let train = dataset_of_lists(&data.corpus("en-goemotions", "train")?, None)?;
    let test = dataset_of_lists(&data.corpus("en-goemotions", "test")?, Some(&train.labels))?;
    let mut categories = Categories::default();
    for name in ["en-general-inquirer", "en-anew"] {
        categories.merge(read_categories(&sentira_io::read_text(
            &data.folder.join(format!("lexicons/{name}/lexicon.tsv.gz")),
        )?)?);
    }
    let rules: Rules = include_str!("../../../../examples/goemotions.rules").parse()?;
    let learnt =
        Recipe { categories: Arc::new(categories), ..include_str!("../../../../examples/goemotions.toml").parse()? };
    let first = Trainer::new(builtin(), &train, &learnt)?;
    let outcomes = |recipe: &Recipe| -> Result<_> {
        Ok(predict(&first.with_recipe(&train, recipe)?.fit(&train.rows()), &test, &test.rows()))
    };
    let measure = |recipe: &Recipe| outcomes(recipe).map(|own| Report::new(&test, &own));

    let flat = learnt.part(None);
    let bare = Classifier { words: Vec::new(), ..flat.classifiers[0].clone() };
    let features = [
        ("General Inquirer", Classifier { categories: true, ..bare.clone() }),
        ("D-grams", Classifier { dgrams: vec![1], ..bare.clone() }),
        ("Unigrams", Classifier { words: vec![1], ..bare.clone() }),
        ("Bigrams", Classifier { words: vec![2], ..bare }),
    ];
    let (mut alone, mut compared) = (Vec::new(), Vec::new());
    for (name, own) in features {
        let at_nodes = learnt.hierarchy.keys().map(|node| Classifier { node: Some(node.clone()), ..own.clone() });
        let tree = measure(&Recipe { classifiers: at_nodes.collect(), ..learnt.clone() })?;
        let own = measure(&Recipe { classifiers: vec![own], ..flat.clone() })?;
        compared.push((name.to_owned(), beside([micro(&own), micro(&tree)].concat(), &[])));
        alone.push((name, own));
    }

    let union = first.fit(&train.rows());
    let combined = union.with_rules(rules.clone(), &Categories::default(), builtin())?;
    let of_rules = builtin().of_rules(rules, &Categories::default())?;
    let ruled = dataset_of_all(data, &of_rules)?;
    let of_nodes = Vec::from_iter(learnt.classifiers.iter().filter(|own| own.node.is_some()).cloned());
    let flat_outcomes = outcomes(&flat)?;
    let systems = [
        ("Random", Report::new(&test, &at_random(&train, &flat_outcomes))),
        ("Rules", Report::new(&ruled, &predict(&of_rules, &ruled, &ruled.rows()))),
        ("Flat", Report::new(&test, &flat_outcomes)),
        ("Hierarchy", measure(&Recipe { classifiers: of_nodes, ..learnt.clone() })?),
        ("Flat and hierarchy", Report::new(&test, &predict(&union, &test, &test.rows()))),
        ("All three", Report::new(&test, &predict(&combined, &test, &test.rows()))),
    ];
    let totals = systems
        .iter()
        .map(|(name, own)| ((*name).to_owned(), beside(micro(own).into_iter().chain([own.measures.macro_f1]), &[])));
    let measures = ["", "Flat, precision", "recall", "F1", "Hierarchy, precision", "recall", "F1"];
    Ok(vec![
        ("11.4", by_label(&train, &alone)?),
        ("11.5", markdown(&measures, compared)),
        ("11.6", by_label(&train, &systems)?),
        ("11.7", markdown(&["", "Precision", "Recall", "F1", "Macro-F1"], totals)),
    ])
}

/// The test rows with all their labels, whether or not a model has them.
fn dataset_of_all(data: &Data, model: &sentira::Model) -> Result<Dataset> {
    let rows = data.corpus("en-goemotions", "test")?;
    let lists = Vec::from_iter(rows.iter().map(|row| serde_json::json!(row.labels).to_string()));
    Ok(Dataset::with_labels(
        vec![sentira::Column::new("text", rows.iter().map(|row| &row.text))],
        &lists,
        model.labels().clone(),
    )?)
}

fn micro(Report { measures, .. }: &Report) -> [f64; 3] {
    [measures.micro_precision, measures.micro_recall, measures.micro_f1]
}

/// The same rows, each with the labels of a training row.
fn at_random(train: &Dataset, outcomes: &[Outcome]) -> Vec<Outcome> {
    let (mut rng, mut all) = (fastrand::Rng::with_seed(0), outcomes.to_vec());
    all.iter_mut().for_each(|own| own.predicted = Some(train.targets[rng.usize(..train.targets.len())].labels));
    all
}

fn by_label(train: &Dataset, columns: &[(&str, Report)]) -> Result<String> {
    let line = |label: &String| {
        let f1 = |(_, own): &(_, Report)| own.labels.iter().find(|own| own.label == *label).map(|own| own.f1);
        Some((label.clone(), beside(columns.iter().map(f1).collect::<Option<Vec<_>>>()?, &[])))
    };
    let lines =
        train.labels.names().iter().map(line).collect::<Option<Vec<_>>>().context("a label is in no test row")?;
    Ok(markdown(&Vec::from_iter([""].into_iter().chain(columns.iter().map(|own| own.0))), lines))
}
