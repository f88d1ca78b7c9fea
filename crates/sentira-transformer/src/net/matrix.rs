//! Rows of numbers, in whole vectors.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

pub const LANES: usize = 16;
/// A product is made this many columns at a time...
pub const PANEL: usize = 64;
/// ...and this many rows, which fills 24 of AVX-512's 32 registers.
pub const TILE: usize = 6;
pub const PANEL_VECTORS: usize = PANEL / LANES;

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector(pub [f32; LANES]);

impl Vector {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: f32x16<S>) {
        values.store_array(&mut self.0);
    }
}

/// How many vectors hold a row of this width, with zeros up to a whole panel.
pub fn vectors_for(width: usize) -> usize {
    width.div_ceil(PANEL) * PANEL_VECTORS
}

/// One such row.
pub fn padded(values: &[f32]) -> Vec<Vector> {
    let mut row = vec![Vector::ZERO; vectors_for(values.len())];
    numbers_mut(&mut row)[..values.len()].copy_from_slice(values);
    row
}

#[inline(always)]
pub fn numbers(row: &[Vector]) -> &[f32] {
    bytemuck::cast_slice(row)
}

#[inline(always)]
pub fn numbers_mut(row: &mut [Vector]) -> &mut [f32] {
    bytemuck::cast_slice_mut(row)
}

/// The rows of a tile that starts at `first`. Past the end it repeats the last, whose results are dropped.
#[inline(always)]
pub fn tile_of(first: usize, rows: &Range<usize>) -> [usize; TILE] {
    std::array::from_fn(|row| (first + row).min(rows.end - 1))
}

#[derive(Default)]
pub struct Matrix {
    vectors: Vec<Vector>,
    pub rows: usize,
    stride: usize,
}

impl Matrix {
    /// Gives it another shape, and leaves whatever numbers it had.
    pub fn reshape(&mut self, rows: usize, width: usize) {
        (self.rows, self.stride) = (rows, vectors_for(width));
        self.vectors.resize(self.vectors.len().max(rows * self.stride), Vector::ZERO);
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Vector] {
        &self.vectors[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Vector] {
        &mut self.vectors[row * self.stride..][..self.stride]
    }

    /// Keeps only these rows, which are in order.
    pub fn keep(&mut self, rows: impl ExactSizeIterator<Item = usize>) {
        self.rows = rows.len();
        for (new, old) in rows.enumerate() {
            self.vectors.copy_within(old * self.stride..(old + 1) * self.stride, new * self.stride);
        }
    }
}
