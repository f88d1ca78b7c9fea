//! Chapter 7: d-grams against n-grams.

use std::collections::HashSet;

use anyhow::{Context, Result};
use sentira::{
    Classifier, Learner, Negation, Recipe, Trainer, builtin, evaluate::Measures, experiment::cross_validate,
};

use super::{Published, Tables, beside, markdown};
use crate::data::{Data, Row, dataset, recipe};

/// Each corpus's language and domains. The thesis's English music reviews have no stand-in.
const SETS: [(&str, &str, &[&str]); 2] = [
    ("en-amazon-multidomain", "en", &["dvd", "books", "electronics", "kitchen"]),
    ("fr-cls", "fr", &["dvd", "books", "music"]),
];
const LEARNERS: [(&str, Learner); 2] = [("SVM", Learner::Svm), ("naive Bayes", Learner::NaiveBayes)];
const FOLDS: usize = 10;
const TERMS_LISTED: usize = 10;

/// Unigrams, bigrams, d-grams and xd-grams.
fn recipes(language: &str, learner: Learner) -> Result<Vec<Recipe>> {
    let changed = |name: &str| {
        let mut recipe = Recipe { parser: Some(language.to_owned()), ..recipe(name)? };
        let own = &mut recipe.classifiers[0];
        // The chapter's n-grams are plain ones.
        *own = Classifier {
            learner,
            negation: if own.words.is_empty() { own.negation } else { Negation::None },
            ..own.clone()
        };
        Ok(recipe)
    };
    ["unigram-binary", "bigram-binary", "dgram", "xdgram"].into_iter().map(changed).collect()
}

pub fn tables(data: &Data, published: &Published) -> Result<Tables> {
    let (mut lines, mut strongest) = (Vec::new(), Vec::new());
    for (corpus, language, domains) in SETS {
        let (mut rows, mut seen) = (data.pooled(corpus)?, HashSet::new());
        rows.retain(|row| row.is_polar() && seen.insert(row.text.clone()));
        let mut accuracies = LEARNERS.map(|_| Vec::new());
        for &domain in domains {
            let dataset =
                dataset(&Vec::<Row>::from_iter(rows.iter().filter(|row| row.domain == domain).cloned()), None)?;
            let whole_triples = Classifier {
                dgrams: vec![0],
                prune: Vec::new(),
                weight: sentira::Weight::NbRatio,
                ..recipe("dgram")?.classifiers.remove(0)
            };
            let first = Trainer::new(
                builtin(),
                &dataset,
                &Recipe { classifiers: vec![whole_triples], ..recipes(language, Learner::Svm)?.remove(0) },
            )?;
            if domain == "dvd" {
                strongest.extend(
                    first.train().0.card().training.clone().context("it was trained")?.strongest.into_iter().rev(),
                );
            }
            let folds = first.folds(FOLDS)?;
            for ((_, learner), accuracies) in LEARNERS.into_iter().zip(&mut accuracies) {
                let accuracy =
                    |recipe| Ok(Measures::of(&cross_validate(&first.with_recipe(&dataset, recipe)?, &folds)).accuracy);
                accuracies.push(recipes(language, learner)?.iter().map(accuracy).collect::<Result<Vec<_>>>()?);
            }
        }
        for ((learner, _), accuracies) in LEARNERS.into_iter().zip(accuracies) {
            let mean = |rows: &[Vec<f64>]| {
                Vec::from_iter((0..4).map(|column| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64))
            };
            let paper = &published[&format!("7.1 {language} {learner}")];
            for (index, (domain, own)) in domains.iter().zip(&accuracies).enumerate() {
                let paper = paper.get(index).filter(|_| ["dvd", "books", "music"].contains(domain));
                lines.push((
                    format!("{language}, {learner}, {domain}"),
                    beside(own.iter().copied(), paper.map_or(&[], Vec::as_slice)),
                ));
            }
            lines.push((format!("**{language}, {learner}, mean**"), beside(mean(&accuracies), &mean(paper))));
        }
    }
    let ranks = (0..TERMS_LISTED).map(|rank| {
        let term = |terms: &Vec<sentira::StrongTerm>| {
            terms.get(rank).map_or(String::new(), |own| own.term.replace(['(', ')', ',', '|'], ""))
        };
        ((rank + 1).to_string(), strongest.iter().map(term).collect())
    });
    Ok(vec![
        ("7.1", markdown(&["", "Unigrams", "Bigrams", "`dgram`", "`xdgram`"], lines)),
        (
            "7.2",
            markdown(&["", "English, positive", "English, negative", "French, positive", "French, negative"], ranks),
        ),
    ])
}
