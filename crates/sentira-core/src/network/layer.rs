//! A layer's integer weights, and the rounding that makes them.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

/// The numbers in a word's state.
pub const WIDTH: usize = 32;
/// The words that a convolution reads: one before, the word itself and one after.
pub const TAPS: usize = 3;
/// A state holds multiples of 1/32, from -4 to just under 4.
pub const ONE: f32 = 32.0;
/// Words computed together, to share each load of the weights.
pub(super) const TILE: usize = 4;
/// A sum times its scale is in units of 2^-14 of a state's step.
pub(super) const SCALE_BITS: u32 = 14;
/// Seven bits, so that AVX2's 16-bit pair sums cannot saturate.
const MAX_WEIGHT: i8 = 63;

/// Unsigned, with zero at 128, since the CPUs' dot products take unsigned times signed bytes.
pub(crate) type State = [u8; WIDTH];
pub(super) const ZERO: State = [128; WIDTH];
/// For each four inputs, and each output, those inputs' weights.
pub(super) type Weights = [[[i8; 4]; WIDTH]; WIDTH / 4];

pub(super) fn round_state(state: &[f32; WIDTH]) -> State {
    state.map(|value| (value * ONE + 128.0).round() as u8)
}

/// A linear map from up to three states to one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Layer {
    pub(super) weights: [Weights; TAPS],
    pub(super) bias: [i32; WIDTH],
    pub(super) scale: [i32; WIDTH],
}

impl Layer {
    /// Rounds `weights[tap][input][output]`, with a scale for each output.
    pub(crate) fn round(weights: &[[[f32; WIDTH]; WIDTH]], bias: &[f32; WIDTH]) -> Self {
        let (mut rounded, mut biases, mut scales) = ([Weights::zeroed(); TAPS], [0; WIDTH], [0; WIDTH]);
        for output in 0..WIDTH {
            let largest = weights.as_flattened().iter().fold(0.0, |largest, row| row[output].abs().max(largest));
            scales[output] = ((largest / f32::from(MAX_WEIGHT) * (1 << SCALE_BITS) as f32).ceil() as i32).max(1);
            let step = scales[output] as f32 / (1 << SCALE_BITS) as f32;
            biases[output] = (bias[output] * ONE / step).round() as i32;
            for (tap, matrix) in weights.iter().enumerate() {
                for (input, row) in matrix.iter().enumerate() {
                    let weight = (row[output] / step).round() as i8;
                    rounded[tap][input / 4][output][input % 4] = weight;
                    biases[output] -= 128 * i32::from(weight);
                }
            }
        }
        Self { weights: rounded, bias: biases, scale: scales }
    }

    /// The weights and the bias that it was rounded from, or nearly.
    pub(crate) fn unround(&self) -> ([[[f32; WIDTH]; WIDTH]; TAPS], [f32; WIDTH]) {
        let step = |output: usize| self.scale[output] as f32 / (1 << SCALE_BITS) as f32;
        let weight =
            |tap: usize, input: usize, output: usize| f32::from(self.weights[tap][input / 4][output][input % 4]);
        let matrix = |tap| from_fn(|input| from_fn(|output| weight(tap, input, output) * step(output)));
        let total = |output| (0..TAPS * WIDTH).map(|at| weight(at / WIDTH, at % WIDTH, output)).sum::<f32>();
        (from_fn(matrix), from_fn(|output| (self.bias[output] as f32 + 128.0 * total(output)) * step(output) / ONE))
    }

    pub(super) fn is_sound(&self) -> bool {
        bytemuck::cast_slice::<_, i8>(&self.weights).iter().all(|weight| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight))
    }
}
