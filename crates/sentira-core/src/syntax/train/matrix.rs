//! Products of small matrices. A library would pack its operands first, which at these sizes costs
//! as much as the product.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// The left factor, whose value at a row and a column is `values[row * steps.0 + column * steps.1]`.
#[derive(Clone, Copy)]
pub(super) struct Factor<'a> {
    values: &'a [f32],
    steps: (usize, usize),
}

impl<'a> Factor<'a> {
    pub fn rows(values: &'a [f32], width: usize) -> Self {
        Self { values, steps: (width, 1) }
    }

    pub fn transposed(values: &'a [f32], width: usize) -> Self {
        Self { values, steps: (1, width) }
    }
}

/// Adds `left × right` to `out`. The last two have rows of `width`, a multiple of 32.
pub(super) fn add_product(out: &mut [f32], left: Factor, right: &[f32], width: usize) {
    dispatch!(Level::new(), simd => add_product_with(simd, out, left, right, width));
}

#[inline(always)]
fn add_product_with<S: Simd>(simd: S, out: &mut [f32], left: Factor, right: &[f32], width: usize) {
    let mut column = 0;
    // A tile's sums fill three quarters of the registers.
    while column < width {
        column += match (S::f32s::LEN, width - column) {
            (16, 64..) => add_panel::<S, 6, 4>(simd, out, left, right, width, column),
            (16, _) => add_panel::<S, 6, 2>(simd, out, left, right, width, column),
            _ => add_panel::<S, 3, 4>(simd, out, left, right, width, column),
        };
    }
}

/// Returns how many columns it has done.
#[inline(always)]
fn add_panel<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    out: &mut [f32],
    left: Factor,
    right: &[f32],
    width: usize,
    column: usize,
) -> usize {
    let (mut row, rows) = (0, out.len() / width);
    while row < rows {
        let (out, left) = (&mut out[row * width..], Factor { values: &left.values[row * left.steps.0..], ..left });
        row += match rows - row {
            left_over if left_over >= ROWS => add_tile::<S, ROWS, VECTORS>(simd, out, left, right, width, column),
            2.. => add_tile::<S, 2, VECTORS>(simd, out, left, right, width, column),
            _ => add_tile::<S, 1, VECTORS>(simd, out, left, right, width, column),
        };
    }
    VECTORS * S::f32s::LEN
}

/// Returns how many rows it has done.
#[inline(always)]
fn add_tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    out: &mut [f32],
    left: Factor,
    right: &[f32],
    width: usize,
    column: usize,
) -> usize {
    let lanes = S::f32s::LEN;
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    for (inner, right) in right.chunks_exact(width).enumerate() {
        let right = &right[column..][..VECTORS * lanes];
        let left_values = &left.values[inner * left.steps.1..][..=(ROWS - 1) * left.steps.0];
        for (row, sums) in sums.iter_mut().enumerate() {
            let value = S::f32s::splat(simd, left_values[row * left.steps.0]);
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = value.mul_add(S::f32s::from_slice(simd, &right[vector * lanes..][..lanes]), *sum);
            }
        }
    }
    for (row, sums) in sums.into_iter().enumerate() {
        for (vector, sum) in sums.into_iter().enumerate() {
            let out = &mut out[row * width + column + vector * lanes..][..lanes];
            (sum + S::f32s::from_slice(simd, out)).store_slice(out);
        }
    }
    ROWS
}

/// `out` gets a row for each column of `values`.
pub(super) fn transpose(values: &[f32], width: usize, out: &mut [f32]) {
    const BLOCK: usize = 8;
    let height = values.len() / width;
    for (block, rows) in values.chunks_exact(BLOCK * width).enumerate() {
        for (column, out) in out.chunks_exact_mut(height).enumerate() {
            let own: [f32; BLOCK] = std::array::from_fn(|row| rows[row * width + column]);
            out[block * BLOCK..][..BLOCK].copy_from_slice(&own);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_are_those_of_three_plain_loops() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (rows, inner, width) in [(1, 8, 32), (16, 8, 96), (24, 40, 128)] {
            let [left, right] =
                [rows * inner, inner * width].map(|len| Vec::from_iter((0..len).map(|_| f32::from(rng.i8(..)))));
            let cell = |at: usize| {
                1.0 + (0..inner)
                    .map(|own| left[at / width * inner + own] * right[own * width + at % width])
                    .sum::<f32>()
            };
            let mut turned = left.clone();
            transpose(&left, inner, &mut turned);
            for left in [Factor::rows(&left, inner), Factor::transposed(&turned, rows)] {
                let mut out = vec![1.0; rows * width];
                add_product(&mut out, left, &right, width);
                assert_eq!(out, Vec::from_iter((0..rows * width).map(cell)));
            }
        }
    }
}
