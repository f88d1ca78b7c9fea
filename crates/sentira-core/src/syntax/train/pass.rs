//! The loss of some sentences, and its gradient.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{
    lstm::{Lstm, Schedule},
    weights::{Floats, Weights, add},
};
use crate::syntax::{net::shape::*, spelling::CLUES};

/// A clue with no embedding.
pub(super) const NO_CLUE: u32 = u32::MAX;

/// What each morphological feature counts for, beside the tag, the head and the relation.
const FEATURE_WEIGHT: f32 = 0.3;

/// A word, with what is known to be right for it.
#[derive(Clone)]
pub(super) struct Example {
    pub clues: [u32; CLUES],
    /// A further clue, which parsing never gives, for a word that follows other conventions.
    pub mark: Option<u32>,
    /// For each of the tagger's choices.
    pub answers: Vec<Option<usize>>,
    /// An index into the sentence; its own for the root.
    pub head: Option<usize>,
    pub relation: Option<usize>,
}

impl Example {
    pub fn embeddings(&self) -> impl Iterator<Item = usize> {
        self.clues.into_iter().filter(|&clue| clue != NO_CLUE).chain(self.mark).map(|clue| clue as usize)
    }
}

/// What every pass shares.
pub(super) struct Lesson<'a> {
    pub weights: &'a Weights,
    pub choices: &'a [Range<usize>],
    pub relations: usize,
    pub dropout: &'a Dropout,
}

/// A long run of factors, each zero or a little over one. A row takes its own from a random place.
pub(super) struct Dropout(Vec<f32>);

impl Dropout {
    pub fn new(share: f32, rng: &mut fastrand::Rng) -> Self {
        Self((0..8192).map(|_| if rng.f32() < share { 0.0 } else { 1.0 / (1.0 - share) }).collect())
    }

    /// The same seed drops the same values, so a slope is dropped with the value that it belongs to.
    fn apply(&self, values: &mut [f32], width: usize, part: Range<usize>, seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        dispatch!(Level::new(), _ => for row in values.chunks_exact_mut(width) {
            let factors = &self.0[rng.usize(..self.0.len() - width)..];
            row[part.clone()].iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
        });
    }
}

#[derive(Default)]
pub(super) struct Pass {
    /// For each map.
    pub gradients: Vec<Floats>,
    /// The slopes of each word's embedding, once it has run.
    pub input_slopes: Floats,
    lstms: Vec<Lstm>,
    inputs: Floats,
    states: Floats,
    state_slopes: Floats,
    pub outputs: Floats,
    output_slopes: Floats,
}

/// Replaces scores with the slopes of their cross-entropy, times `weight`, and returns that loss.
fn cross_entropy(scores: &mut [f32], right: Option<usize>, weight: f32) -> f32 {
    let Some(right) = right else {
        scores.fill(0.0);
        return 0.0;
    };
    let largest = scores.iter().copied().fold(f32::MIN, f32::max);
    let own = scores[right] - largest;
    // Most scores are far behind, and need no exponential.
    scores.iter_mut().for_each(|score| *score = if *score > largest - 12.0 { (*score - largest).exp() } else { 0.0 });
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score *= weight / total);
    scores[right] -= weight;
    weight * (total.ln() - own)
}

impl Pass {
    /// Adds to the gradients, and returns the loss. The longest sentence comes first.
    pub fn run(&mut self, lesson: &Lesson, sentences: &[Vec<Example>], seed: u64) -> f32 {
        let Lesson { weights: Weights { embeddings, maps }, dropout, .. } = lesson;
        self.gradients.extend(maps[self.gradients.len()..].iter().map(|map| Floats::zeros(map.values.len())));
        self.lstms.resize_with(maps.len() / 4 * 2, Lstm::default);
        let schedule = Schedule::new(&Vec::from_iter(sentences.iter().map(Vec::len)));
        let count = sentences.iter().map(Vec::len).sum::<usize>();
        let (layers, heads) = maps.as_chunks::<4>();
        let drop = |values: &mut [f32], layer: usize| {
            dropout.apply(values, values.len() / count, 0..values.len() / count, seed + layer as u64)
        };

        self.inputs.reset(count * EMBEDDING);
        for (sum, word) in self.inputs.chunks_exact_mut(EMBEDDING).zip(sentences.iter().flatten()) {
            word.embeddings().for_each(|clue| add(sum, &embeddings[clue]));
        }
        self.states.reset(count * STATE);
        for (layer, (maps, lstms)) in layers.iter().zip(self.lstms.chunks_exact_mut(2)).enumerate() {
            drop(&mut self.inputs, layer);
            for (direction, (maps, lstm)) in maps.as_chunks().0.iter().zip(lstms).enumerate() {
                lstm.forward(maps, &schedule, direction, &self.inputs, &mut self.states);
            }
            self.inputs.reset(count * STATE);
            self.inputs.copy_from_slice(&self.states);
        }
        drop(&mut self.inputs, layers.len());
        heads[0].forward(&self.inputs, &mut self.outputs);
        self.output_slopes.reset(self.outputs.len());
        let loss = self.tag(lesson, sentences)
            + self.attach(lesson, sentences, seed + 100)
            + self.label(lesson, sentences, seed + 101);

        heads[0].add_gradient(&self.inputs, &self.output_slopes, true, &mut self.gradients[4 * layers.len()]);
        self.input_slopes.reset(count * STATE);
        heads[0].add_backward(&self.output_slopes, &mut self.input_slopes);
        self.state_slopes.reset(count * STATE);
        for (layer, (maps, lstms)) in layers.iter().zip(self.lstms.chunks_exact_mut(2)).enumerate().rev() {
            drop(&mut self.input_slopes, layer + 1);
            add(&mut self.state_slopes, &self.input_slopes);
            self.input_slopes.reset(count * maps[0].inputs);
            for (direction, (maps, lstm)) in maps.as_chunks().0.iter().zip(lstms).enumerate() {
                let gradients = &mut self.gradients.as_chunks_mut().0[2 * layer + direction];
                lstm.backward(maps, &schedule, direction, &self.state_slopes, &mut self.input_slopes, gradients);
            }
        }
        drop(&mut self.input_slopes, 0);
        loss
    }

