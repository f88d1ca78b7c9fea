//! Attention within each window.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    floats::Panels,
    math::softmax,
    matrix::{Matrix, TILE, numbers, numbers_mut, tile_of},
};

/// What each token asks, and what it is known by and gives.
#[derive(Default)]
pub struct Projections {
    pub queries: Matrix,
    /// Each row's keys, then its values.
    pub pairs: Matrix,
}

/// The memory that one head needs.
#[derive(Default)]
pub struct Attention {
    keys: Panels,
    values: Panels,
    scores: Matrix,
    mixed: Matrix,
}

impl Attention {
    /// `windows` are each one's rows of queries, and its rows of pairs.
    pub fn attend(
        &mut self,
        level: Level,
        given: &Projections,
        windows: impl Iterator<Item = [Range<usize>; 2]>,
        (heads, width): (usize, usize),
        output: &mut Matrix,
    ) {
        output.reshape(given.queries.rows, width);
        (0..output.rows).for_each(|row| numbers_mut(output.row_mut(row))[width..].fill(0.0));
        for [asking, known] in windows {
            for start in (0..width).step_by(width / heads) {
                let head = start..start + width / heads;
                self.learn(&given.pairs, &known, &head, width);
                dispatch!(level, simd => self.answer(simd, &given.queries, &asking, known.len(), &head, output));
            }
        }
    }

    fn learn(&mut self, pairs: &Matrix, known: &Range<usize>, head: &Range<usize>, width: usize) {
        self.keys.reset(head.len(), known.len());
        self.values.reset(known.len(), head.len());
        self.scores.reshape(TILE, known.len());
        self.mixed.reshape(TILE, head.len());
        for (token, row) in known.clone().enumerate() {
            let (keys, values) = numbers(pairs.row(row)).split_at(width);
            self.keys.set_column(token, &keys[head.clone()]);
            self.values.set_row(token, &values[head.clone()]);
        }
    }

    #[inline(always)]
    fn answer<S: Simd>(
        &mut self,
        simd: S,
        queries: &Matrix,
        asking: &Range<usize>,
        tokens: usize,
        head: &Range<usize>,
        output: &mut Matrix,
    ) {
        let Self { keys, values, scores, mixed } = self;
        for first in asking.clone().step_by(TILE) {
            let rows = tile_of(first, asking).map(|row| &numbers(queries.row(row))[head.start..]);
            for panel in 0..keys.count() {
                keys.multiply(
                    simd,
                    rows,
                    panel,
                    #[inline(always)]
                    |row, at, sums| scores.row_mut(row)[at].store(sums),
                );
            }
            let mut shares = [0.0; TILE];
            for (row, share) in shares.iter_mut().enumerate() {
                *share = softmax(simd, scores.row_mut(row), tokens, 1.0 / (head.len() as f32).sqrt());
            }
            let weights = std::array::from_fn(|row| numbers(scores.row(row)));
            for panel in 0..values.count() {
                values.multiply(
                    simd,
                    weights,
                    panel,
                    #[inline(always)]
                    |row, at, sums| {
                        mixed.row_mut(row)[at].store(sums * shares[row]);
                    },
                );
            }
            for (own, row) in (0..TILE).zip(first..asking.end) {
                numbers_mut(output.row_mut(row))[head.clone()].copy_from_slice(&numbers(mixed.row(own))[..head.len()]);
            }
        }
    }
}
