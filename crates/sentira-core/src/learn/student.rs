//! The network in floating point, with its gradients.
//!
//! A word's embedding is a learnt projection of a fixed vector, which carries what is known of it
//! from elsewhere, plus a free offset. Export adds the two, so the fixed vectors cost nothing later.

use std::collections::HashMap;

use fearless_simd::Level;

use super::{
    blocks::{Block, Row, add_outer_product, add_product, transposed},
    goal::{Example, FIRST_LABEL},
};
use crate::{
    features::Vocabulary,
    network::{Layer, Network, ONE, SUMMARY, TAPS, Vote, WIDTH},
};

/// The range of an integer state; training keeps to it, so that rounding loses little.
const LOWEST: f32 = -128.0 / ONE;
const HIGHEST: f32 = 127.0 / ONE;

/// Turns a network's summary of a text into the logits of labels.
pub struct Readout {
    /// For each number of the summary, and each label.
    pub weights: Vec<f32>,
    /// For each label.
    pub bias: Vec<f32>,
}

/// What is known of the words before training.
pub struct WordPriors {
    /// For each id in turn, its vector, in the same number of rows.
    pub vectors: Vec<[f32; WIDTH]>,
    /// For each id, the id whose embedding it has: its own, unless the two must be treated alike.
    pub shared: Vec<u32>,
}

impl WordPriors {
    /// For tuning a network: no vectors, and each word tied to the first that has the same embedding.
    pub fn of(network: &Network) -> Self {
        let mut firsts = HashMap::new();
        let first = |(own, id): (Row, u32)| {
            if (id as usize) < Vocabulary::RESERVED { id } else { *firsts.entry(own.map(f32::to_bits)).or_insert(id) }
        };
        Self { vectors: Vec::new(), shared: network.embeddings().zip(0..).map(first).collect() }
    }

    /// Which words may change: the first `count`, less the names and identity words that must stay alike.
    pub fn free(&self, count: usize) -> Vec<bool> {
        let mut free = Vec::from_iter((0..self.shared.len()).map(|id| id < count));
        self.shared.iter().zip(0..).filter(|&(&own, id)| own != id).for_each(|(&own, _)| free[own as usize] = false);
        free
    }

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

    /// Takes a trained network's layers. Any further convolutions start out adding next to nothing.
    pub fn inherit(&mut self, network: &Network, layers: usize, leanings: &[f64]) {
        let ((convolutions, head), biases) = (network.layers(), self.blocks.len() - 1);
        self.values().iter_mut().for_each(|value| *value *= 0.1);
        for (layer, own, taps) in
            (0..layers).zip(convolutions).map(|(at, own)| (at, own, TAPS)).chain([(layers, head, 1)])
        {
            let ((weights, bias), first) = (own.unround(), self.first_block(layer));
            self.blocks[first..][..taps].copy_from_slice(&weights[..taps]);
            self.blocks[biases][layer] = bias;
        }
        let lean =
            |row: &mut Row| (FIRST_LABEL..).zip(leanings).for_each(|(lane, &own)| row[lane] = own as f32 * row[1]);
        self.blocks[biases - 1].iter_mut().for_each(lean);
        lean(&mut self.blocks[biases][layers]);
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
    /// What is added to an embedding in each place; empty unless it is for targets.
    pub places: Vec<Row>,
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
    /// The sum of their weights, with the empty vote's.
    total: f32,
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
            total: 1.0,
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

    /// Reads a text, for each of whose words `pass.keep` has a row, and pools the head's outputs.
    pub fn forward(&self, ids: &[u32], places: &[u8], pass: &mut Pass) -> Row {
        self.embed(ids, pass);
        pass.states[0].iter_mut().zip(places).for_each(|(own, &place)| add(own, &self.places[usize::from(place)], 1.0));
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
        pass.total = 1.0 + pass.votes.iter().map(Vote::weight).sum::<f32>();
        // The empty vote holds the labels' bias, which pooling therefore leaves whole.
        let mut pooled =
            std::array::from_fn(|lane| if lane < FIRST_LABEL { 0.0 } else { self.dense.bias(head)[lane] / pass.total });
        pass.sums.iter().zip(&pass.votes).for_each(|(sums, vote)| add(&mut pooled, sums, vote.weight() / pass.total));
        pooled
    }

    /// Adds the example's gradient to `gradient`, and returns its loss.
    pub fn backward(
        &self,
        example: &Example,
        pooled: &Row,
        transposed: &Dense,
        pass: &mut Pass,
        gradient: &mut Dense,
    ) -> f64 {
        let (loss, slopes) = example.loss_and_slopes(pooled);
        for (error, vote) in pass.sums.iter_mut().zip(&pass.votes) {
            let pull: f32 = (0..WIDTH).map(|lane| slopes[lane] * (error[lane] - pooled[lane])).sum();
            let share = vote.weight() / pass.total;
            *error = slopes.map(|slope| slope * share);
            // The slope of the true power of two, which the vote's weight follows closely.
            error[0] =
                if vote.attention.abs() < Vote::MAX_ATTENTION { std::f32::consts::LN_2 * pull * share } else { 0.0 };
        }
        let empty = std::array::from_fn(|lane| if lane < FIRST_LABEL { 0.0 } else { slopes[lane] / pass.total });
        gradient.add_to_bias(self.dilations.len(), &[empty]);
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

    /// What gives this many labels' logits from the network's summary.
    pub fn readout(&self, labels: usize) -> Readout {
        let (head, lanes) = (self.dilations.len(), FIRST_LABEL..FIRST_LABEL + labels);
        let rows = self.dense.blocks[self.dense.first_block(head)].iter();
        let mut weights = Vec::from_iter(rows.flat_map(|row| &row[lanes.clone()]).copied());
        weights.resize(SUMMARY * labels, 0.0);
        Readout { weights, bias: self.dense.bias(head)[lanes].to_vec() }
    }

    /// The network in integers.
    pub fn export(&self) -> Network {
        let mut pass = Pass::new(self);
        self.embed(&self.priors.shared, &mut pass);
        let blocks = |layer, count| &self.dense.blocks[self.dense.first_block(layer)..][..count];
        let head = self.dilations.len();
        let convolutions = (0..head).map(|layer| Layer::round(blocks(layer, TAPS), self.dense.bias(layer))).collect();
        let network = Network::new(
            &pass.states[0],
            convolutions,
            self.dilations,
            Layer::round(blocks(head, 1), self.dense.bias(head)),
        );
        if self.places.is_empty() { network } else { network.with_places(&self.places) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{learn::Goal, network::Workspace};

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
            places: Vec::new(),
        }
    }

    fn read(student: &Student, ids: &[u32]) -> (Row, Pass) {
        let mut pass = Pass::new(student);
        pass.keep = vec![[1.0; WIDTH]; ids.len()];
        (student.forward(ids, &[], &mut pass), pass)
    }

    #[test]
    fn each_blocks_gradient_matches_a_finite_difference() {
        check_gradients(Goal::Polarity([0.1, 0.2, 0.7], Some(0.9)));
        check_gradients(Goal::Labels(vec![Some(1.0), None, Some(0.2)]));
        check_gradients(Goal::Classes(vec![0.1, 0.6, 0.0, 0.3]));
    }

    fn check_gradients(goal: Goal) {
        let mut rng = fastrand::Rng::with_seed(3);
        let priors = priors(&mut rng);
        let mut student = student(&priors, &mut rng);
        let example = Example { ids: (0..12).collect(), places: Vec::new(), goal, weight: 2.0 };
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
                example.loss_and_slopes(&read(&student, &example.ids).0).0 as f32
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