    fn tag(&mut self, lesson: &Lesson, sentences: &[Vec<Example>]) -> f32 {
        let rows = self.output_slopes.chunks_exact_mut(OUTPUTS).zip(self.outputs.chunks_exact(OUTPUTS));
        let mut loss = 0.0;
        for ((slopes, outputs), word) in rows.zip(sentences.iter().flatten()) {
            for (choice, &answer) in lesson.choices.iter().zip(&word.answers) {
                slopes[choice.clone()].copy_from_slice(&outputs[choice.clone()]);
                loss += cross_entropy(
                    &mut slopes[choice.clone()],
                    answer,
                    if choice.start == 0 { 1.0 } else { FEATURE_WEIGHT },
                );
            }
        }
        loss
    }

    fn attach(&mut self, Lesson { weights, dropout, .. }: &Lesson, sentences: &[Vec<Example>], seed: u64) -> f32 {
        let (index, mut loss) = (weights.maps.len() - 2, 0.0);
        let (map, [mut dependents, mut queries, mut query_slopes]) = (&weights.maps[index], <[Floats; 3]>::default());
        self.outputs.chunks_exact_mut(OUTPUTS).for_each(|row| rectify(&mut row[Outputs::ARCS]));
        dropout.apply(&mut self.outputs, OUTPUTS, Outputs::ARCS, seed);
        let (outputs, slopes) =
            (self.outputs.as_chunks::<OUTPUTS>().0, self.output_slopes.as_chunks_mut::<OUTPUTS>().0);
        dependents.reset(outputs.len() * ARC);
        dependents
            .chunks_exact_mut(ARC)
            .zip(outputs)
            .for_each(|(own, row)| own.copy_from_slice(&row[Outputs::DEPENDENT]));
        map.forward(&dependents, &mut queries);
        query_slopes.reset(queries.len());

        let (mut first, mut scores) = (0, Vec::new());
        dispatch!(Level::new(), _ => for words in sentences {
            let own = first..first + words.len();
            let queries = &queries.as_chunks::<QUERY>().0[own.clone()];
            score_arcs(&outputs[own.clone()], queries, &mut scores);
            for (word, scores) in scores.chunks_exact_mut(words.len()).enumerate() {
                loss += cross_entropy(scores, words[word].head, 1.0);
                let query_slopes = &mut query_slopes.as_chunks_mut::<QUERY>().0[first + word];
                for (head, &slope) in scores.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
                    query_slopes[distance(word, head)] += slope;
                    for lane in 0..if head == word { 0 } else { ARC } {
                        query_slopes[lane] += slope * outputs[first + head][Outputs::HEAD.start + lane];
                        slopes[first + head][Outputs::HEAD.start + lane] += slope * queries[word][lane];
                    }
                }
            }
            first = own.end;
        });

