use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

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

/// How one classifier reads one kind of term. For each term it has a row: the square of the term's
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

    /// Adds a text's terms to `outputs`, and returns its shrinkage. Rows are `stride` apart in `rows`.
    #[inline]
    pub fn add(
        self,
        terms: impl Iterator<Item = (u32, u8)> + Clone,
        (rows, stride): (&[f32], usize),
        outputs: &mut [f32],
    ) -> f32 {
        let factors = self.counting.factors();
        let terms = terms.map(|(id, count)| (factors[usize::from(count)], &rows[id as usize * stride..]));
        let (squares, first) = terms.clone().fold((0.0, 0.0), |(squares, first), (factor, row)| {
            (squares + factor * factor * row[0], first + factor * row[1])
        });
        let shrinkage = self.shrinkage(squares);
        outputs[0] += shrinkage * first;
        if outputs.len() > 1 {
            for (factor, row) in terms {
                outputs[1..].iter_mut().zip(&row[2..]).for_each(|(sum, weight)| *sum += shrinkage * factor * weight);
            }
        }
        shrinkage
    }
}
