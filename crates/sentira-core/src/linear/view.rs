//! Sums a text's terms into outputs. Validation and scoring both do it here.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The numbers of a row that are summed at once. The last row needs this many more after it.
pub(crate) const LANES: usize = 8;

/// How a term's count in a text becomes a factor of its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Counting {
    Once,
    Each,
    Log,
}

impl Counting {
    /// The factor for each count.
    pub fn factors(self) -> &'static [f32; 256] {
        static FACTORS: LazyLock<[[f32; 256]; 3]> = LazyLock::new(|| {
            let factors: [fn(f64) -> f64; 3] = [|_| 1.0, |count| count, |count| 1.0 + count.max(1.0).ln()];
            factors.map(|factor| std::array::from_fn(|count| factor(count as f64) as f32))
        });
        &FACTORS[self as usize]
    }
}

/// How one classifier reads one kind of term. For each term it has a line: the square of the term's
/// scale, which gives a text's length, then the term's weight in each output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct View {
    pub counting: Counting,
    pub l2: bool,
}

impl View {
    /// What a text's values are multiplied by, given the sum of their squares.
    #[inline]
    pub fn shrinkage(self, squares: f32) -> f32 {
        if self.l2 && squares > 0.0 { 1.0 / squares.sqrt() } else { 1.0 }
    }
}

/// Adds up rows that hold a line for each of some views.
#[derive(Clone)]
pub(crate) struct RowAdder {
    views: Vec<View>,
    /// The numbers in a row.
    pub stride: usize,
    /// For each run of lanes in a row and each count, what those numbers are multiplied by.
    factors: Vec<[[f32; LANES]; 256]>,
}

impl RowAdder {
    pub fn new(views: &[View], outputs: usize) -> Self {
        let (line, stride) = (1 + outputs, views.len() * (1 + outputs));
        let factor = |place: usize, count: usize| {
            let factor = views.get(place / line).map_or(0.0, |view| view.counting.factors()[count]);
            if place.is_multiple_of(line) { factor * factor } else { factor }
        };
        let run = |start: usize| std::array::from_fn(|count| std::array::from_fn(|lane| factor(start + lane, count)));
        Self { views: views.to_vec(), stride, factors: (0..stride).step_by(LANES).map(run).collect() }
    }

    /// Adds a text's terms to `outputs`, and leaves in `sums` each view's line before its shrinkage.
    #[inline(always)]
    pub fn add(
        &self,
        terms: impl Iterator<Item = (u32, u8)> + Clone,
        rows: &[f32],
        sums: &mut Vec<f32>,
        outputs: &mut [f32],
    ) {
        sums.clear();
        for (run, factors) in self.factors.iter().enumerate() {
            let rows = &rows[run * LANES..];
            let mut lanes = [0.0; LANES];
            for (id, count) in terms.clone() {
                let row: &[f32; LANES] = rows[id as usize * self.stride..].first_chunk().expect("rows are padded");
                lanes = std::array::from_fn(|lane| lanes[lane] + factors[usize::from(count)][lane] * row[lane]);
            }
            sums.extend(lanes);
        }
        for (view, line) in self.views.iter().zip(sums.chunks(1 + outputs.len())) {
            let shrinkage = view.shrinkage(line[0]);
            outputs.iter_mut().zip(&line[1..]).for_each(|(output, sum)| *output += shrinkage * sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_agree_with_plain_sums() {
        let mut rng = fastrand::Rng::with_seed(1);
        let views = [(Counting::Once, true), (Counting::Log, true), (Counting::Each, false)]
            .map(|(counting, l2)| View { counting, l2 });
        for width in 1..12 {
            let adder = RowAdder::new(&views, width);
            let rows: Vec<_> = (0..20 * adder.stride + LANES).map(|_| rng.f32()).collect();
            let (terms, mut outputs) = ([(19, 1), (0, 255), (7, 3)], vec![0.0; width]);
            adder.add(terms.into_iter(), &rows, &mut Vec::new(), &mut outputs);
            for (output, sum) in outputs.iter().enumerate() {
                let plain = views.iter().enumerate().map(|(index, view)| {
                    let total = |place: usize, power: i32| {
                        let number = |id: u32| rows[id as usize * adder.stride + index * (1 + width) + place];
                        terms
                            .iter()
                            .map(|&(id, count)| view.counting.factors()[usize::from(count)].powi(power) * number(id))
                            .sum::<f32>()
                    };
                    total(1 + output, 1) / if view.l2 { total(0, 2).sqrt() } else { 1.0 }
                });
                assert!((sum - plain.sum::<f32>()).abs() < 1e-3, "output {output} of {width}");
            }
        }
    }
}
