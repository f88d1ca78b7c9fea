//! Matrix products in floating point.

use fearless_simd::{f32x16, prelude::*};

use super::matrix::{LANES, PANEL, PANEL_VECTORS, TILE, Vector, numbers_mut};

/// The right side of a product, with each panel's rows together. The last panel may be narrower.
#[derive(Default)]
pub struct Panels {
    vectors: Vec<Vector>,
    depth: usize,
    /// In vectors.
    width: usize,
}

impl Panels {
    /// Makes it all zeros.
    pub fn reset(&mut self, depth: usize, columns: usize) {
        (self.depth, self.width) = (depth, columns.div_ceil(LANES));
        self.vectors.clear();
        self.vectors.resize(depth * self.width, Vector::ZERO);
    }

    pub fn count(&self) -> usize {
        self.width.div_ceil(PANEL_VECTORS)
    }

    /// Where a panel starts, and how many vectors each of its rows has.
    #[inline(always)]
    fn place(&self, panel: usize) -> (usize, usize) {
        (panel * PANEL_VECTORS * self.depth, (self.width - panel * PANEL_VECTORS).min(PANEL_VECTORS))
    }

    #[inline(always)]
    pub fn set_column(&mut self, column: usize, values: &[f32]) {
        let (start, stride) = self.place(column / PANEL);
        let (vector, lane) = (column % PANEL / LANES, column % LANES);
        for (row, &value) in values.iter().enumerate() {
            self.vectors[start + row * stride + vector].0[lane] = value;
        }
    }

    #[inline(always)]
    pub fn set_row(&mut self, row: usize, values: &[f32]) {
        for (panel, values) in values.chunks(PANEL).enumerate() {
            let (start, stride) = self.place(panel);
            numbers_mut(&mut self.vectors[start + row * stride..])[..values.len()].copy_from_slice(values);
        }
    }

    /// Multiplies a tile of rows by a panel, and gives `each` a row's index, a vector's index in it, and that vector.
    #[inline(always)]
    pub fn multiply<S: Simd>(
        &self,
        simd: S,
        rows: [&[f32]; TILE],
        panel: usize,
        mut each: impl FnMut(usize, usize, f32x16<S>),
    ) {
        let (start, stride) = self.place(panel);
        let mut done = 0;
        while done < stride {
            let (columns, first) = (&self.vectors[start + done..], panel * PANEL_VECTORS + done);
            // Narrower registers hold the sums of one vector only.
            done += match if size_of::<S::f32s>() == size_of::<Vector>() { stride - done } else { 1 } {
                4 => self.sum::<S, 4>(simd, rows, columns, stride, first, &mut each),
                2 | 3 => self.sum::<S, 2>(simd, rows, columns, stride, first, &mut each),
                _ => self.sum::<S, 1>(simd, rows, columns, stride, first, &mut each),
            };
        }
    }

    #[inline(always)]
    fn sum<S: Simd, const N: usize>(
        &self,
        simd: S,
        mut rows: [&[f32]; TILE],
        columns: &[Vector],
        stride: usize,
        first: usize,
        each: &mut impl FnMut(usize, usize, f32x16<S>),
    ) -> usize {
        for row in &mut rows {
            *row = &row[..self.depth];
        }
        let mut sums = [[f32x16::splat(simd, 0.0); N]; TILE];
        for step in 0..self.depth {
            let columns = &columns[step * stride..][..N];
            for (sums, row) in sums.iter_mut().zip(rows) {
                for (sum, column) in sums.iter_mut().zip(columns) {
                    *sum = column.load(simd).mul_add(row[step], *sum);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            for (vector, sum) in sums.into_iter().enumerate() {
                each(row, first + vector, sum);
            }
        }
        N
    }
}
