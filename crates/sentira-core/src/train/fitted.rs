use rayon::prelude::*;

use super::{
    bayes::naive_bayes,
    corpus::Corpus,
    design::Design,
    lesson::Lesson,
    solver::{MOST_LANES, Problem, solve},
};
use crate::{
    linear::{LANES, RowAdder, View, add_dense},
    recipe::{Classifier, Learner, Recipe},
};

/// One classifier's weights. It has a column for each cost that it was trained at, and each output.
pub(super) struct Fitted {
    pub parts: Vec<FittedPart>,
    /// For each number of a row's summaries and each column; empty if they are not used.
    pub summary: Vec<f32>,
    pub bias: Vec<f32>,
}

pub(super) struct FittedPart {
    pub matrix: usize,
    pub view: View,
    /// A line for each term, as [`View`] lays it out, then [`LANES`] zeros.
    pub rows: Vec<f32>,
}

impl Fitted {
    pub fn new(corpus: &Corpus, recipe: &Recipe, classifier: &Classifier, costs: &[f64], rows: &[usize]) -> Self {
        let design = Design::new(corpus, Lesson::new(corpus, recipe, classifier, rows), classifier);
        let outputs = design.lesson.outputs;
        let solved: Vec<_> = if classifier.learner == Learner::NaiveBayes {
            costs.iter().map(|cost| naive_bayes(&design, 1.0 / cost)).collect()
        } else {
            let problems =
                costs.iter().flat_map(|&cost| (0..outputs).map(move |output| Problem { output, cost: cost as f32 }));
            let problems: Vec<_> = problems.collect();
            problems.par_chunks(MOST_LANES).map(|problems| solve(&design, classifier, problems, recipe.seed)).collect()
        };
        let mut lines: Vec<_> = solved.iter().map(|weights| weights.chunks(weights.len() / design.width())).collect();
        let mut add_next_feature =
            |out: &mut Vec<f32>| lines.iter_mut().for_each(|lines| out.extend(lines.next().unwrap_or_default()));

        let (mut parts, mut summary, mut bias) = (Vec::new(), Vec::new(), Vec::new());
        for (matrix, weighting) in &design.parts {
            let mut rows = Vec::with_capacity(weighting.squares.len() * (1 + costs.len() * outputs) + LANES);
            for &square in &weighting.squares {
                rows.push(square);
                add_next_feature(&mut rows);
            }
            rows.extend([0.0; LANES]);
            parts.push(FittedPart { matrix: *matrix, view: weighting.view, rows });
        }
        design.centres.iter().for_each(|_| add_next_feature(&mut summary));
        add_next_feature(&mut bias);
        // Whatever was centred for training is folded into the bias.
        bias.iter_mut().for_each(|bias| *bias += design.lesson.mean);
        add_dense(&design.centres.iter().map(|&(mean, _)| -mean).collect::<Vec<_>>(), &summary, &mut bias);
        Self { parts, summary, bias }
    }

    /// For each row, its columns.
    pub fn outputs(&self, corpus: &Corpus, rows: &[usize]) -> Vec<f32> {
        let mut all = self.bias.repeat(rows.len());
        let (width, mut sums) = (self.bias.len(), Vec::new());
        for part in &self.parts {
            let (adder, matrix) = (RowAdder::new(&[part.view], width), &corpus.matrices[part.matrix]);
            for (outputs, &row) in all.chunks_mut(width).zip(rows).filter(|_| !matrix.keys.is_empty()) {
                adder.add(matrix.row(row), &part.rows, &mut sums, outputs);
            }
        }
        for (outputs, &row) in all.chunks_mut(width).zip(rows) {
            add_dense(corpus.summary(row), &self.summary, outputs);
        }
        all
    }
}
