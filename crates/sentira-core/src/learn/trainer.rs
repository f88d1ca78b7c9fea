//! The training loop: AdamW for the shared weights, and AdaGrad for each word's offset, which
//! leaves a rare word close to its prior.

use serde::{Deserialize, Serialize};

use super::{
    goal::Example,
    student::{Dense, Pass, Readout, Student, WordPriors, add},
};
use crate::{
    features::{PLACES, Vocabulary},
    network::{Network, WIDTH},
};

/// How a network is shaped and trained.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainingSettings {
    /// How far to each side each convolution reads: at most 8 of them, none over 16.
    pub dilations: Vec<usize>,
    /// Passes over the examples.
    pub epochs: usize,
    /// Examples in one step.
    pub batch: usize,
    /// The peak learning rate of the shared weights; it falls in a line to zero.
    pub rate: f64,
    /// The same for the words' offsets.
    pub word_rate: f64,
    /// How strongly the shared weights are pulled to zero.
    pub decay: f64,
    /// The share of embedding values that are hidden at random.
    pub dropout: f64,
    /// The share of words that are read as unknown.
    pub word_dropout: f64,
    /// A longer example is read as a random run of this many words.
    pub longest: usize,
    /// Seeds the first weights, the order of examples and the dropout.
    pub seed: u64,
}

/// What training starts from.
pub struct Start<'a> {
    /// What is known of the words.
    pub priors: &'a WordPriors,
    /// A network to take the weights of, and which of its words may then change.
    pub tuned: Option<(&'a Network, &'a [bool])>,
    /// For each label, how many times that network's polarity its logit starts as.
    pub leanings: &'a [f64],
}

struct AdamW {
    mean: Dense,
    square: Dense,
    steps: i32,
}

impl AdamW {
    const MEAN_DECAY: f32 = 0.9;
    const SQUARE_DECAY: f32 = 0.995;

    /// Takes a step, and clears the gradient.
    fn step(&mut self, weights: &mut Dense, gradient: &mut Dense, rate: f32, decay: f32) {
        self.steps += 1;
        let correction = (1.0 - Self::SQUARE_DECAY.powi(self.steps)).sqrt() / (1.0 - Self::MEAN_DECAY.powi(self.steps));
        let moments = self.mean.values().iter_mut().zip(self.square.values());
        for ((weight, slope), (mean, square)) in weights.values().iter_mut().zip(gradient.values()).zip(moments) {
            // The tiny terms keep idle moments from becoming subnormal, which is slow.
            *mean += (1.0 - Self::MEAN_DECAY) * (*slope - *mean) + 1e-20;
            *square += (1.0 - Self::SQUARE_DECAY) * (*slope * *slope - *square) + 1e-20;
            *weight -= rate * (correction * *mean / (square.sqrt() + 1e-6) + decay * *weight);
            *slope = 0.0;
        }
    }
}

/// Trains a network, calling `after_epoch` with each epoch's mean loss.
pub fn train_network(
    examples: &[Example],
    Start { priors, tuned, leanings }: Start,
    settings: &TrainingSettings,
    mut after_epoch: impl FnMut(f64),
) -> (Network, Readout) {
    let mut rng = fastrand::Rng::with_seed(settings.seed);
    let mut dense = Dense::random(priors, settings.dilations.len(), &mut rng);
    tuned.iter().for_each(|(network, _)| dense.inherit(network, settings.dilations.len(), leanings));
    let mut gradient = dense.zeroed();
    let mut optimiser = AdamW { mean: dense.zeroed(), square: dense.zeroed(), steps: 0 };
    let offsets = tuned.map_or_else(|| vec![[0.0; WIDTH]; priors.shared.len()], |own| own.0.embeddings().collect());
    let places = vec![[0.0; WIDTH]; if examples.iter().all(|own| own.places.is_empty()) { 0 } else { PLACES }];
    let (mut offset_squares, mut place_squares) = (vec![1.0f32; offsets.len()], [1.0; PLACES]);
    let mut student = Student { priors, dilations: &settings.dilations, dense, offsets, places };
    let (mut pass, mut ids) = (Pass::new(&student), Vec::new());
    let masks = dropout_masks(settings.dropout, &mut rng);

    let mut order: Vec<&Example> = examples.iter().filter(|example| !example.ids.is_empty()).collect();
    let steps = (settings.epochs * order.len().div_ceil(settings.batch)) as f64;
    for _ in 0..settings.epochs {
        rng.shuffle(&mut order);
        let mut loss = 0.0;
        for batch in order.chunks(settings.batch) {
            crate::stop::check();
            let progress = f64::from(optimiser.steps + 1) / steps;
            let schedule = (progress * 50.0).min(1.0 - progress);
            let transposed = student.dense.transposed();
            for example in batch {
                let len = example.ids.len().min(settings.longest);
                let first = rng.usize(..=example.ids.len() - len);
                let (words, places) =
                    (&example.ids[first..][..len], example.places.get(first..first + len).unwrap_or_default());
                // A short text rests on each of its words.
                let word_dropout = if len > 5 { settings.word_dropout } else { 0.0 };
                ids.clear();
                ids.extend(words.iter().map(|&id| {
                    if rng.f64() < word_dropout { Vocabulary::UNKNOWN } else { priors.shared[id as usize] }
                }));
                pass.keep.clear();
                pass.keep.extend((0..len).map(|_| masks[rng.usize(..masks.len())]));

                let pooled = student.forward(&ids, places, &mut pass);
                loss += student.backward(example, &pooled, &transposed, &mut pass, &mut gradient);
                let rate = (settings.word_rate * schedule) as f32;
                let may_change = |id: usize| tuned.is_none_or(|(_, may_change)| may_change[id]);
                for (id, error) in ids.iter().map(|&id| id as usize).zip(&pass.errors).filter(|&(id, _)| may_change(id))
                {
                    adagrad(&mut student.offsets[id], &mut offset_squares[id], error, rate);
                }
                for (place, error) in places.iter().map(|&place| usize::from(place)).zip(&pass.errors) {
                    adagrad(&mut student.places[place], &mut place_squares[place], error, rate);
                }
            }
            optimiser.step(&mut student.dense, &mut gradient, (settings.rate * schedule) as f32, settings.decay as f32);
        }
        after_epoch(loss / order.len() as f64);
    }
    // Labels that only some examples have are there to shape the states.
    let labels = examples.iter().map(|own| own.goal.labels()).min();
    (student.export(), student.readout(labels.unwrap_or(0)))
}

