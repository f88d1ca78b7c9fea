//! The two matrix products that training needs, on 32 by 32 blocks.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::network::WIDTH;

pub(super) type Row = [f32; WIDTH];
pub(super) type Block = [Row; WIDTH];

/// `outputs[t] += inputs[t] · block`, for as many rows as both have.
pub(super) fn add_product(level: Level, inputs: &[Row], block: &Block, outputs: &mut [Row]) {
    let len = inputs.len().min(outputs.len());
    let (inputs, last_inputs) = inputs[..len].as_chunks::<4>();
    let (outputs, last_outputs) = outputs[..len].as_chunks_mut::<4>();
    dispatch!(level, simd => {
        for (inputs, outputs) in inputs.iter().zip(outputs) {
            accumulate(simd, block, |row, step| inputs[row][step], outputs);
        }
        for (input, output) in last_inputs.iter().zip(last_outputs) {
            accumulate(simd, block, |_, step| input[step], std::array::from_mut(output));
        }
    });
}

/// `block += inputsᵀ · errors`, over as many rows as both have.
pub(super) fn add_outer_product(level: Level, inputs: &[Row], errors: &[Row], block: &mut Block) {
    let errors = &errors[..inputs.len().min(errors.len())];
    dispatch!(level, simd => {
        for (group, rows) in block.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            accumulate(simd, errors, |row, step| inputs[step][(4 * group + row) % WIDTH], rows);
        }
    });
}

/// `sums[row] += factor(row, step) * rows[step]` for every step, with the sums in registers.
#[inline(always)]
fn accumulate<S: Simd, const N: usize>(
    simd: S,
    rows: &[Row],
    factor: impl Fn(usize, usize) -> f32,
    sums: &mut [Row; N],
) {
    let mut held = [[f32x16::splat(simd, 0.0); 2]; N];
    for (step, row) in rows.iter().enumerate() {
        let halves = [f32x16::from_slice(simd, &row[..16]), f32x16::from_slice(simd, &row[16..])];
        for (index, held) in held.iter_mut().enumerate() {
            let factor = f32x16::splat(simd, factor(index, step));
            *held = [halves[0].mul_add(factor, held[0]), halves[1].mul_add(factor, held[1])];
        }
    }
    for (sum, held) in sums.iter_mut().zip(held) {
        for (half, held) in sum.chunks_exact_mut(16).zip(held) {
            (f32x16::from_slice(simd, half) + held).store_slice(half);
        }
    }
}

pub(super) fn transposed(block: &Block) -> Block {
    std::array::from_fn(|row| std::array::from_fn(|column| block[column][row]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_agree_with_plain_loops() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut rows = |len| (0..len).map(|_| std::array::from_fn(|_| rng.f32() - 0.5)).collect::<Vec<Row>>();
        let (inputs, errors) = (rows(7), rows(7));
        let block: Block = rows(WIDTH).try_into().unwrap();
        let (mut product, mut outer) = (errors.clone(), block);
        add_product(Level::new(), &inputs, &block, &mut product);
        add_outer_product(Level::new(), &inputs, &errors, &mut outer);
        for column in 0..WIDTH {
            for t in 0..7 {
                let expected = errors[t][column] + (0..WIDTH).map(|k| inputs[t][k] * block[k][column]).sum::<f32>();
                assert!((product[t][column] - expected).abs() < 1e-5);
            }
            for k in 0..WIDTH {
                let expected = block[k][column] + (0..7).map(|t| inputs[t][k] * errors[t][column]).sum::<f32>();
                assert!((outer[k][column] - expected).abs() < 1e-5);
            }
        }
    }
}
