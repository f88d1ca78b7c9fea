//! A dense layer, at either precision.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::{
    bytes::{Rounded, Weights},
    floats::Panels,
    math::Activation,
    matrix::{Matrix, PANEL, TILE, Vector, numbers, padded, tile_of},
};

/// How a transformer multiplies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// In bytes, which is several times as fast.
    #[default]
    Int8,
    /// As it was trained to.
    F32,
}

enum Product {
    Bytes(Weights),
    Floats(Panels),
}

pub struct Linear {
    product: Product,
    bias: Vec<Vector>,
    activation: Activation,
    pub outputs: usize,
}

impl Linear {
    /// `weights` has each output's together, as PyTorch keeps them.
    pub fn new(level: Level, weights: &[f32], bias: &[f32], activation: Activation, precision: Precision) -> Self {
        let depth = weights.len() / bias.len();
        let product = match precision {
            Precision::Int8 => Product::Bytes(Weights::new(level, weights, depth)),
            Precision::F32 => {
                let mut panels = Panels::default();
                panels.reset(depth, bias.len().next_multiple_of(PANEL));
                weights.chunks(depth).enumerate().for_each(|(column, own)| panels.set_column(column, own));
                Product::Floats(panels)
            }
        };
        Self { product, bias: padded(bias), activation, outputs: bias.len() }
    }

    pub fn apply(&self, level: Level, input: &Matrix, rounded: &mut Rounded, output: &mut Matrix) {
        output.reshape(input.rows, self.outputs);
        match &self.product {
            Product::Bytes(weights) => dispatch!(level, simd => {
                weights.multiply(simd, input, rounded, #[inline(always)] |row, vector, sums| {
                    self.finish(simd, sums, vector, output.row_mut(row));
                });
            }),
            Product::Floats(panels) => dispatch!(level, simd => {
                for panel in 0..panels.count() {
                    for first in (0..input.rows).step_by(TILE) {
                        let rows = tile_of(first, &(0..input.rows));
                        let inputs = rows.map(|row| numbers(input.row(row)));
                        panels.multiply(simd, inputs, panel, #[inline(always)] |row, vector, sums| {
                            self.finish(simd, sums, vector, output.row_mut(rows[row]));
                        });
                    }
                }
            }),
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, sums: f32x16<S>, vector: usize, row: &mut [Vector]) {
        row[vector].store(self.activation.apply(simd, sums + self.bias[vector].load(simd)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{levels, matrix::numbers_mut};

    #[test]
    fn both_precisions_follow_the_plain_product_despite_an_outlier() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (rows, depth, outputs) in [(1, 5, 1), (7, 64, 70), (13, 100, 130), (6, 256, 64)] {
            let mut random = |count: usize| Vec::from_iter((0..count).map(|_| rng.f32() - 0.5));
            let (weights, bias, mut input) = (random(depth * outputs), random(outputs), Matrix::default());
            input.reshape(rows, depth);
            for row in 0..rows {
                numbers_mut(input.row_mut(row))[..depth].copy_from_slice(&random(depth));
                input.row_mut(row)[0].0[3] = 8.0;
            }
            for (precision, slack) in [(Precision::F32, 1e-5), (Precision::Int8, 0.25)] {
                for level in levels() {
                    let (layer, mut output) =
                        (Linear::new(level, &weights, &bias, Activation::None, precision), Matrix::default());
                    layer.apply(level, &input, &mut Rounded::default(), &mut output);
                    for (row, column) in (0..rows).flat_map(|row| (0..outputs).map(move |column| (row, column))) {
                        let products = numbers(input.row(row)).iter().zip(&weights[column * depth..][..depth]);
                        let plain = bias[column] + products.map(|(a, b)| a * b).sum::<f32>();
                        let own = numbers(output.row(row))[column];
                        assert!((own - plain).abs() < slack, "{precision:?}, {level:?}: {own} against {plain}");
                    }
                }
            }
        }
    }
}
