//! Matrix products in bytes.
//!
//! A few of a state's numbers are many times the size of the rest, and would take all the precision. So
//! both sides are first turned by one Hadamard matrix, which spreads those out and leaves the product as it was.

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u8x64};

use super::{
    dot::{Block, INPUTS, Inputs, Limits, WEIGHTS, ZERO, dot},
    math::fold,
    matrix::{LANES, Matrix, PANEL, PANEL_VECTORS, TILE, Vector, numbers_mut, padded, tile_of, vectors_for},
};

/// Rows that have been turned and rounded, each to its own scale.
#[derive(Default)]
pub struct Rounded {
    bytes: Vec<Inputs>,
    scales: Vec<f32>,
    turned: Vec<Vector>,
}

impl Rounded {
    fn clear(&mut self) {
        self.bytes.clear();
        self.scales.clear();
    }

    /// Adds a row, as large as the limits allow.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, row: &[Vector], limits: Limits) {
        self.turned.resize(row.len(), Vector::ZERO);
        let (largest, gain) = match row.len().trailing_zeros() {
            4.. => (turn::<S, 16>(simd, row, &mut self.turned), 4.0),
            3 => (turn::<S, 8>(simd, row, &mut self.turned), 8f32.sqrt()),
            _ => (turn::<S, 4>(simd, row, &mut self.turned), 2.0),
        };
        let factor =
            (limits.size / largest.max(1e-20)).min(limits.length / longest_half(simd, &self.turned).max(1e-20));
        self.scales.push(1.0 / (factor * gain));
        for four in self.turned.as_chunks::<PANEL_VECTORS>().0 {
            let mut whole = [i32x16::splat(simd, 0); PANEL_VECTORS];
            for (whole, own) in whole.iter_mut().zip(four) {
                *whole = (own.load(simd) * factor).round_ties_even().to_int();
            }
            let bytes = whole[0].relaxed_narrow(whole[1]).relaxed_narrow(whole[2].relaxed_narrow(whole[3]));
            self.bytes.push(bytemuck::cast((bytes.bitcast::<u8x64<S>>() ^ ZERO).to_array()));
        }
    }
}

/// The greatest length of half a block.
#[inline(always)]
fn longest_half<S: Simd>(simd: S, row: &[Vector]) -> f32 {
    let mut longest = 0.0f32;
    for block in row.as_chunks::<PANEL_VECTORS>().0 {
        let mut squares = f32x16::splat(simd, 0.0);
        for own in block {
            squares = own.load(simd).mul_add(own.load(simd), squares);
        }
        let [a, b, c, d] = fold(squares);
        longest = longest.max(a + b).max(c + d);
    }
    longest.sqrt()
}

/// The Walsh-Hadamard transform across each `N` vectors, lane by lane. Returns the largest size that it gives.
#[inline(always)]
fn turn<S: Simd, const N: usize>(simd: S, row: &[Vector], turned: &mut [Vector]) -> f32 {
    let mut largest = f32x16::splat(simd, 0.0);
    for (block, turned) in row.as_chunks::<N>().0.iter().zip(turned.as_chunks_mut::<N>().0) {
        let mut values = [largest; N];
        for (value, own) in values.iter_mut().zip(block) {
            *value = own.load(simd);
        }
        for _ in 0..N.ilog2() {
            // Each stage pairs neighbours and shuffles the results apart, so all stages are alike.
            let old = values;
            for pair in 0..N / 2 {
                (values[pair], values[pair + N / 2]) =
                    (old[2 * pair] + old[2 * pair + 1], old[2 * pair] - old[2 * pair + 1]);
            }
        }
        for (turned, value) in turned.iter_mut().zip(values) {
            turned.store(value);
            largest = largest.max(value.abs());
        }
    }
    largest.reduce_max()
}

/// The right side of a product.
pub struct Weights {
    /// Each panel's in turn.
    blocks: Vec<Block>,
    scales: Vec<Vector>,
}

