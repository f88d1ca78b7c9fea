//! A linear map in integers. Inputs are bytes and weights have seven bits, which no CPU's dot
//! product can saturate, so every CPU gives the same sums.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;

use crate::storage::Array;

/// Outputs are worked out this many at a time.
pub const PANEL: usize = 64;
const LARGEST_WEIGHT: f32 = 63.0;
/// The byte that stands for zero.
const ZERO: u8 = 128;

/// For each output of a panel, the weights of four inputs.
type Group = [[i8; 4]; PANEL];
type Sums = [i32; PANEL];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Panel {
    /// What takes [`ZERO`] back off every input.
    start: Sums,
    scales: [f32; PANEL],
    bias: [f32; PANEL],
}

#[derive(Clone)]
pub struct Linear {
    pub panels: Array<Panel>,
    pub weights: Array<Group>,
}

/// Inputs as bytes, each row on a scale of its own.
#[derive(Default)]
pub struct Rows {
    bytes: Vec<u8>,
    scales: Vec<f32>,
}

impl Rows {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.scales.clear();
    }

    #[inline(always)]
    pub fn push<const N: usize>(&mut self, row: &[f32; N]) {
        // As integers, sizes have the same order and their maximum is vectorised.
        let largest = f32::from_bits(row.iter().fold(0, |largest, value| value.abs().to_bits().max(largest)));
        let (per_unit, mut bytes) = (127.0 / largest.max(1e-6), [0; N]);
        for (byte, value) in bytes.iter_mut().zip(row) {
            // Adding 1.5 × 2²³ leaves the rounded number in the lowest bits.
            *byte = (value * per_unit + (12_582_912.0 + f32::from(ZERO))).to_bits() as u8;
        }
        self.bytes.extend_from_slice(&bytes);
        self.scales.push(1.0 / per_unit);
    }
}

impl Linear {
    /// `weights` has a row of outputs for each input.
    pub fn of(weights: &[f32], bias: &[f32]) -> Self {
        let column = |output: usize| weights[output..].iter().step_by(bias.len());
        let scale = |output| column(output).fold(1e-9, |largest, weight| weight.abs().max(largest)) / LARGEST_WEIGHT;
        let (mut panels, mut groups) = (Vec::new(), Vec::<Group>::new());
        for first in (0..bias.len()).step_by(PANEL) {
            let scales: [f32; PANEL] = std::array::from_fn(|lane| scale(first + lane));
            let whole =
                |input: usize, lane: usize| (weights[input * bias.len() + first + lane] / scales[lane]).round() as i8;
            let inputs = 0..weights.len() / bias.len();
            groups.extend(
                inputs
                    .clone()
                    .step_by(4)
                    .map(|four| std::array::from_fn(|lane| [0, 1, 2, 3].map(|own| whole(four + own, lane)))),
            );
            let start = std::array::from_fn(|lane| {
                -i32::from(ZERO) * inputs.clone().map(|input| i32::from(whole(input, lane))).sum::<i32>()
            });
            panels.push(Panel { start, scales, bias: std::array::from_fn(|lane| bias[first + lane]) });
        }
        Self { panels: panels.into(), weights: groups.into() }
    }

    /// Replaces `outputs` with those of each row.
    #[inline(always)]
    pub fn apply<const N: usize>(&self, level: Level, rows: &Rows, outputs: &mut Vec<[f32; N]>) {
        outputs.clear();
        outputs.resize(rows.scales.len(), [0.0; N]);
        self.add_to(level, rows, outputs);
    }

    #[inline(always)]
    pub fn add_to<const N: usize>(&self, level: Level, rows: &Rows, outputs: &mut [[f32; N]]) {
        let width = self.weights.len() / self.panels.len();
        let inputs = rows.bytes.as_chunks::<4>().0;
        for (index, (panel, groups)) in self.panels.iter().zip(self.weights.chunks_exact(width)).enumerate() {
            let input = |row: usize| &inputs[row * width..][..width];
            let mut add = |row: usize, sums: &Sums| {
                let (outputs, scale) = (&mut outputs[row].as_chunks_mut::<PANEL>().0[index], rows.scales[row]);
                for lane in 0..PANEL {
                    outputs[lane] += sums[lane] as f32 * scale * panel.scales[lane] + panel.bias[lane];
                }
            };
            let tiled = rows.scales.len() / 4 * 4;
            for row in (0..tiled).step_by(4) {
                let sums =
                    dot(level, &panel.start, groups, [input(row), input(row + 1), input(row + 2), input(row + 3)]);
                for (own, sums) in sums.iter().enumerate() {
                    add(row + own, sums);
                }
            }
            for row in tiled..rows.scales.len() {
                add(row, &dot(level, &panel.start, groups, [input(row)])[0]);
            }
        }
    }
}

