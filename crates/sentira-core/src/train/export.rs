//! Folds a blend of classifiers into one set of weights.

use super::{
    corpus::Corpus,
    fitted::Fitted,
    mix::Mix,
    selection::{Selection, fan},
};
use crate::{
    linear::{Block, LANES, Layout, Linear},
    recipe::{Classifier, Recipe},
    storage::KeyTable,
};

/// A block's terms that some classifier weighs, with their rows.
pub(super) struct Kept {
    pub matrix: usize,
    pub block: Block,
    pub ids: Vec<u32>,
    pub rows: Vec<f32>,
}

pub(super) struct Folded {
    pub blocks: Vec<Kept>,
    summary: Vec<f32>,
    bias: Vec<f32>,
}

impl Folded {
    /// `fitted` has each classifier at its chosen cost, or `None` if the blend has no use for it.
    pub fn new(corpus: &Corpus, recipe: &Recipe, selection: &Selection, fitted: &[Option<Fitted>]) -> Self {
        let (outputs, weights) = (corpus.dataset.labels.outputs(), &selection.blend.weights);
        let fans: Vec<_> = recipe.classifiers.iter().map(|classifier| fan(corpus, classifier.learner)).collect();
        // A classifier's own columns as the blend's outputs.
        let blended = |index: usize, own: &[f32], output: usize| {
            weights[index] as f32 * fans[index].as_ref().map_or_else(|| own[output], |fan| own[0] * fan[output])
        };
        let used = || fitted.iter().enumerate().filter_map(|(index, fitted)| Some((index, fitted.as_ref()?)));

        let mut bias: Vec<_> = selection.blend.bias.iter().map(|&bias| bias as f32).collect();
        let is_dense = recipe.classifiers.iter().any(Classifier::is_dense);
        let mut summary = vec![0.0; usize::from(is_dense) * corpus.dense_width * outputs];
        for (index, fitted) in used() {
            let lines = summary.chunks_mut(outputs).zip(fitted.summary.chunks(fitted.bias.len()));
            for (sums, own) in lines.chain([(&mut bias[..], &fitted.bias[..])]) {
                sums.iter_mut().enumerate().for_each(|(output, sum)| *sum += blended(index, own, output));
            }
        }
        for (matrix, &weight) in selection.opinions.iter().zip(&weights[fitted.len()..]) {
            summary.iter_mut().zip(matrix).for_each(|(sum, own)| *sum += weight as f32 * own);
        }

        let mut blocks = Vec::new();
        for (matrix, source) in corpus.matrices.iter().enumerate() {
            let parts = used().filter_map(|(index, fitted)| {
                Some((index, fitted.parts.iter().find(|part| part.matrix == matrix)?, 1 + fitted.bias.len()))
            });
            let parts: Vec<_> = parts.collect();
            let (mut ids, mut rows) = (Vec::new(), Vec::new());
            for id in 0..source.keys.len() {
                let lines = || {
                    parts.iter().map(|&(index, part, stride)| (index, part.view, &part.rows[id * stride..][..stride]))
                };
                if lines().any(|(_, view, line)| line[usize::from(!view.l2)..].iter().any(|&number| number != 0.0)) {
                    ids.push(id as u32);
                    for (index, _, line) in lines() {
                        rows.push(line[0]);
                        rows.extend((0..outputs).map(|output| blended(index, &line[1..], output)));
                    }
                }
            }
            let views = parts.iter().map(|(_, part, _)| part.view).collect();
            let block = Block { field: source.field, terms: source.terms.clone(), views, len: ids.len() };
            blocks.extend((!ids.is_empty()).then_some(Kept { matrix, block, ids, rows }));
        }
        if let Some(mix) = &selection.mix {
            let terms = blocks.iter_mut().flat_map(|kept| kept.rows.chunks_mut(1 + outputs).map(|line| &mut line[1..]));
            let mut old = Vec::new();
            terms.chain(summary.chunks_mut(outputs)).for_each(|weights| mix.weights(weights, &mut old));
        }
        Self { blocks, summary, bias: Mix::apply(selection.mix.as_ref(), bias) }
    }

    /// One with a single output, and nothing but these terms.
    pub fn of_terms(blocks: Vec<Kept>) -> Self {
        Self { blocks, summary: Vec::new(), bias: vec![0.0] }
    }

    pub fn into_linear(mut self, corpus: &Corpus) -> Linear {
        let (mut entries, mut blocks, mut all_rows) = (Vec::new(), Vec::new(), Vec::new());
        for (index, Kept { matrix, block, ids, rows }) in self.blocks.into_iter().enumerate() {
            entries.extend(ids.iter().map(|&id| Block::key(index, corpus.matrices[matrix].keys[id as usize])).zip(0..));
            all_rows.extend(rows);
            blocks.push(block);
        }
        all_rows.extend([0.0; LANES]);
        let encoded = self.summary.split_off(self.summary.len().min(corpus.network_width * self.bias.len()));
        let layout = Layout { blocks, summary: self.summary, encoded, bias: self.bias };
        Linear::new(layout, corpus.lists.clone(), KeyTable::of(&entries), all_rows.into())
    }
}
