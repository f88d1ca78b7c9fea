//! Multinomial logistic regression for the language scorer, by AdaGrad.

use crate::features::{LANGUAGE_CLASSES, LanguageScorer};

const EPOCHS: usize = 4;
const MISLABELLED: f32 = 0.002;
const RATE: f32 = 0.5;
/// The share of features hidden at random, so that rarer ones learn to stand alone.
const DROPOUT: f32 = 0.25;

/// A text's language features, with its class.
pub struct LanguageExample {
    /// What [`language_features`](crate::features::language_features) emits.
    pub rows: Vec<u32>,
    /// Under [`LANGUAGE_CLASSES`].
    pub class: usize,
}

/// Trains a scorer for a vocabulary of `id_count` ids.
pub fn train_language_scorer(examples: &[LanguageExample], id_count: usize, seed: u64) -> LanguageScorer {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut weights = vec![[0.0f32; LANGUAGE_CLASSES]; LanguageScorer::row_count(id_count)];
    let mut squares = vec![0.3f32; weights.len()];
    let mut order: Vec<_> = examples.iter().collect();
    let mut rows = Vec::new();
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut order);
        for example in &order {
            // The first row is the bias, which always stays.
            let kept = example.rows.iter().enumerate().filter(|&(index, _)| index == 0 || rng.f32() >= DROPOUT);
            rows.clear();
            rows.extend(kept.map(|(_, &row)| row as usize));
            let logits: [f32; LANGUAGE_CLASSES] =
                std::array::from_fn(|class| rows.iter().map(|&row| weights[row][class]).sum());
            let largest = logits.into_iter().fold(f32::MIN, f32::max);
            let odds = logits.map(|logit| (logit - largest).max(-30.0).exp());
            let total: f32 = odds.iter().sum();
            let mut slopes = odds.map(|odds| odds / total);
            // Corpora of one language hold some rows in another; once those stand out, they are ignored.
            if epoch > 0 && slopes[example.class] < MISLABELLED {
                continue;
            }
            slopes[example.class] -= 1.0;
            let square = slopes[example.class].powi(2);
            for &row in &rows {
                squares[row] += square;
                let rate = RATE / squares[row].sqrt();
                weights[row].iter_mut().zip(slopes).for_each(|(weight, slope)| *weight -= rate * slope);
            }
        }
    }
    LanguageScorer::from_weights(&weights, id_count)
}
