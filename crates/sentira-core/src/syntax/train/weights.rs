//! The network's weights in floating point, and Adam.

use fearless_simd::{Level, dispatch};

use super::matrix::{Factor, add_product, transpose};
use crate::syntax::net::{
    Linear, map_sizes,
    shape::{EMBEDDING, GATES, HIDDEN},
};

/// Floats that start on a cache line, so that no vector straddles two.
#[derive(Clone, Default)]
pub(super) struct Floats(Vec<Line>);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

impl Floats {
    pub fn zeros(len: usize) -> Self {
        Self(vec![Line([0.0; 16]); len.div_ceil(16)])
    }

    /// Makes it this many zeros, a multiple of 16.
    pub fn reset(&mut self, len: usize) {
        self.0.clear();
        self.0.resize(len / 16, Line([0.0; 16]));
    }
}

impl std::ops::Deref for Floats {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Floats {
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A linear map: a row of outputs for each input, and a last row for the bias.
#[derive(Clone)]
pub(super) struct Map {
    pub inputs: usize,
    pub outputs: usize,
    pub values: Floats,
    /// The weights, transposed.
    turned: Floats,
}

impl Map {
    pub fn all(layers: usize, rng: &mut fastrand::Rng) -> Vec<Self> {
        let map = |(inputs, outputs): (usize, usize)| {
            let mut map = Self {
                inputs,
                outputs,
                values: Floats::zeros((inputs + 1) * outputs),
                turned: Floats::zeros(inputs * outputs),
            };
            let reach = (1.0 / inputs as f32).sqrt();
            map.values[..inputs * outputs].fill_with(|| reach * (2.0 * rng.f32() - 1.0));
            if outputs == GATES && inputs != HIDDEN {
                // An LSTM starts by remembering.
                map.values[inputs * outputs + HIDDEN..][..HIDDEN].fill(1.0);
            }
            map.refresh();
            map
        };
        map_sizes(layers).map(map).collect()
    }

    /// Must follow any change to its values.
    pub fn refresh(&mut self) {
        transpose(&self.values[..self.inputs * self.outputs], self.outputs, &mut self.turned);
    }

    pub fn parts(&self) -> (&[f32], &[f32]) {
        self.values.split_at(self.inputs * self.outputs)
    }

    pub fn forward(&self, inputs: &[f32], outputs: &mut Floats) {
        outputs.reset(inputs.len() / self.inputs * self.outputs);
        outputs.chunks_exact_mut(self.outputs).for_each(|row| row.copy_from_slice(self.parts().1));
        self.add_forward(inputs, outputs);
    }

    /// With no bias.
    pub fn add_forward(&self, inputs: &[f32], outputs: &mut [f32]) {
        add_product(outputs, Factor::rows(inputs, self.inputs), self.parts().0, self.outputs);
    }

    /// Adds to the inputs' slopes, given the outputs'.
    pub fn add_backward(&self, slopes: &[f32], input_slopes: &mut [f32]) {
        add_product(input_slopes, Factor::rows(slopes, self.outputs), &self.turned, self.inputs);
    }

    /// Adds to the gradient of its weights, and with `has_bias` of that too.
    pub fn add_gradient(&self, inputs: &[f32], slopes: &[f32], has_bias: bool, gradient: &mut [f32]) {
        let (weights, bias) = gradient.split_at_mut(self.inputs * self.outputs);
        if !slopes.is_empty() {
            add_product(weights, Factor::transposed(inputs, self.inputs), slopes, self.outputs);
        }
        slopes.chunks_exact(self.outputs).filter(|_| has_bias).for_each(|row| add(bias, row));
    }

    pub fn quantised(&self) -> Linear {
        Linear::of(self.parts().0, self.parts().1)
    }
}

#[inline(always)]
pub(super) fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

pub(super) struct Weights {
    pub embeddings: Vec<[f32; EMBEDDING]>,
    pub maps: Vec<Map>,
}

/// The size of one step.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub rate: f32,
    pub decay: f32,
}

/// Takes a step of AdamW, and clears the gradient. `moments` are the means and then the squares.
pub(super) fn adam(values: &mut [f32], gradient: &mut [f32], moments: &mut [f32], steps: i32, pace: Pace) {
    const KEPT: [f32; 2] = [0.9, 0.98];
    let rate = pace.rate * (1.0 - KEPT[1].powi(steps)).sqrt() / (1.0 - KEPT[0].powi(steps));
    let (means, squares) = moments.split_at_mut(values.len());
    dispatch!(Level::new(), _ => {
        for ((value, slope), (mean, square)) in values.iter_mut().zip(gradient).zip(means.iter_mut().zip(squares)) {
            // The tiny terms keep idle moments from becoming subnormal, which is slow.
            *mean += (1.0 - KEPT[0]) * (*slope - *mean) + 1e-20;
            *square += (1.0 - KEPT[1]) * (*slope * *slope - *square) + 1e-20;
            *value -= rate * *mean / (square.sqrt() + 1e-4) + pace.rate * pace.decay * *value;
            *slope = 0.0;
        }
    });
}
