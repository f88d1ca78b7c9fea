//! The network in floating point, with its gradients.
//!
//! A word's embedding is a learnt projection of a fixed vector, which carries what is known of it
//! from elsewhere, plus a free offset. Export adds the two, so the fixed vectors cost nothing later.
//! The loss is the cross-entropy of the three classes, plus half that of the strength where known.

use fearless_simd::Level;

use super::blocks::{Block, Row, add_outer_product, add_product, transposed};
use crate::network::{Layer, Network, ONE, Pooled, TAPS, Vote, WIDTH, sigmoid};

/// The range of an integer state; training keeps to it, so that rounding loses little.
const LOWEST: f32 = -128.0 / ONE;
const HIGHEST: f32 = 127.0 / ONE;
const STRENGTH_WEIGHT: f64 = 0.5;

/// A text to learn from.
#[derive(Clone)]
pub struct Example {
    /// Its units' ids.
    pub ids: Vec<u32>,
    /// The probabilities of negative, neutral and positive.
    pub target: [f32; 3],
    /// The probability that the feeling is strong, if known.
    pub strength: Option<f32>,
    /// How much it counts.
    pub weight: f32,
}

/// What is known of the words before training.
pub struct WordPriors {
    /// For each id in turn, its vector, in the same number of rows.
    pub vectors: Vec<[f32; WIDTH]>,
    /// For each id, the id whose embedding it has: its own, unless the two must be treated alike.
    pub shared: Vec<u32>,
}

impl WordPriors {
    fn rows_per_word(&self) -> usize {
        self.vectors.len() / self.shared.len()
    }
}

/// The weights that all words share, or their gradients: the projection's blocks, each
/// convolution's, the head's, and a last block that holds one bias row for each of those layers.
#[derive(Clone)]
pub(super) struct Dense {
    pub blocks: Vec<Block>,
    projection_len: usize,
}

impl Dense {
    pub fn random(priors: &WordPriors, layers: usize, rng: &mut fastrand::Rng) -> Self {
        let projection_len = priors.rows_per_word();
        let mut blocks = Vec::new();
        let mut add = |count: usize, deviation: f32| {
            let limit = deviation * (3.0 / (count * WIDTH) as f32).sqrt();
            let mut row = |_| std::array::from_fn(|_| limit * (2.0 * rng.f32() - 1.0));
            blocks.extend((0..count).map(|_| std::array::from_fn(&mut row)));
        };
        add(projection_len, 0.5);
        (0..layers).for_each(|_| add(TAPS, 0.5));
        add(1, 0.5);
        add(1, 0.0);
        Self { blocks, projection_len }
    }

    pub fn zeroed(&self) -> Self {
        Self { blocks: vec![[[0.0; WIDTH]; WIDTH]; self.blocks.len()], ..*self }
    }

    pub fn transposed(&self) -> Self {
        Self { blocks: self.blocks.iter().map(transposed).collect(), ..*self }
    }

    pub fn values(&mut self) -> &mut [f32] {
        self.blocks.as_flattened_mut().as_flattened_mut()
    }

    /// The first block of a convolution, or of the head, which is the layer after the last.
    fn first_block(&self, layer: usize) -> usize {
        self.projection_len + TAPS * layer
    }

    fn bias(&self, layer: usize) -> &Row {
        &self.blocks[self.blocks.len() - 1][layer]
    }

    fn add_to_bias(&mut self, layer: usize, errors: &[Row]) {
        let biases = self.blocks.len() - 1;
        errors.iter().for_each(|error| add(&mut self.blocks[biases][layer], error, 1.0));
    }
}

#[inline]
pub(super) fn add(row: &mut Row, other: &Row, factor: f32) {
    row.iter_mut().zip(other).for_each(|(value, other)| *value += factor * other);
}

/// A network that is being trained.
pub(super) struct Student<'a> {
    pub priors: &'a WordPriors,
    pub dilations: &'a [usize],
    pub dense: Dense,
    pub offsets: Vec<Row>,
}

/// One text's way through the network, kept for the way back.
pub(super) struct Pass {
    level: Level,
    /// For each block of the projection, the words' fixed vectors.
    vectors: Vec<Vec<Row>>,
    /// What each embedding value is multiplied by: dropout, and then zero where it was clipped.
    pub keep: Vec<Row>,
    /// The states before each convolution, and after the last.
    states: Vec<Vec<Row>>,
    sums: Vec<Row>,
    votes: Vec<Vote>,
    /// After `backward`, the gradient of each word's embedding.
    pub errors: Vec<Row>,
}

impl Pass {
    pub fn new(student: &Student) -> Self {
        Self {
            level: Level::new(),
            vectors: vec![Vec::new(); student.dense.projection_len],
            keep: Vec::new(),
            states: vec![Vec::new(); student.dilations.len() + 1],
            sums: Vec::new(),
            votes: Vec::new(),
            errors: Vec::new(),
        }
    }
}

/// Where a tap's inputs and outputs start, for a text of `len` words.
fn tap_starts(tap: usize, dilation: usize, len: usize) -> (usize, usize) {
    let shift = dilation.min(len);
    [(0, shift), (0, 0), (shift, 0)][tap]
}

