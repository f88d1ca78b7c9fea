//! The dot products of bytes, which are all that differs between CPUs.
//!
//! A CPU without VNNI is twice as fast if it may add products in 16 bits. The limits here make the true sum of half
//! a block fit in those, by the Cauchy-Schwarz inequality. So whatever wraps round on the way, every kernel is exact.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, i8x16, i16x8, i32x4, prelude::*};

use super::matrix::{PANEL, TILE};

/// A block has this many groups of four numbers. The first two of each group make one half, and the last two the other.
pub const GROUPS: usize = 16;
/// What is added to a signed input, since the CPU multiplies unsigned inputs by signed weights.
pub const ZERO: u8 = 128;

/// What numbers are scaled to before they are rounded, which may add 2.9 to a length.
#[derive(Clone, Copy)]
pub struct Limits {
    pub size: f32,
    /// Of half a block, as a vector.
    pub length: f32,
}

pub const INPUTS: Limits = Limits { size: 127.0, length: 250.0 };
/// With seven bits, no sum of two products saturates.
pub const WEIGHTS: Limits = Limits { size: 63.0, length: 126.0 };

/// The inputs that one block is multiplied by.
pub type Inputs = [[u8; 4]; GROUPS];
pub type Rows<'a> = [&'a [Inputs]; TILE];
pub type Sums = [[i32; PANEL]; TILE];

/// Some weights of each of a panel's columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    groups: [[[i8; 4]; PANEL]; GROUPS],
    /// The sum of each half, negated, with which [`ZERO`] is taken out again.
    totals: [[i16; 2]; PANEL],
}

impl Block {
    /// `weights` have had [`ZERO`] added, as inputs have.
    #[inline(always)]
    pub fn set_column(&mut self, column: usize, weights: &Inputs) {
        let mut totals = [0; 2];
        for (group, four) in self.groups.iter_mut().zip(weights) {
            group[column] = bytemuck::cast(u32::from_ne_bytes(*four) ^ u32::from_ne_bytes([ZERO; 4]));
            let [a, b, c, d] = group[column].map(i16::from);
            totals = [totals[0] - a - b, totals[1] - c - d];
        }
        self.totals[column] = totals;
    }
}

/// Replaces `sums` with the products of a tile of rows and a panel.
pub fn dot(level: Level, rows: Rows, panel: &[Block], sums: &mut Sums) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = level.as_avx512() {
        return x86::avx512(cpu, rows, panel, sums);
    }
    *sums = Sums::zeroed();
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = level.as_avx2() {
        return cpu.vectorize(
            #[inline(always)]
            || {
                for (index, block) in panel.iter().enumerate() {
                    x86::avx2(cpu, at(rows, index), block, sums);
                }
            },
        );
    }
    dispatch!(level, simd => {
        for (index, block) in panel.iter().enumerate() {
            portable(simd, at(rows, index), block, sums);
        }
    });
}

#[inline(always)]
fn at(rows: Rows<'_>, block: usize) -> [&Inputs; TILE] {
    let [a, b, c, d, e, f] = rows;
    [&a[block], &b[block], &c[block], &d[block], &e[block], &f[block]]
}

/// In 128-bit vectors. A 16-bit lane holds two weights, of which it takes the even one and then the odd.
#[inline(always)]
fn portable<S: Simd>(simd: S, inputs: [&Inputs; TILE], block: &Block, sums: &mut Sums) {
    let mut spread = [[[i16x8::splat(simd, 0); 2]; TILE]; GROUPS];
    for (group, spread) in spread.iter_mut().enumerate() {
        for (spread, row) in spread.iter_mut().zip(inputs) {
            let four = i32x4::splat(simd, i32::from_le_bytes(row[group]));
            *spread = [(four & 0x00ff_00ff).bitcast(), ((four >> 8) & 0x00ff_00ff).bitcast()];
        }
    }
    for column in (0..PANEL).step_by(4) {
        let mut held = [i16x8::from_slice(simd, block.totals[column..][..4].as_flattened()) * i16::from(ZERO); TILE];
        for (group, spread) in block.groups.iter().zip(&spread) {
            let weights: i16x8<S> = i8x16::from_slice(simd, group[column..][..4].as_flattened()).bitcast();
            let (even, odd) = ((weights << 8) >> 8, weights >> 8);
            for (held, inputs) in held.iter_mut().zip(spread) {
                *held += even * inputs[0] + odd * inputs[1];
            }
        }
        for (sums, held) in sums.iter_mut().zip(held) {
            let sums = &mut sums[column..][..4];
            (i32x4::from_slice(simd, sums) + held.pairwise_widening_add()).store_slice(sums);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_ref};

    use super::{Block, GROUPS, Inputs, Rows, Sums, TILE, ZERO, at};

    fearless_simd::kernel!(
        pub fn avx512(cpu: Avx512, rows: Rows, panel: &[Block], sums: &mut Sums) {
            let mut start = [_mm512_setzero_si512(); 4];
            for block in panel {
                for (start, &totals) in start.iter_mut().zip(cast_ref::<_, [__m512i; 4]>(&block.totals)) {
                    *start = _mm512_dpwssd_epi32(*start, totals, _mm512_set1_epi16(ZERO.into()));
                }
            }
            let mut held = [start; TILE];
            for (index, block) in panel.iter().enumerate() {
                let (inputs, groups) = (at(rows, index), cast_ref::<_, [[__m512i; 4]; GROUPS]>(&block.groups));
                for (group, weights) in groups.iter().enumerate() {
                    for (held, row) in held.iter_mut().zip(inputs) {
                        let four = _mm512_set1_epi32(i32::from_le_bytes(row[group]));
                        for (sum, &weights) in held.iter_mut().zip(weights) {
                            *sum = _mm512_dpbusd_epi32(*sum, four, weights);
                        }
                    }
                }
            }
            *sums = cast(held);
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn avx2(cpu: Avx2, inputs: [&Inputs; TILE], block: &Block, sums: &mut Sums) {
            let groups: &[[[__m256i; 2]; 4]; GROUPS] = cast_ref(&block.groups);
            // Unrolled, the sums would be regrouped and no longer fit in the sixteen registers.
            let count = std::hint::black_box(GROUPS).min(GROUPS);
            for (quarter, totals) in cast_ref::<_, [[__m256i; 2]; 4]>(&block.totals).iter().enumerate() {
                let zero = _mm256_set1_epi16(ZERO.into());
                let mut held = [[_mm256_mullo_epi16(totals[0], zero), _mm256_mullo_epi16(totals[1], zero)]; TILE];
                for (group, weights) in groups[..count].iter().enumerate() {
                    for (held, row) in held.iter_mut().zip(inputs) {
                        let four = _mm256_set1_epi32(i32::from_le_bytes(row[group]));
                        for (sum, weights) in held.iter_mut().zip(weights[quarter]) {
                            *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(four, weights));
                        }
                    }
                }
                for (sums, held) in sums.iter_mut().zip(held) {
                    for (sums, held) in sums.as_chunks_mut::<8>().0[2 * quarter..].iter_mut().zip(held) {
                        *sums = cast(_mm256_add_epi32(cast(*sums), _mm256_madd_epi16(held, _mm256_set1_epi16(1))));
                    }
                }
            }
        }
    );
}
