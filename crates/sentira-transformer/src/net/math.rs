//! What is done to each row by itself.

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};

use super::matrix::{LANES, Matrix, Vector, numbers_mut, padded};

/// Minimax fits: of 2^x from -1/2 to 1/2...
const POWER: [f32; 6] = [1.000_000_1, 0.693_146_94, 0.240_221_2, 0.055_507_13, 0.009_675_542, 0.001_327_647_1];
/// ...and from 0 to 6, of log2 of the normal distribution's tail, and of the tail that tanh stands in with.
const TAIL: [f32; 6] = [-1.000_005_1, -1.150_982_1, -0.459_620_36, -0.052_131_362, 0.007_194_249_4, -0.000_487_607_8];
const TANH_TAIL: [f32; 7] =
    [-0.999_982_6, -1.151_791_2, -0.455_049_43, -0.060_829_535, 0.017_236_5, -0.004_533_811_5, 0.000_289_879_48];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    None,
    Relu,
    Gelu,
    TanhGelu,
    Tanh,
}

impl Activation {
    #[inline(always)]
    pub fn apply<S: Simd>(self, simd: S, values: f32x16<S>) -> f32x16<S> {
        match self {
            Self::None => values,
            Self::Relu => values.max(0.0),
            Self::Gelu => gelu(simd, values, TAIL),
            Self::TanhGelu => gelu(simd, values, TANH_TAIL),
            Self::Tanh => {
                let odds = power_of_two(simd, values.abs() * (-2.0 * std::f32::consts::LOG2_E));
                ((-odds + 1.0) / (odds + 1.0)).copysign(values)
            }
        }
    }
}

#[inline(always)]
fn gelu<S: Simd, const N: usize>(simd: S, values: f32x16<S>, tail: [f32; N]) -> f32x16<S> {
    let size = values.abs().min(6.0);
    (-size).mul_add(power_of_two(simd, polynomial(simd, size, tail)), values.max(0.0))
}

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, at: f32x16<S>, terms: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, terms[N - 1]);
    for term in (0..N - 1).rev() {
        sum = sum.mul_add(at, terms[term]);
    }
    sum
}

/// Of powers up to zero. The floor keeps later products from being subnormal, which is slow.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, powers: f32x16<S>) -> f32x16<S> {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let powers = powers.max(-60.0);
    let whole = powers + ROUNDER;
    let fraction = polynomial(simd, powers - (whole - ROUNDER), POWER);
    (fraction.bitcast::<u32x16<S>>() + (whole.bitcast::<u32x16<S>>() << 23)).bitcast()
}

/// The sums of every fourth lane, in one order on every CPU.
#[inline(always)]
pub fn fold<S: Simd>(values: f32x16<S>) -> [f32; 4] {
    let (low, high) = values.split();
    let (low, high) = (low + high).split();
    (low + high).to_array()
}

#[inline(always)]
fn total<S: Simd>(values: f32x16<S>) -> f32 {
    let [a, b, c, d] = fold(values);
    (a + c) + (b + d)
}

/// Turns the first `len` scores, times `scale`, into weights. Returns what makes those add up to one.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, scores: &mut [Vector], len: usize, scale: f32) -> f32 {
    let scores = &mut scores[..len.div_ceil(LANES)];
    numbers_mut(scores)[len..].fill(f32::MIN);
    let (mut largest, mut sum) = (f32x16::splat(simd, f32::MIN), f32x16::splat(simd, 0.0));
    for own in &*scores {
        largest = largest.max(own.load(simd));
    }
    let largest = largest.reduce_max();
    for own in scores {
        let weights = power_of_two(simd, (own.load(simd) - largest) * (scale * std::f32::consts::LOG2_E));
        own.store(weights);
        sum += weights;
    }
    1.0 / total(sum)
}

/// Layer normalisation.
pub struct Norm {
    gain: Vec<Vector>,
    bias: Vec<Vector>,
    /// One where a row has a number, and zero in its padding.
    mask: Vec<Vector>,
    width: f32,
    epsilon: f32,
}

impl Norm {
    pub fn new(gain: &[f32], bias: &[f32], epsilon: f32) -> Self {
        let mask = padded(&vec![1.0; gain.len()]);
        Self { gain: padded(gain), bias: padded(bias), mask, width: gain.len() as f32, epsilon }
    }

    /// Adds `change` to each of `states`, and normalises it.
    pub fn add(&self, level: Level, change: &Matrix, states: &mut Matrix) {
        dispatch!(level, simd => {
            for row in 0..states.rows {
                self.add_row(simd, change.row(row), states.row_mut(row));
            }
        });
    }

    #[inline(always)]
    fn add_row<S: Simd>(&self, simd: S, change: &[Vector], state: &mut [Vector]) {
        let (mut sum, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for (own, change) in state.iter_mut().zip(change) {
            own.store(own.load(simd) + change.load(simd));
            sum += own.load(simd);
        }
        let mean = total(sum) / self.width;
        for (own, mask) in state.iter_mut().zip(&self.mask) {
            own.store((own.load(simd) - mean) * mask.load(simd));
            squares = own.load(simd).mul_add(own.load(simd), squares);
        }
        let scale = 1.0 / (total(squares) / self.width + self.epsilon).sqrt();
        for (own, (gain, bias)) in state.iter_mut().zip(self.gain.iter().zip(&self.bias)) {
            own.store((own.load(simd) * scale).mul_add(gain.load(simd), bias.load(simd)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::levels;

    /// By Simpson's rule.
    fn normal_below(at: f64) -> f64 {
        let density = |step: u32| (-(at * f64::from(step) / 1000.0).powi(2) / 2.0).exp();
        let sum: f64 =
            (0..500).map(|pair| density(2 * pair) + 4.0 * density(2 * pair + 1) + density(2 * pair + 2)).sum();
        0.5 + sum * at / 3000.0 / std::f64::consts::TAU.sqrt()
    }

    #[test]
    fn activations_agree_with_their_definitions() {
        for (level, step) in levels().into_iter().flat_map(|level| (-200..200).map(move |step| (level, step))) {
            let at = f64::from(step) / 16.0;
            let inner = (2.0 / std::f64::consts::PI).sqrt() * (at + 0.044715 * at.powi(3));
            for (activation, plain) in [
                (Activation::Relu, at.max(0.0)),
                (Activation::Gelu, at * normal_below(at)),
                (Activation::TanhGelu, at * (1.0 + inner.tanh()) / 2.0),
                (Activation::Tanh, at.tanh()),
            ] {
                let own = dispatch!(level, simd => activation.apply(simd, f32x16::splat(simd, at as f32))[3]);
                assert!((f64::from(own) - plain).abs() < 3e-6, "{activation:?} of {at}: {own} against {plain}");
            }
        }
    }
}