fn refill(rows: &mut Vec<Row>, len: usize, row: &Row) {
    rows.clear();
    rows.resize(len, *row);
}

impl Student<'_> {
    fn embed(&self, ids: &[u32], pass: &mut Pass) {
        let embeddings = &mut pass.states[0];
        embeddings.clear();
        embeddings.extend(ids.iter().map(|&id| self.offsets[id as usize]));
        for (block, vectors) in pass.vectors.iter_mut().enumerate() {
            vectors.clear();
            vectors.extend(ids.iter().map(|&id| self.priors.vectors[id as usize * self.dense.projection_len + block]));
            add_product(pass.level, vectors, &self.dense.blocks[block], embeddings);
        }
    }

    /// Reads a text, for each of whose words `pass.keep` has a row.
    pub fn forward(&self, ids: &[u32], pass: &mut Pass) -> Pooled {
        self.embed(ids, pass);
        for (value, keep) in pass.states[0].as_flattened_mut().iter_mut().zip(pass.keep.as_flattened_mut()) {
            let kept = *value * *keep;
            *value = kept.clamp(LOWEST, HIGHEST);
            *keep = if *value == kept { *keep } else { 0.0 };
        }
        for (layer, &dilation) in self.dilations.iter().enumerate() {
            let (before, after) = pass.states.split_at_mut(layer + 1);
            let (inputs, outputs) = (&before[layer], &mut after[0]);
            refill(outputs, ids.len(), self.dense.bias(layer));
            for tap in 0..TAPS {
                let (from, to) = tap_starts(tap, dilation, ids.len());
                add_product(
                    pass.level,
                    &inputs[from..],
                    &self.dense.blocks[self.dense.first_block(layer) + tap],
                    &mut outputs[to..],
                );
            }
            for (output, input) in outputs.as_flattened_mut().iter_mut().zip(inputs.as_flattened()) {
                *output = (input + output.max(0.0)).min(HIGHEST);
            }
        }
        let head = self.dilations.len();
        refill(&mut pass.sums, ids.len(), self.dense.bias(head));
        add_product(pass.level, &pass.states[head], &self.dense.blocks[self.dense.first_block(head)], &mut pass.sums);
        pass.votes.clear();
        pass.votes.extend(pass.sums.iter().map(|sums| bytemuck::cast_slice::<_, Vote>(sums)[0]));
        Pooled::of(&pass.votes)
    }

    /// Adds the example's gradient to `gradient`, and returns its loss.
    pub fn backward(
        &self,
        example: &Example,
        pooled: &Pooled,
        transposed: &Dense,
        pass: &mut Pass,
        gradient: &mut Dense,
    ) -> f64 {
        let (loss, [polarity, neutrality, strength]) = loss_and_slopes(example, pooled);
        for (error, vote) in pass.sums.iter_mut().zip(&pass.votes) {
            let share = (f64::from(vote.weight()) / pooled.weight) as f32;
            let pull = polarity * (vote.polarity - pooled.polarity as f32)
                + neutrality * (vote.neutrality - pooled.neutrality as f32)
                + strength * (vote.strength - pooled.strength as f32);
            // The slope of the true power of two, which the vote's weight follows closely.
            let attention =
                if vote.attention.abs() < Vote::MAX_ATTENTION { std::f32::consts::LN_2 * pull } else { 0.0 };
            *error = [0.0; WIDTH];
            error[..4].copy_from_slice(&[attention, polarity, neutrality, strength].map(|slope| slope * share));
        }
        let len = pass.votes.len();
        let head = self.dilations.len();
        let block = self.dense.first_block(head);
        gradient.add_to_bias(head, &pass.sums);
        add_outer_product(pass.level, &pass.states[head], &pass.sums, &mut gradient.blocks[block]);
        refill(&mut pass.errors, len, &[0.0; WIDTH]);
        add_product(pass.level, &pass.sums, &transposed.blocks[block], &mut pass.errors);

        for (layer, &dilation) in self.dilations.iter().enumerate().rev() {
            let (inputs, outputs) = (&pass.states[layer], &pass.states[layer + 1]);
            let errors = pass.errors.as_flattened_mut().iter_mut().zip(pass.sums.as_flattened_mut());
            for ((error, inner), (input, output)) in
                errors.zip(inputs.as_flattened().iter().zip(outputs.as_flattened()))
            {
                *error = if *output < HIGHEST { *error } else { 0.0 };
                *inner = if output > input { *error } else { 0.0 };
            }
            gradient.add_to_bias(layer, &pass.sums);
            for tap in 0..TAPS {
                let (from, to) = tap_starts(tap, dilation, len);
                let block = self.dense.first_block(layer) + tap;
                add_outer_product(pass.level, &inputs[from..], &pass.sums[to..], &mut gradient.blocks[block]);
                add_product(pass.level, &pass.sums[to..], &transposed.blocks[block], &mut pass.errors[from..]);
            }
        }
        pass.errors
            .as_flattened_mut()
            .iter_mut()
            .zip(pass.keep.as_flattened())
            .for_each(|(error, keep)| *error *= keep);
        for (vectors, block) in pass.vectors.iter().zip(&mut gradient.blocks) {
            add_outer_product(pass.level, vectors, &pass.errors, block);
        }
        loss
    }

    /// The network in integers.
    pub fn export(&self) -> Network {
        let mut pass = Pass::new(self);
        self.embed(&self.priors.shared, &mut pass);
        let blocks = |layer, count| &self.dense.blocks[self.dense.first_block(layer)..][..count];
        let head = self.dilations.len();
        let convolutions = (0..head).map(|layer| Layer::round(blocks(layer, TAPS), self.dense.bias(layer))).collect();
        Network::new(
            &pass.states[0],
            convolutions,
            self.dilations,
            Layer::round(blocks(head, 1), self.dense.bias(head)),
        )
    }
}

