//! A classifier's weighted terms alone, for another learner.

use super::{
    Parts, TrainError, Trainer,
    corpus::Corpus,
    design::Design,
    export::{Folded, Kept},
    lesson::Lesson,
    revisions::Revisions,
    suit,
};
use crate::{
    dataset::Dataset,
    labels::Labels,
    linear::{Block, Decoder},
    model::Model,
    recipe::Recipe,
};

/// What makes vectors of texts, by [`Analyzer::vectorize`](crate::model::Analyzer::vectorize).
pub struct Vectorizer {
    /// It holds the terms and their weights, and is saved as any model is. Its labels mean nothing.
    pub model: Model,
    /// The term in each column.
    pub terms: Vec<String>,
}

impl Vectorizer {
    /// Weighs the terms of a recipe's first classifier on every row. A weight that depends on the labels is signed if
    /// there are two, and is otherwise its root mean square over them.
    pub fn new(base: &Model, dataset: &Dataset, recipe: &Recipe) -> Result<Self, TrainError> {
        suit::check_base(base)?;
        let corpus = Corpus::new(base, dataset, false, Revisions::default());
        let (trainer, rows) = (Trainer::of_corpus(base, corpus, recipe, None, &Default::default())?, dataset.rows());
        let (corpus, classifier) = (&*trainer.corpus, &trainer.recipe.classifiers[0]);
        let design = Design::new(corpus, Lesson::new(corpus, &trainer.recipe, classifier, &rows), classifier);
        let blocks = design.parts.iter().map(|(matrix, own)| {
            let ids = Vec::from_iter((0..own.squares.len() as u32).filter(|&id| own.squares[id as usize] > 0.0));
            let line = |id: usize| {
                let sign = if own.is_against.get(id) == Some(&true) { -1.0 } else { 1.0 };
                [own.squares[id], sign * own.squares[id].sqrt()]
            };
            let (source, rows) = (&corpus.matrices[*matrix], ids.iter().flat_map(|&id| line(id as usize)).collect());
            let block =
                Block { field: source.field, terms: source.terms.clone(), views: vec![own.view], len: ids.len() };
            Kept { matrix: *matrix, block, ids, rows }
        });
        let blocks = Vec::from_iter(blocks.filter(|own| !own.ids.is_empty()));
        let terms =
            corpus.names(&Vec::from_iter(blocks.iter().flat_map(|own| own.ids.iter().map(|&id| (own.matrix, id)))));
        if terms.is_empty() {
            return Err(TrainError("no term has a weight; give more texts, or lower min_rows".into()));
        }
        let silent = Parts::silent(corpus, Decoder { lean: vec![0.0], spread: 1.0 });
        let mut model =
            trainer.assemble(Parts { linear: Folded::of_terms(blocks).into_linear(corpus), ..silent }, &rows);
        model.labels = Labels::of_outputs(1);
        Ok(Self { model, terms })
    }
}
