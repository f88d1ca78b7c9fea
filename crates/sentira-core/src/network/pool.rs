//! Turns the words' votes into one opinion. Scoring and training both use this.

use bytemuck::{Pod, Zeroable};

/// What one word, read in its context, says of the text.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vote {
    /// How much it counts, as a power of two.
    pub attention: f32,
    /// Above zero for positive, below for negative.
    pub polarity: f32,
    /// The logit of there being no opinion.
    pub neutrality: f32,
    /// The logit of a strong feeling rather than a mild one.
    pub strength: f32,
}

impl Vote {
    /// Attention beyond this, either way, changes nothing.
    pub const MAX_ATTENTION: f32 = 16.0;

    /// Two to the power of the attention, with straight lines between whole powers: quick, and the
    /// same on every platform.
    #[inline]
    pub fn weight(&self) -> f32 {
        let exponent = self.attention.clamp(-Self::MAX_ATTENTION, Self::MAX_ATTENTION) + 127.0;
        f32::from_bits((exponent * (1 << 23) as f32) as i32 as u32)
    }
}

/// The weighted mean of a text's votes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pooled {
    /// The sum of the weights, plus one for an empty vote that keeps thin evidence unsure.
    pub weight: f64,
    /// The mean of [`Vote::polarity`]. It has no bias, so it is a sum over words and nothing else.
    pub polarity: f64,
    /// The mean of [`Vote::neutrality`].
    pub neutrality: f64,
    /// The mean of [`Vote::strength`].
    pub strength: f64,
}

impl Pooled {
    /// Pools votes.
    #[inline]
    pub fn of(votes: &[Vote]) -> Self {
        let mut sums = [1.0, 0.0, 0.0, 0.0];
        for vote in votes {
            let weight = f64::from(vote.weight());
            let values = [1.0, vote.polarity, vote.neutrality, vote.strength];
            sums = std::array::from_fn(|index| sums[index] + weight * f64::from(values[index]));
        }
        let [weight, polarity, neutrality, strength] = sums;
        Self { weight, polarity: polarity / weight, neutrality: neutrality / weight, strength: strength / weight }
    }

    /// The probabilities of negative, neutral and positive.
    #[inline]
    pub fn probabilities(&self, neutral_bias: f64, temperature: f64) -> [f64; 3] {
        // The limit only keeps the odds finite.
        let odds_of = |logit: f64| (logit / temperature).clamp(-300.0, 300.0).exp();
        let positive = odds_of(self.polarity);
        let odds = [1.0 / positive, odds_of(self.neutrality + neutral_bias), positive];
        let total: f64 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}

/// The logistic function.
#[inline]
pub fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