/// The loss, and its slopes in the pooled polarity, neutrality and strength.
fn loss_and_slopes(example: &Example, pooled: &Pooled) -> (f64, [f32; 3]) {
    let probabilities = pooled.probabilities(0.0, 1.0);
    let target = example.target.map(f64::from);
    let mut loss: f64 =
        probabilities.iter().zip(target).map(|(probability, target)| -target * probability.max(1e-12).ln()).sum();
    let [negative, neutral, positive] = std::array::from_fn(|class| probabilities[class] - target[class]);
    let strength = example.strength.map_or(0.0, |strong| {
        // Strength means nothing where there is no opinion.
        let (strong, predicted, weight) =
            (f64::from(strong), sigmoid(pooled.strength), STRENGTH_WEIGHT * (1.0 - target[1]));
        loss -= weight * (strong * predicted.max(1e-12).ln() + (1.0 - strong) * (1.0 - predicted).max(1e-12).ln());
        weight * (predicted - strong)
    });
    (
        loss * f64::from(example.weight),
        [positive - negative, neutral, strength].map(|slope| slope as f32 * example.weight),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Workspace;

    const WORDS: usize = 20;

    fn priors(rng: &mut fastrand::Rng) -> WordPriors {
        let vectors = (0..2 * WORDS).map(|_| std::array::from_fn(|_| 3.0 * rng.f32() - 1.5)).collect();
        WordPriors { vectors, shared: (0..WORDS as u32).collect() }
    }

    fn student<'a>(priors: &'a WordPriors, rng: &mut fastrand::Rng) -> Student<'a> {
        Student {
            priors,
            dilations: &[1, 2, 5],
            dense: Dense::random(priors, 3, rng),
            offsets: vec![[0.0; WIDTH]; WORDS],
        }
    }

    fn read(student: &Student, ids: &[u32]) -> (Pooled, Pass) {
        let mut pass = Pass::new(student);
        pass.keep = vec![[1.0; WIDTH]; ids.len()];
        (student.forward(ids, &mut pass), pass)
    }

    #[test]
    fn each_blocks_gradient_matches_a_finite_difference() {
        let mut rng = fastrand::Rng::with_seed(3);
        let priors = priors(&mut rng);
        let mut student = student(&priors, &mut rng);
        let example = Example { ids: (0..12).collect(), target: [0.1, 0.2, 0.7], strength: Some(0.9), weight: 2.0 };
        let (pooled, mut pass) = read(&student, &example.ids);
        let mut gradient = student.dense.zeroed();
        student.backward(&example, &pooled, &student.dense.transposed(), &mut pass, &mut gradient);

        for (index, slopes) in gradient.blocks.iter().enumerate() {
            let norm = slopes.as_flattened().iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let original = student.dense.blocks[index];
            let mut loss_at = |step: f32| {
                student.dense.blocks[index] = original;
                student.dense.blocks[index]
                    .iter_mut()
                    .zip(slopes)
                    .for_each(|(row, slope)| add(row, slope, step / norm));
                loss_and_slopes(&example, &read(&student, &example.ids).0).0 as f32
            };
            let measured = (loss_at(0.005) - loss_at(-0.005)) / 0.01;
            loss_at(0.0);
            assert!((measured / norm - 1.0).abs() < 0.05, "block {index}: {measured} against {norm}");
        }
    }

    #[test]
    fn the_integer_network_follows_this_one_across_windows() {
        let mut rng = fastrand::Rng::with_seed(4);
        let priors = priors(&mut rng);
        let student = student(&priors, &mut rng);
        let (network, mut workspace, mut votes) = (student.export(), Workspace::default(), Vec::new());
        for len in [1300, 1, 2, 7, 512, 513] {
            let ids: Vec<u32> = (0..len).map(|_| rng.u32(..WORDS as u32)).collect();
            network.vote(&ids, |&id| id, &mut workspace, &mut votes);
            let expected = read(&student, &ids).1.votes;
            assert_eq!(votes.len(), len);
            for (got, expected) in
                bytemuck::cast_slice::<_, f32>(&votes).iter().zip(bytemuck::cast_slice::<_, f32>(&expected))
            {
                assert!((got - expected).abs() < 0.06, "{got} against {expected} in {len} words");
            }
        }
    }
}
