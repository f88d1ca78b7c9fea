//! What the network made of a passage, as features for a classifier.

use fearless_simd::{Level, dispatch};

use super::{
    layer::{ONE, State, WIDTH},
    pool::Vote,
};

/// The numbers in a summary: the states pooled by attention, the states' plain mean, and the
/// pooled polarity, neutrality and strength.
pub const SUMMARY: usize = 2 * WIDTH + 3;
/// Where the pooled polarity is in a summary; the neutrality follows it.
pub const POLARITY: usize = 2 * WIDTH;

/// A passage's words as the network's last layer left them.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'a> {
    pub states: &'a [State],
    pub votes: &'a [Vote],
}

impl Passage<'_> {
    /// A function from a word's index to its part of the summary, which is the sum of those.
    #[inline(always)]
    pub fn sharer(&self) -> impl Fn(usize) -> [f32; SUMMARY] {
        let total = self.votes.iter().fold(1.0, |total, vote| total + f64::from(vote.weight()));
        let (per_weight, per_word) = ((1.0 / total) as f32, 1.0 / self.votes.len() as f32);
        #[inline(always)]
        move |word| {
            let (state, vote) = (&self.states[word], &self.votes[word]);
            let (weight, mut share) = (vote.weight() * per_weight, [0.0; SUMMARY]);
            for lane in 0..WIDTH {
                let value = (f32::from(state[lane]) - 128.0) / ONE;
                (share[lane], share[WIDTH + lane]) = (weight * value, per_word * value);
            }
            share[POLARITY..].copy_from_slice(&[vote.polarity, vote.neutrality, vote.strength].map(|own| weight * own));
            share
        }
    }

    #[inline]
    pub fn summary(&self) -> [f32; SUMMARY] {
        let mut summary = [0.0; SUMMARY];
        dispatch!(Level::new(), _ => {
            let share = self.sharer();
            for word in 0..self.votes.len() {
                let share = share(word);
                summary = std::array::from_fn(|number| summary[number] + share[number]);
            }
        });
        summary
    }
}