#[inline(always)]
fn dot<const ROWS: usize>(level: Level, start: &Sums, groups: &[Group], inputs: [&[[u8; 4]]; ROWS]) -> [Sums; ROWS] {
    #[cfg(target_arch = "x86_64")]
    {
        if let Some(cpu) = level.as_avx512() {
            return x86::dot_avx512(cpu, start, groups, inputs);
        }
        if let Some(cpu) = level.as_avx2() {
            return inputs.map(|input| x86::dot_avx2(cpu, start, groups, input));
        }
    }
    let _ = level;
    inputs.map(|input| dot_plain(start, groups, input))
}

fn dot_plain(start: &Sums, groups: &[Group], input: &[[u8; 4]]) -> Sums {
    let mut sums = *start;
    for (group, four) in groups.iter().zip(input) {
        for (sum, weights) in sums.iter_mut().zip(group) {
            let pair = |at: usize| {
                i16::from(weights[at])
                    .wrapping_mul(four[at].into())
                    .wrapping_add(i16::from(weights[at + 1]).wrapping_mul(four[at + 1].into()))
            };
            *sum = sum.wrapping_add(i32::from(pair(0)) + i32::from(pair(2)));
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Group, Sums};

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn dot_avx512<const ROWS: usize>(
            cpu: Avx512,
            start: &Sums,
            groups: &[Group],
            inputs: [&[[u8; 4]]; ROWS],
        ) -> [Sums; ROWS] {
            let mut sums: [[__m512i; 4]; ROWS] = [cast(*start); ROWS];
            for (index, group) in groups.iter().enumerate() {
                let weights: [__m512i; 4] = cast(*group);
                for (sums, input) in sums.iter_mut().zip(inputs) {
                    let four = _mm512_set1_epi32(i32::from_le_bytes(input[index]));
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        *sum = _mm512_dpbusd_epi32(*sum, four, weights);
                    }
                }
            }
            sums.map(cast)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn dot_avx2(cpu: Avx2, start: &Sums, groups: &[Group], input: &[[u8; 4]]) -> Sums {
            let mut sums: [__m256i; 8] = cast(*start);
            for (group, four) in groups.iter().zip(input) {
                let (weights, four): ([__m256i; 8], _) = (cast(*group), _mm256_set1_epi32(i32::from_le_bytes(*four)));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(
                        *sum,
                        _mm256_madd_epi16(_mm256_maddubs_epi16(four, weights), _mm256_set1_epi16(1)),
                    );
                }
            }
            cast(sums)
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_plain_sums() {
        let mut rng = fastrand::Rng::with_seed(1);
        for extreme in [false, true] {
            let groups: Vec<Group> = (0..24)
                .map(|_| [(); PANEL].map(|()| [(); 4].map(|()| if extreme { -63 } else { rng.i8(-63..=63) })))
                .collect();
            let inputs = [(); 4].map(|()| [(); 24].map(|()| [(); 4].map(|()| if extreme { 255 } else { rng.u8(..) })));
            let product = |input: &[[u8; 4]; 24], lane: usize, at: usize| {
                i32::from(input[at / 4][at % 4]) * i32::from(groups[at / 4][lane][at % 4])
            };
            let expected: [Sums; 4] = inputs
                .each_ref()
                .map(|input| std::array::from_fn(|lane| 7 + (0..96).map(|at| product(input, lane, at)).sum::<i32>()));
            assert_eq!(dot(Level::new(), &[7; PANEL], &groups, inputs.each_ref().map(|own| &own[..])), expected);
            assert_eq!(dot_plain(&[7; PANEL], &groups, &inputs[0]), expected[0]);
            #[cfg(target_arch = "x86_64")]
            if let Some(cpu) = Level::new().as_avx2() {
                assert_eq!(x86::dot_avx2(cpu, &[7; PANEL], &groups, &inputs[0]), expected[0]);
            }
        }
    }
}