#[inline]
fn adagrad(row: &mut [f32; WIDTH], square: &mut f32, error: &[f32; WIDTH], rate: f32) {
    *square += error.iter().map(|slope| slope * slope).sum::<f32>();
    add(row, error, -rate / square.sqrt());
}

/// A stock of masks to draw from, which is much quicker than a random number for every value.
fn dropout_masks(dropout: f64, rng: &mut fastrand::Rng) -> Vec<[f32; WIDTH]> {
    let kept = (1.0 / (1.0 - dropout)) as f32;
    (0..2048).map(|_| std::array::from_fn(|_| if rng.f64() < dropout { 0.0 } else { kept })).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        learn::Goal,
        network::{Pooled, Workspace},
    };

    const GOOD: u32 = 1;
    const BAD: u32 = 2;
    const NOT: u32 = 3;

    /// Fillers around "good" or "bad", which a "not" just before reverses: no bag of words can learn it.
    fn example(rng: &mut fastrand::Rng) -> Example {
        let mut ids: Vec<u32> = (0..8).map(|_| rng.u32(4..12)).collect();
        let (at, good, negated) = (rng.usize(4..8), rng.bool(), rng.bool());
        ids[at] = if good { GOOD } else { BAD };
        ids[if negated { at - 1 } else { 0 }] = NOT;
        let target = if good != negated { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] };
        Example { ids, places: Vec::new(), goal: Goal::Polarity(target, None), weight: 1.0 }
    }

    #[test]
    fn learns_negation_and_repeats_itself() {
        let mut rng = fastrand::Rng::with_seed(5);
        let vectors = (0..12).map(|_| std::array::from_fn(|_| 2.0 * rng.f32() - 1.0)).collect();
        let priors = WordPriors { vectors, shared: (0..12).collect() };
        let examples: Vec<_> = (0..700).map(|_| example(&mut rng)).collect();
        let (train, test) = examples.split_at(600);
        let settings = TrainingSettings {
            dilations: vec![1],
            epochs: 4,
            batch: 8,
            rate: 0.01,
            word_rate: 0.1,
            decay: 0.0,
            dropout: 0.05,
            word_dropout: 0.0,
            longest: 64,
            seed: 1,
        };
        let polarities = || {
            let (network, _) =
                train_network(train, Start { priors: &priors, tuned: None, leanings: &[] }, &settings, |_| {});
            let (mut workspace, mut votes) = (Workspace::default(), Vec::new());
            let polarity = |example: &Example| {
                network.vote(&example.ids, |&id| id, &mut workspace, &mut votes);
                Pooled::of(&votes).polarity
            };
            test.iter().map(polarity).collect::<Vec<_>>()
        };
        let first = polarities();
        assert!(
            first
                .iter()
                .zip(test)
                .all(|(&polarity, example)| (polarity > 0.0) == matches!(example.goal, Goal::Polarity([0.0, ..], _)))
        );
        assert_eq!(first, polarities());
    }
}
