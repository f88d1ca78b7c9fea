//! Trains the network on a treebank. The result is the same on any number of threads.

mod course;
mod lstm;
mod matrix;
mod pass;
mod weights;

use std::cmp::Reverse;

pub(super) use course::Course;
use rayon::prelude::*;

use self::{
    pass::{Dropout, Example, Lesson, Pass},
    weights::{Floats, Map, Pace, Weights, adam, add},
};
use super::{
    inventory::Inventory,
    net::{Embedding, Network, shape::EMBEDDING},
};
use crate::storage::KeyTable;

const LAYERS: usize = 3;
const DROPOUT: f32 = 0.25;
/// At its height, a little way in; the rate then falls in a line to zero.
const PACE: Pace = Pace { rate: 0.008, decay: 0.15 };
/// A step's sentences are dealt into this many passes, whatever the number of threads.
const PASSES: usize = 2;

struct Optimiser {
    steps: i32,
    moments: Vec<Floats>,
    /// An embedding takes steps only when it is used.
    embedding_steps: Vec<i32>,
    embedding_moments: Vec<[f32; 2 * EMBEDDING]>,
    embedding_gradients: Vec<[f32; EMBEDDING]>,
}

impl Optimiser {
    fn new(Weights { embeddings, maps }: &Weights) -> Self {
        Self {
            steps: 0,
            moments: maps.iter().map(|map| Floats::zeros(2 * map.values.len())).collect(),
            embedding_steps: vec![0; embeddings.len()],
            embedding_moments: vec![[0.0; 2 * EMBEDDING]; embeddings.len()],
            embedding_gradients: vec![[0.0; EMBEDDING]; embeddings.len()],
        }
    }

    fn step(
        &mut self,
        Weights { embeddings, maps }: &mut Weights,
        passes: &mut [Pass; PASSES],
        hands: &[Vec<Vec<Example>>],
        pace: Pace,
    ) {
        self.steps += 1;
        let [first, second] = passes;
        let (slopes, gradients) =
            ([&first.input_slopes, &second.input_slopes], first.gradients.par_iter_mut().zip(&mut second.gradients));
        let dense = || {
            maps.par_iter_mut().zip(&mut self.moments).zip(gradients).for_each(
                |((map, moments), (gradient, other))| {
                    add(gradient, other);
                    other.fill(0.0);
                    adam(&mut map.values, gradient, moments, self.steps, pace);
                    map.refresh();
                },
            );
        };
        let sparse = || {
            let mut used = Vec::new();
            for (word, slopes) in hands
                .iter()
                .zip(slopes)
                .flat_map(|(hand, slopes)| hand.iter().flatten().zip(slopes.chunks_exact(EMBEDDING)))
            {
                for clue in word.embeddings() {
                    add(&mut self.embedding_gradients[clue], slopes);
                    used.push(clue);
                }
            }
            used.sort_unstable();
            used.dedup();
            let pace = Pace { decay: 0.0, ..pace };
            for clue in used {
                self.embedding_steps[clue] += 1;
                adam(
                    &mut embeddings[clue],
                    &mut self.embedding_gradients[clue],
                    &mut self.embedding_moments[clue],
                    self.embedding_steps[clue],
                    pace,
                );
            }
        };
        rayon::join(sparse, dense);
    }
}

/// Calls `after_epoch` with each epoch's number and its mean loss.
pub(super) fn train(
    course: Course,
    inventory: &Inventory,
    epochs: usize,
    seed: u64,
    mut after_epoch: impl FnMut(usize, f32),
) -> Network {
    let mut rng = fastrand::Rng::with_seed(seed);
    let embeddings =
        (0..course.keys.len().max(1)).map(|_| [(); EMBEDDING].map(|()| 0.05 * (2.0 * rng.f32() - 1.0))).collect();
    let mut weights = Weights { embeddings, maps: Map::all(LAYERS, &mut rng) };
    let (dropout, choices) = (Dropout::new(DROPOUT, &mut rng), Vec::from_iter(inventory.choices()));
    let (mut optimiser, mut passes) = (Optimiser::new(&weights), <[Pass; PASSES]>::default());
    for epoch in 0..epochs {
        let (steps, mut loss) = (course.steps(&mut rng), 0.0);
        for (step, sentences) in steps.iter().enumerate() {
            // A lone sentence is read twice, in two disguises.
            let sentences = sentences.iter().cycle().take(sentences.len().max(PASSES));
            let mut sentences = Vec::from_iter(sentences.map(|&index| course.disguised(index, &mut rng)));
            sentences.sort_by_key(|own| Reverse(own.len()));
            let mut hands = <[Vec<Vec<Example>>; PASSES]>::default();
            for sentence in sentences {
                let lightest = hands.iter_mut().min_by_key(|hand| hand.iter().map(Vec::len).sum::<usize>());
                lightest.into_iter().for_each(|hand| hand.push(sentence.clone()));
            }
            let lesson = Lesson {
                weights: &weights,
                choices: &choices,
                relations: inventory.relations.len(),
                dropout: &dropout,
            };
            let seeds = [(); PASSES].map(|()| rng.u64(..u64::MAX / 2));
            let losses =
                passes.par_iter_mut().zip(&hands).zip(seeds).map(|((pass, hand), seed)| pass.run(&lesson, hand, seed));
            loss += losses.collect::<Vec<_>>().iter().sum::<f32>();

            let done = (epoch as f32 + step as f32 / steps.len() as f32) / epochs as f32;
            let rate = PACE.rate * (0.01 + done / 0.03).min(1.0 - done);
            optimiser.step(&mut weights, &mut passes, &hands, Pace { rate, ..PACE });
        }
        after_epoch(epoch + 1, loss / course.sentences.iter().map(Vec::len).sum::<usize>() as f32);
    }
    Network {
        clues: KeyTable::of(&Vec::from_iter(course.keys.into_iter().zip(0..))),
        embeddings: Vec::from_iter(weights.embeddings.iter().map(Embedding::of)).into(),
        maps: weights.maps.iter().map(Map::quantised).collect(),
    }
}
