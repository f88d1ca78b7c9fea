//! The network's inner loops. Only the dot product differs between CPUs; the rest is plain code
//! that is compiled once for each of them.

use fearless_simd::{Level, dispatch, i8x16, i16x8, i32x4, prelude::*};

use super::{
    layer::{Layer, ONE, SCALE_BITS, State, TAPS, TILE, WIDTH},
    pool::Vote,
};

/// For each tap, the states that a tile of words reads through it.
type Inputs<'a, const N: usize> = [&'a [State; TILE]; N];
type Sums = [[i32; WIDTH]; TILE];

/// Calls `$kernel` with the best dot product that the CPU has, and compiles it for that CPU.
macro_rules! with_dot {
    ($level:expr, $kernel:ident($($argument:expr),*)) => {{
        #[cfg(target_arch = "x86_64")]
        {
            if let Some(cpu) = $level.as_avx512() {
                return cpu.vectorize(#[inline(always)] || {
                    $kernel(#[inline(always)] |layer, inputs| x86::dot_avx512(cpu, layer, inputs), $($argument),*)
                });
            }
            if let Some(cpu) = $level.as_avx2() {
                return cpu.vectorize(#[inline(always)] || {
                    $kernel(#[inline(always)] |layer, inputs| x86::dot_avx2(cpu, layer, inputs), $($argument),*)
                });
            }
        }
        dispatch!($level, simd => {
            $kernel(#[inline(always)] |layer, inputs| dot_portable(simd, layer, inputs), $($argument),*)
        })
    }};
}

/// Adds to each state the rectified output of the layer. `input` starts `dilation` states early.
pub(super) fn convolve(level: Level, layer: &Layer, dilation: usize, input: &[State], output: &mut [State]) {
    with_dot!(level, convolve_with(layer, dilation, input, output))
}

/// Appends each state's vote.
pub(super) fn vote(level: Level, head: &Layer, states: &[State], votes: &mut Vec<Vote>) {
    with_dot!(level, vote_with(head, states, votes))
}

#[inline(always)]
fn convolve_with(
    dot: impl Fn(&Layer, Inputs<TAPS>) -> Sums,
    layer: &Layer,
    dilation: usize,
    input: &[State],
    output: &mut [State],
) {
    let scale = layer.scale;
    for (index, tile) in output.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        let tap = |tap: usize| input[index * TILE + tap * dilation..].first_chunk().expect("the states are padded");
        let inputs = [tap(0), tap(1), tap(2)];
        let sums = dot(layer, inputs);
        for word in 0..TILE {
            let (old, mut new) = (inputs[1][word], [0; WIDTH]);
            for lane in 0..WIDTH {
                let scaled = (sums[word][lane].max(0) as u32).wrapping_mul(scale[lane] as u32);
                let step = scaled.wrapping_add(1 << (SCALE_BITS - 1)) >> SCALE_BITS;
                new[lane] = old[lane].saturating_add(step.min(255) as u8);
            }
            tile[word] = new;
        }
    }
}

#[inline(always)]
fn vote_with(dot: impl Fn(&Layer, Inputs<1>) -> Sums, head: &Layer, states: &[State], votes: &mut Vec<Vote>) {
    let scale = head.scale;
    let scale: [f32; 4] = std::array::from_fn(|lane| scale[lane] as f32 / (ONE * (1 << SCALE_BITS) as f32));
    for tile in states.as_chunks::<TILE>().0 {
        let sums = dot(head, [tile]);
        let mut outputs = [[0.0; 4]; TILE];
        for word in 0..TILE {
            for lane in 0..4 {
                outputs[word][lane] = sums[word][lane] as f32 * scale[lane];
            }
        }
        votes.extend_from_slice(&bytemuck::cast::<_, [Vote; TILE]>(outputs));
    }
}