impl Weights {
    /// `columns` come end to end, each `depth` long.
    pub fn new(level: Level, columns: &[f32], depth: usize) -> Self {
        let (panels, len) = ((columns.len() / depth).div_ceil(PANEL), depth.div_ceil(PANEL));
        let mut blocks = vec![Block::zeroed(); panels * len];
        let (mut rounded, mut row) = (Rounded::default(), vec![Vector::ZERO; vectors_for(depth)]);
        dispatch!(level, simd => {
            for (index, column) in columns.chunks(depth).enumerate() {
                numbers_mut(&mut row)[..depth].copy_from_slice(column);
                rounded.bytes.clear();
                rounded.push(simd, &row, WEIGHTS);
                for (block, own) in blocks[index / PANEL * len..].iter_mut().zip(&rounded.bytes) {
                    block.set_column(index % PANEL, own);
                }
            }
        });
        Self { blocks, scales: padded(&rounded.scales) }
    }

    /// Multiplies rows by it, and gives `each` a row's index, a vector's index in it, and that vector.
    #[inline(always)]
    pub fn multiply<S: Simd>(
        &self,
        simd: S,
        input: &Matrix,
        rounded: &mut Rounded,
        mut each: impl FnMut(usize, usize, f32x16<S>),
    ) {
        rounded.clear();
        for row in 0..input.rows {
            rounded.push(simd, input.row(row), INPUTS);
        }
        let (len, mut sums) = (rounded.bytes.len() / input.rows.max(1), [[0; PANEL]; TILE]);
        for (panel, blocks) in self.blocks.chunks(len.max(1)).enumerate() {
            for first in (0..input.rows).step_by(TILE) {
                let rows = tile_of(first, &(0..input.rows)).map(|row| &rounded.bytes[row * len..][..len]);
                dot(simd.level(), rows, blocks, &mut sums);
                for (row, sums) in (first..input.rows).zip(&sums) {
                    for (vector, sums) in (panel * PANEL_VECTORS..).zip(sums.as_chunks::<LANES>().0) {
                        let sums: f32x16<S> = i32x16::load_array_ref(simd, sums).to_float();
                        each(row, vector, sums * (self.scales[vector].load(simd) * rounded.scales[row]));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{levels, matrix::numbers};

    /// Turning a row twice gives it back, so this is one that turns into `values`.
    fn rounded(values: &[f32], limits: Limits) -> Vec<Inputs> {
        let (mut row, mut rounded) = (padded(values), Rounded::default());
        dispatch!(Level::new(), simd => {
            turn::<_, 4>(simd, &padded(values), &mut row);
            rounded.push(simd, &padded(&numbers(&row)[..values.len()]), limits);
        });
        rounded.bytes
    }

    #[test]
    fn every_kernel_agrees_with_the_plain_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..40 {
            // Inputs and weights that run alike, or opposite, make the largest sums that the limits allow.
            let (depth, share) = (PANEL * (1 + case % 2 * 2), [1.0, 0.5, 0.12, 0.03][case / 2 % 4]);
            let pattern = Vec::from_iter((0..depth).map(|_| f32::from(u8::from(rng.f32() < share))));
            let mut vector = |limits| {
                let (sign, noise) = (if rng.bool() { 1.0 } else { -1.0 }, if case < 24 { 0.0 } else { 9.0 });
                rounded(&Vec::from_iter(pattern.iter().map(|own| sign * own + noise * (rng.f32() - 0.5))), limits)
            };
            let (rows, columns) = ([(); TILE].map(|()| vector(INPUTS)), [(); PANEL].map(|()| vector(WEIGHTS)));
            let mut panel = vec![Block::zeroed(); depth / PANEL];
            for (column, weights) in columns.iter().enumerate() {
                panel.iter_mut().zip(weights).for_each(|(block, own)| block.set_column(column, own));
            }
            let signed =
                |own: &[Inputs]| Vec::from_iter(own.iter().flatten().flatten().map(|&byte| i32::from(byte) - 128));
            let product = |row, column| signed(row).iter().zip(signed(column)).map(|(a, b)| a * b).sum::<i32>();
            let plain = rows.each_ref().map(|row| columns.each_ref().map(|column| product(row, column)));
            assert!(case > 0 || plain[0][0].abs() > 60_000, "the sums must come near their limit");
            for level in levels() {
                let mut sums = [[1; PANEL]; TILE];
                dot(level, rows.each_ref().map(Vec::as_slice), &panel, &mut sums);
                assert_eq!(sums, plain, "{level:?}");
            }
        }
    }
}
