//! The network's sizes, and the arithmetic that training and parsing share.
//!
//! Each word's clues are summed to an embedding. Layers of two LSTMs, one each way, read those.
//! One linear map of the last layer gives every word its [`Outputs`], from which tags are read off,
//! arcs are scored as in Dozat and Manning (2017), and each chosen arc is labelled.

use std::ops::Range;

pub const EMBEDDING: usize = 64;
pub const HIDDEN: usize = 96;
pub const GATES: usize = 4 * HIDDEN;
pub const STATE: usize = 2 * HIDDEN;

pub const TAG_OUTPUTS: usize = 128;
pub const ARC: usize = 96;
pub const RELATIONS: usize = 64;
pub const OUTPUTS: usize = TAG_OUTPUTS + 2 * ARC + 3 * RELATIONS;
/// What a word looks for in a head, and then how it likes each distance.
pub const QUERY: usize = ARC + 32;

/// The parts of a word's outputs. Those for arcs are rectified.
pub struct Outputs;

impl Outputs {
    pub const TAGS: Range<usize> = 0..TAG_OUTPUTS;
    pub const DEPENDENT: Range<usize> = TAG_OUTPUTS..TAG_OUTPUTS + ARC;
    pub const HEAD: Range<usize> = Self::DEPENDENT.end..Self::DEPENDENT.end + ARC;
    pub const ARCS: Range<usize> = Self::DEPENDENT.start..Self::HEAD.end;

    /// Among all of a sentence's outputs, the two whose rectified sum an arc is labelled from.
    pub fn for_label(word: usize, head: usize) -> [Range<usize>; 2] {
        let part = |word: usize, part: usize| word * OUTPUTS + Self::HEAD.end + part * RELATIONS;
        [part(word, usize::from(head < word)), part(head, 2)].map(|start| start..start + RELATIONS)
    }
}

/// The place in a word's query of its liking for a head so far away. Its own place is for the root.
#[inline(always)]
pub fn distance(word: usize, head: usize) -> usize {
    const BANDS: [u8; 32] = [
        0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9, 10, 10, 10, 11, 11, 11, 11, 12, 12, 12, 12, 12, 13, 13, 13, 13, 13, 13, 13,
        14,
    ];
    ARC + usize::from(BANDS[word.abs_diff(head).min(31)]) + 16 * usize::from(head > word)
}

/// Replaces `scores` with a row for each word, and in it a column for each head.
#[inline(always)]
pub fn score_arcs(outputs: &[[f32; OUTPUTS]], queries: &[[f32; QUERY]], scores: &mut Vec<f32>) {
    const BLOCK: usize = 16;
    let len = outputs.len();
    scores.clear();
    scores.resize(len * len, 0.0);
    // Heads lie along the lanes, so that no sum has to cross them.
    for (block, heads) in outputs.chunks(BLOCK).enumerate() {
        let mut keys = [[0.0; BLOCK]; ARC];
        for (lane, head) in heads.iter().enumerate() {
            keys.iter_mut().zip(&head[Outputs::HEAD]).for_each(|(key, &value)| key[lane] = value);
        }
        for (word, query) in queries.iter().enumerate() {
            let mut sums = [[0.0; BLOCK]; 4];
            for (keys, weights) in keys.as_chunks::<4>().0.iter().zip(query.as_chunks::<4>().0) {
                for part in 0..4 {
                    for lane in 0..BLOCK {
                        sums[part][lane] += weights[part] * keys[part][lane];
                    }
                }
            }
            let sums: [f32; BLOCK] =
                std::array::from_fn(|lane| (sums[0][lane] + sums[1][lane]) + (sums[2][lane] + sums[3][lane]));
            for (head, sum) in (block * BLOCK..len).zip(sums) {
                scores[word * len + head] = if head == word { 0.0 } else { sum } + query[distance(word, head)];
            }
        }
    }
}

/// Within 1e-4, with no call that would keep a loop from being vectorised.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

/// One step of an LSTM. The input, forget, output and candidate gates are squashed in place.
#[inline(always)]
pub fn step(gates: &mut [f32; GATES], memory: &mut [f32; HIDDEN], hidden: &mut [f32; HIDDEN]) {
    let (sigmoids, candidate) = gates.split_at_mut(3 * HIDDEN);
    sigmoids.iter_mut().for_each(|gate| *gate = 0.5 + 0.5 * tanh(0.5 * *gate));
    for lane in 0..HIDDEN {
        candidate[lane] = tanh(candidate[lane]);
        memory[lane] = sigmoids[HIDDEN + lane] * memory[lane] + sigmoids[lane] * candidate[lane];
        hidden[lane] = sigmoids[2 * HIDDEN + lane] * tanh(memory[lane]);
    }
}

#[inline(always)]
pub fn rectify(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
}
