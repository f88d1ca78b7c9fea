//! Answers yes or no from a few keys, by logistic regression.

use std::collections::HashMap;

use crate::storage::{Key, KeyTable};

/// A weight is stored in these steps, above this zero.
const STEPS: f32 = 1024.0;
const ZERO: i32 = 1 << 20;
const EPOCHS: usize = 12;
const RATE: f32 = 0.15;
const LEAST_WEIGHT: f32 = 0.03;
const MOST_WEIGHTS: usize = 60_000;
const HIDDEN_SHARE: f32 = 0.2;

#[derive(Clone)]
pub(super) struct Judge(pub KeyTable);

impl Judge {
    #[inline]
    pub fn says_yes(&self, cues: &[Key]) -> bool {
        cues.iter().filter_map(|&cue| self.0.get(cue)).map(|weight| i64::from(weight) - i64::from(ZERO)).sum::<i64>()
            > 0
    }

    pub fn learn(cases: &[(Vec<Key>, bool)]) -> Self {
        let mut numbers = HashMap::new();
        let mut number = |&cue: &Key| {
            let next = numbers.len();
            *numbers.entry(cue).or_insert(next)
        };
        let mut cases: Vec<(Vec<usize>, bool)> =
            cases.iter().map(|(cues, answer)| (cues.iter().map(&mut number).collect(), *answer)).collect();
        let (mut weights, mut squares, mut rng) =
            (vec![0.0f32; numbers.len()], vec![0.1f32; numbers.len()], fastrand::Rng::with_seed(0));
        for _ in 0..EPOCHS {
            rng.shuffle(&mut cases);
            for (cues, answer) in &cases {
                // With some cues hidden each time, the general ones must learn to stand in for the rare.
                let kept: Vec<_> = cues.iter().copied().filter(|_| rng.f32() >= HIDDEN_SHARE).collect();
                let sum: f32 = kept.iter().map(|&cue| weights[cue]).sum();
                let slope = 1.0 / (1.0 + (-sum).exp()) - f32::from(u8::from(*answer));
                for cue in kept {
                    squares[cue] += slope * slope;
                    weights[cue] -= RATE * slope / squares[cue].sqrt();
                }
            }
        }
        let mut kept = Vec::from_iter(
            numbers
                .into_iter()
                .map(|(cue, number)| (cue, weights[number]))
                .filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT),
        );
        kept.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0)));
        kept.truncate(MOST_WEIGHTS);
        Self(KeyTable::of(&Vec::from_iter(
            kept.into_iter().map(|(cue, weight)| (cue, (ZERO + (weight * STEPS).round() as i32) as u32)),
        )))
    }
}
