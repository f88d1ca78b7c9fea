//! What a network is asked to say of a text, and the loss of saying otherwise.

use super::blocks::Row;
use crate::network::{Pooled, WIDTH, sigmoid};

/// Of the head's outputs, the first four are a vote, and the rest the logits of labels.
pub(super) const FIRST_LABEL: usize = 4;
/// The most labels that a network can learn.
pub const MOST_LABELS: usize = WIDTH - FIRST_LABEL;
const STRENGTH_WEIGHT: f64 = 0.5;

/// A text to learn from.
#[derive(Clone)]
pub struct Example {
    /// Its units' ids.
    pub ids: Vec<u32>,
    /// Their places, if it has a target.
    pub places: Vec<u8>,
    /// What should be said of it.
    pub goal: Goal,
    /// How much it counts.
    pub weight: f32,
}

/// What should be said of a text.
#[derive(Clone)]
pub enum Goal {
    /// The probabilities of negative, neutral and positive; and that the feeling is strong, if known.
    Polarity([f32; 3], Option<f32>),
    /// The probability of each of up to 28 labels, where it is known.
    Labels(Vec<Option<f32>>),
    /// The same for labels of which exactly one holds.
    Classes(Vec<f32>),
}

impl Goal {
    /// How many labels it is about.
    pub(super) fn labels(&self) -> usize {
        match self {
            Self::Polarity(..) => 0,
            Self::Labels(all) => all.len(),
            Self::Classes(all) => all.len(),
        }
    }
}

fn cross_entropy(truth: f64, predicted: f64) -> f64 {
    -truth * predicted.max(1e-12).ln() - (1.0 - truth) * (1.0 - predicted).max(1e-12).ln()
}

impl Example {
    /// The cross-entropy, and its slope in each of the pooled outputs.
    pub(super) fn loss_and_slopes(&self, pooled: &Row) -> (f64, Row) {
        let (mut loss, mut slopes) = (0.0, [0.0; WIDTH]);
        let mut add = |lane: usize, truth: f32, weight: f64| {
            let predicted = sigmoid(pooled[lane].into());
            loss += weight * cross_entropy(truth.into(), predicted);
            slopes[lane] = weight * (predicted - f64::from(truth));
        };
        match &self.goal {
            Goal::Labels(truths) => {
                truths
                    .iter()
                    .zip(FIRST_LABEL..WIDTH)
                    .for_each(|(truth, lane)| truth.iter().for_each(|&own| add(lane, own, 1.0)));
            }
            Goal::Classes(truths) => {
                let logits = &pooled[FIRST_LABEL..][..truths.len()];
                let largest = logits.iter().copied().fold(f32::MIN, f32::max);
                let odds = logits.iter().map(|&logit| f64::from(logit - largest).exp());
                let total: f64 = odds.clone().sum();
                for ((slope, &truth), odds) in slopes[FIRST_LABEL..].iter_mut().zip(truths).zip(odds) {
                    loss -= f64::from(truth) * (odds / total).max(1e-12).ln();
                    *slope = odds / total - f64::from(truth);
                }
            }
            Goal::Polarity(target, strength) => {
                let target = target.map(f64::from);
                // Strength means nothing where there is no opinion.
                strength.iter().for_each(|&own| add(3, own, STRENGTH_WEIGHT * (1.0 - target[1])));
                let vote = Pooled { polarity: pooled[1].into(), neutrality: pooled[2].into(), ..Pooled::default() };
                let probabilities = vote.probabilities(0.0, 1.0);
                loss -= probabilities.iter().zip(target).map(|(own, target)| target * own.max(1e-12).ln()).sum::<f64>();
                let [negative, neutral, positive] = std::array::from_fn(|class| probabilities[class] - target[class]);
                (slopes[1], slopes[2]) = (positive - negative, neutral);
            }
        }
        (loss * f64::from(self.weight), slopes.map(|slope| slope as f32 * self.weight))
    }
}