        map.add_gradient(&dependents, &query_slopes, true, &mut self.gradients[index]);
        dependents.fill(0.0);
        map.add_backward(&query_slopes, &mut dependents);
        for ((slopes, outputs), own) in slopes.iter_mut().zip(outputs).zip(dependents.chunks_exact(ARC)) {
            slopes[Outputs::DEPENDENT].copy_from_slice(own);
            pass_rectified(&mut slopes[Outputs::ARCS], &outputs[Outputs::ARCS]);
        }
        dropout.apply(&mut self.output_slopes, OUTPUTS, Outputs::ARCS, seed);
        loss
    }

    fn label(
        &mut self,
        Lesson { weights, dropout, relations, .. }: &Lesson,
        sentences: &[Vec<Example>],
        seed: u64,
    ) -> f32 {
        let (index, mut first, mut arcs) = (weights.maps.len() - 1, 0, Vec::new());
        for words in sentences {
            let arc = |(word, own): (usize, &Example)| {
                Some((Outputs::for_label(first + word, first + own.head?), own.relation?))
            };
            arcs.extend(words.iter().enumerate().filter_map(arc));
            first += words.len();
        }
        let (map, [mut sums, mut scores, mut slopes]) = (&weights.maps[index], <[Floats; 3]>::default());
        sums.reset(arcs.len() * RELATIONS);
        for (sum, (parts, _)) in sums.chunks_exact_mut(RELATIONS).zip(&arcs) {
            parts.iter().for_each(|part| add(sum, &self.outputs[part.clone()]));
        }
        rectify(&mut sums);
        dropout.apply(&mut sums, RELATIONS, 0..RELATIONS, seed);
        map.forward(&sums, &mut scores);
        let mut loss = 0.0;
        for (scores, &(_, relation)) in scores.chunks_exact_mut(RELATIONS).zip(&arcs) {
            scores[*relations..].fill(0.0);
            loss += cross_entropy(&mut scores[..*relations], Some(relation), 1.0);
        }

        map.add_gradient(&sums, &scores, true, &mut self.gradients[index]);
        slopes.reset(sums.len());
        map.add_backward(&scores, &mut slopes);
        pass_rectified(&mut slopes, &sums);
        dropout.apply(&mut slopes, RELATIONS, 0..RELATIONS, seed);
        for (slopes, (parts, _)) in slopes.chunks_exact(RELATIONS).zip(&arcs) {
            parts.iter().for_each(|part| add(&mut self.output_slopes[part.clone()], slopes));
        }
        loss
    }
}

/// A value that was rectified to zero has no slope.
fn pass_rectified(slopes: &mut [f32], values: &[f32]) {
    slopes.iter_mut().zip(values).for_each(|(slope, &value)| *slope = if value > 0.0 { *slope } else { 0.0 });
}

#[cfg(test)]
mod tests {
    use super::{super::weights::Map, *};
    use crate::{
        storage::{Key, KeyTable},
        syntax::net::{Embedding, Network, Workspace},
    };

    fn weights(rng: &mut fastrand::Rng) -> Weights {
        Weights {
            embeddings: (0..12).map(|_| [(); EMBEDDING].map(|()| rng.f32() - 0.5)).collect(),
            maps: Map::all(2, rng),
        }
    }

    fn sentences(rng: &mut fastrand::Rng) -> Vec<Vec<Example>> {
        let mut word = |index: usize, len: usize| Example {
            clues: [(); CLUES].map(|()| rng.u32(..12)),
            mark: None,
            answers: vec![Some(rng.usize(..17)), Some(rng.usize(..3))],
            head: Some((index + 1).min(len - 1)),
            relation: (index + 1 < len).then(|| rng.usize(..5)),
        };
        [7, 4, 1].map(|len| (0..len).map(|index| word(index, len)).collect()).into()
    }

    fn run(weights: &Weights, dropout: &Dropout, sentences: &[Vec<Example>]) -> (f32, Pass) {
        let mut pass = Pass::default();
        (pass.run(&Lesson { weights, choices: &[0..17, 17..20], relations: 5, dropout }, sentences, 1), pass)
    }

    #[test]
    fn each_gradient_agrees_with_a_finite_difference() {
        const STEP: f32 = 0.002;
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut weights, sentences, dropout) = (weights(&mut rng), sentences(&mut rng), Dropout::new(0.3, &mut rng));
        for (map, gradient) in run(&weights, &dropout, &sentences).1.gradients.iter().enumerate() {
            let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let mut loss_after = |step: f32| {
                weights.maps[map]
                    .values
                    .iter_mut()
                    .zip(gradient.iter())
                    .for_each(|(value, slope)| *value += step * slope / length);
                run(&weights, &dropout, &sentences).0
            };
            let [up, down, _] = [STEP, -2.0 * STEP, STEP].map(&mut loss_after);
            let slope = (up - down) / (2.0 * STEP);
            assert!((slope / length - 1.0).abs() < 0.03, "map {map}: {slope} against {length}");
        }
    }

    #[test]
    fn the_network_in_bytes_gives_the_same_outputs() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (weights, sentences) = (weights(&mut rng), sentences(&mut rng));
        let network = Network {
            clues: KeyTable::of(&Vec::from_iter((0..12).map(|clue| (Key::of_number(clue.into()), clue)))),
            embeddings: Vec::from_iter(weights.embeddings.iter().map(Embedding::of)).into(),
            maps: weights.maps.iter().map(Map::quantised).collect(),
        };
        let (words, mut space) =
            (sentences[0].iter().map(|word| word.clues.map(|clue| Key::of_number(clue.into()))), Workspace::default());
        network.read(&Vec::from_iter(words), 5, &mut space);
        let (_, pass) = run(&weights, &Dropout::new(0.0, &mut rng), &sentences);
        let pairs = || space.outputs.as_flattened().iter().zip(pass.outputs.iter());
        let [error, size] = [pairs().map(|(a, b)| (a - b).abs()).sum::<f32>(), pairs().map(|(_, b)| b.abs()).sum()];
        assert!(error < 0.03 * size, "{error} of {size}");
    }
}