/// For any other CPU, in 128-bit vectors: NEON, or SSE2. A 32-bit lane holds an output's four
/// weights; they are multiplied in its 16-bit halves, the even ones and then the odd.
#[inline(always)]
fn dot_portable<S: Simd, const N: usize>(simd: S, layer: &Layer, inputs: Inputs<N>) -> Sums {
    let mut spread = [[[[i16x8::splat(simd, 0); 2]; TILE]; WIDTH / 4]; N];
    for (spread, states) in spread.iter_mut().zip(inputs) {
        for (group, spread) in spread.iter_mut().enumerate() {
            for (spread, state) in spread.iter_mut().zip(states) {
                let four = i32x4::splat(simd, i32::from_le_bytes(state.as_chunks().0[group]));
                *spread = [(four & 0x00ff_00ff).bitcast(), ((four >> 8) & 0x00ff_00ff).bitcast()];
            }
        }
    }
    let mut sums = [[0; WIDTH]; TILE];
    for outputs in (0..WIDTH).step_by(4) {
        let mut held = [i32x4::from_slice(simd, &layer.bias[outputs..][..4]); TILE];
        for (weights, spread) in layer.weights.as_flattened().iter().zip(spread.as_flattened()) {
            let weights: i16x8<S> = i8x16::from_slice(simd, weights[outputs..][..4].as_flattened()).bitcast();
            let (even, odd) = ((weights << 8) >> 8, weights >> 8);
            for (held, inputs) in held.iter_mut().zip(spread) {
                let halves: i32x4<S> = (even * inputs[0] + odd * inputs[1]).bitcast();
                *held += ((halves << 16) >> 16) + (halves >> 16);
            }
        }
        for (sums, held) in sums.iter_mut().zip(held) {
            held.store_slice(&mut sums[outputs..][..4]);
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Inputs, Layer, Sums, TILE, WIDTH};

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn dot_avx512<const N: usize>(cpu: Avx512, layer: &Layer, inputs: Inputs<N>) -> Sums {
            let mut sums: [[__m512i; 2]; TILE] = [cast(layer.bias); TILE];
            for (weights, states) in layer.weights.iter().zip(inputs) {
                for (group, weights) in weights.iter().enumerate() {
                    let [low, high]: [__m512i; 2] = cast(*weights);
                    for (sums, state) in sums.iter_mut().zip(states) {
                        let four = _mm512_set1_epi32(i32::from_le_bytes(state.as_chunks().0[group]));
                        *sums = [_mm512_dpbusd_epi32(sums[0], four, low), _mm512_dpbusd_epi32(sums[1], four, high)];
                    }
                }
            }
            cast(sums)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn dot_avx2<const N: usize>(cpu: Avx2, layer: &Layer, inputs: Inputs<N>) -> Sums {
            let mut sums: [[__m256i; WIDTH / 8]; TILE] = [cast(layer.bias); TILE];
            // Two words at a time: their sums fill half of the sixteen registers.
            for (pair, sums) in sums.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                for (weights, states) in layer.weights.iter().zip(inputs) {
                    for (group, weights) in weights.iter().enumerate() {
                        let weights: [__m256i; WIDTH / 8] = cast(*weights);
                        for (sums, state) in sums.iter_mut().zip(&states[2 * pair..]) {
                            let four = _mm256_set1_epi32(i32::from_le_bytes(state.as_chunks().0[group]));
                            for (sum, weights) in sums.iter_mut().zip(weights) {
                                let products =
                                    _mm256_madd_epi16(_mm256_maddubs_epi16(four, weights), _mm256_set1_epi16(1));
                                *sum = _mm256_add_epi32(*sum, products);
                            }
                        }
                    }
                }
            }
            cast(sums)
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dot_plain<const N: usize>(layer: &Layer, inputs: Inputs<N>) -> Sums {
        let sum = |word: usize, output: usize| {
            let product = |(tap, input): (usize, usize)| {
                i32::from(inputs[tap][word][input]) * i32::from(layer.weights[tap][input / 4][output][input % 4])
            };
            layer.bias[output] + (0..N * WIDTH).map(|index| product((index / WIDTH, index % WIDTH))).sum::<i32>()
        };
        std::array::from_fn(|word| std::array::from_fn(|output| sum(word, output)))
    }

    /// The baseline, the best level, and AVX2 too where something better hides it.
    fn levels() -> Vec<Level> {
        let mut levels = vec![Level::baseline(), Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels.dedup_by_key(|level| format!("{level:?}"));
        levels
    }

    #[test]
    fn every_kernel_agrees_with_the_plain_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..60 {
            // The first cases put every weight and state at its limit, where sums could saturate.
            let extreme = case < 10;
            let mut weight = || if extreme { 0.5 } else { rng.f32() - 0.5 };
            let weights: [_; TAPS] =
                std::array::from_fn(|_| std::array::from_fn(|_| std::array::from_fn(|_| weight())));
            let bias = std::array::from_fn(|_| weight());
            let (layer, head) = (Layer::round(&weights, &bias), Layer::round(&weights[..1], &bias));
            let states: Vec<State> =
                (0..40).map(|_| std::array::from_fn(|_| if extreme { 255 } else { rng.u8(..) })).collect();
            let dilation = 1 + case % 9;

            let (mut expected, mut expected_votes) = (vec![[0; WIDTH]; 16], Vec::new());
            convolve_with(dot_plain, &layer, dilation, &states, &mut expected);
            vote_with(dot_plain, &head, &states, &mut expected_votes);
            for level in levels() {
                let (mut output, mut votes) = (vec![[0; WIDTH]; 16], Vec::new());
                convolve(level, &layer, dilation, &states, &mut output);
                vote(level, &head, &states, &mut votes);
                assert_eq!((&output, &votes), (&expected, &expected_votes), "{level:?}");
            }
        }
    }
}
