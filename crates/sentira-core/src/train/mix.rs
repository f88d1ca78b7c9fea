//! A second stage after the blend. Each label's output gets a scale of its own, since a rare label's
//! classifier is timid. With few labels each may also speak for or against the others: a strong
//! "very good" is evidence for "good".

use super::blend::{Blend, Member};
use crate::{dataset::Dataset, labels::Task};

/// Up to this many classes are mixed with each other, and up to this many labels are scaled.
const MOST_MIXED: usize = 10;
const MOST_SCALED: usize = 100;
/// With fewer validation rows for each label, it would learn noise.
const ROWS_PER_LABEL: usize = 200;
const ENOUGH_ROWS: usize = 3000;
const PULL: f64 = 20.0;

pub(super) struct Mix {
    /// The output that each weight reads, and the one that it adds to.
    pairs: Vec<(usize, usize)>,
    blend: Blend,
}

impl Mix {
    /// `outputs` are the blend's, for `rows`.
    pub fn fit(dataset: &Dataset, rows: &[usize], outputs: &[f32]) -> Option<Self> {
        let width = dataset.labels.outputs();
        if !(2..=MOST_SCALED).contains(&width) || rows.len() < ENOUGH_ROWS.min(ROWS_PER_LABEL * width) {
            return None;
        }
        let mixes = dataset.labels.task() == Task::Classes && width <= MOST_MIXED;
        let pairs = (0..width).flat_map(|from| (0..width).map(move |to| (from, to)));
        let pairs: Vec<_> = pairs.filter(|(from, to)| mixes || from == to).collect();
        let member = |&(from, to): &(usize, usize)| Member {
            outputs: outputs.iter().skip(from).step_by(width).copied().collect(),
            only: Some(to),
            prior: f64::from(u8::from(from == to)),
            least: if from == to { 0.1 } else { f64::MIN },
            pull: PULL / width as f64,
        };
        Some(Self { blend: Blend::fit(dataset, rows, &pairs.iter().map(member).collect::<Vec<_>>()), pairs })
    }

    /// Mixes a term's weights, which have a number for each output. `old` is memory to work in.
    pub fn weights(&self, weights: &mut [f32], old: &mut Vec<f32>) {
        old.clear();
        old.extend(weights.iter_mut().map(std::mem::take));
        self.pairs
            .iter()
            .zip(&self.blend.weights)
            .for_each(|(&(from, to), &weight)| weights[to] += weight as f32 * old[from]);
    }

    /// Mixes the outputs of each row, if there is a mix.
    pub fn apply(mix: Option<&Self>, mut outputs: Vec<f32>) -> Vec<f32> {
        let (Some(mix), mut old) = (mix, Vec::new()) else { return outputs };
        for row in outputs.chunks_mut(mix.blend.bias.len()) {
            mix.weights(row, &mut old);
            row.iter_mut().zip(&mix.blend.bias).for_each(|(output, &bias)| *output += bias as f32);
        }
        outputs
    }
}
