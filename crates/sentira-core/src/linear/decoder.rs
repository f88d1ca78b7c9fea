//! Turns a linear model's outputs into labels, a score and a confidence.

use serde::{Deserialize, Serialize};

use crate::{
    labels::{LabelSet, Labels, Scale, Task},
    network::sigmoid,
};

/// The points at which a slope is measured on the way from the bias to a text's outputs.
const PATH_STEPS: usize = 24;

/// Outputs are calibrated logits: one for each label, or for the second of two. In regression the
/// one output is a place from -1 to 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Decoder {
    /// Added to the logits when labels are chosen. Confidence does not include it.
    pub lean: Vec<f64>,
    /// In regression, the scale of the logistic distribution that the errors follow.
    pub spread: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub labels: LabelSet,
    pub score: Option<f64>,
    pub confidence: f64,
}

/// Turns logits into probabilities.
#[inline]
pub(crate) fn softmax(logits: &mut [f64]) {
    let largest = logits.iter().copied().fold(f64::MIN, f64::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - largest).exp());
    let total: f64 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
}

impl Decoder {
    pub fn is_sound(&self, labels: &Labels) -> bool {
        self.lean.len() == labels.outputs() && self.spread > 0.0
    }

    /// `memory` is to work in.
    #[inline]
    pub fn decide(&self, labels: &Labels, outputs: &[f32], memory: &mut Vec<f64>) -> Decision {
        match (labels.task(), labels.scale()) {
            (Task::Regression, Some(scale)) => {
                let place = f64::from(outputs[0]).clamp(-1.0, 1.0);
                let label = scale.label(scale.value(place));
                let confidence = Self::chance_of_band(scale, label, place, self.spread);
                Decision { labels: LabelSet::of(label), score: Some(scale.value(place)), confidence }
            }
            (Task::MultiLabel, _) => {
                let logits = || outputs.iter().map(|&output| f64::from(output)).enumerate();
                let chosen: LabelSet =
                    logits().filter(|&(label, logit)| logit + self.lean[label] > 0.0).map(|own| own.0).collect();
                let chances =
                    logits().map(|(label, logit)| sigmoid(if chosen.contains(label) { logit } else { -logit }));
                Decision { labels: chosen, score: None, confidence: chances.product() }
            }
            _ => {
                self.probabilities(outputs, 1.0, memory);
                let label = (0..memory.len()).rev().max_by(|&a, &b| memory[a].total_cmp(&memory[b])).unwrap_or(0);
                let leaning = labels.places().map(|places| expected(places, memory));
                self.probabilities(outputs, 0.0, memory);
                let unbiased = labels.places().filter(|_| leaning_of_score(labels) == 0.0);
                let score = unbiased.map(|places| expected(places, memory)).or(leaning);
                Decision { labels: LabelSet::of(label), score, confidence: memory[label] }
            }
        }
    }

    #[inline]
    fn probabilities(&self, outputs: &[f32], leaning: f64, memory: &mut Vec<f64>) {
        memory.clear();
        memory.extend((outputs.len() == 1).then_some(0.0));
        memory.extend(outputs.iter().zip(&self.lean).map(|(&output, lean)| f64::from(output) + leaning * lean));
        softmax(memory);
    }

    /// The chance that the truth lies in a label's part of the scale, when `place` is predicted.
    fn chance_of_band(scale: &Scale, label: usize, place: f64, spread: f64) -> f64 {
        let below = |cut: &f64| sigmoid((scale.place(*cut) - place) / spread);
        scale.cuts.get(label).map_or(1.0, below) - scale.cuts[..label].last().map_or(0.0, below)
    }

    /// What an explanation adds up to: the score if there is one, or else the probability of the
    /// chosen label (of the likeliest, if there may be several). Returns its value at the bias and
    /// at the outputs, and its mean slope on the straight line between them.
    pub fn explain(&self, labels: &Labels, bias: &[f32], outputs: &[f32]) -> (f64, f64, Vec<f64>) {
        let mut memory = Vec::new();
        let mut decide = |outputs: &[f32]| self.decide(labels, outputs, &mut memory);
        if labels.task() != Task::Classes {
            // One output settles it.
            let likeliest = (0..outputs.len()).max_by(|&a, &b| outputs[a].total_cmp(&outputs[b])).unwrap_or(0);
            let [start, end] =
                [bias, outputs].map(|own| decide(own).score.unwrap_or_else(|| sigmoid(own[likeliest].into())));
            let (run, mut slopes) = (f64::from(outputs[likeliest] - bias[likeliest]), vec![0.0; outputs.len()]);
            slopes[likeliest] = if run == 0.0 { 0.0 } else { (end - start) / run };
            return (start, end, slopes);
        }
        // Either value is the mean of a number for each label, under the labels' probabilities.
        let chosen = decide(outputs).labels;
        let is_chosen = || (0..labels.names().len()).map(|label| f64::from(u8::from(chosen.contains(label)))).collect();
        let (values, leaning): (Vec<_>, _) =
            labels.places().map_or_else(|| (is_chosen(), 0.0), |places| (places.to_vec(), leaning_of_score(labels)));
        let (mut slopes, mut point) = (vec![0.0; values.len()], bias.to_vec());
        for step in 0..PATH_STEPS {
            let share = (step as f32 + 0.5) / PATH_STEPS as f32;
            point
                .iter_mut()
                .zip(bias.iter().zip(outputs))
                .for_each(|(point, (start, end))| *point = start + share * (end - start));
            self.probabilities(&point, leaning, &mut memory);
            let mean = expected(&values, &memory);
            for (slope, (value, probability)) in slopes.iter_mut().zip(values.iter().zip(&memory)) {
                *slope += probability * (value - mean) / PATH_STEPS as f64;
            }
        }
        let [start, end] = [bias, outputs].map(|own| {
            self.probabilities(own, leaning, &mut memory);
            expected(&values, &memory)
        });
        // Of two labels, only the second has an output.
        (start, end, slopes.split_off(values.len() - outputs.len()))
    }
}

/// How much of the lean a score includes. An expected rating must be unbiased, and other scores
/// must keep to the label's side.
#[inline]
fn leaning_of_score(labels: &Labels) -> f64 {
    let is_rating = labels.scale().is_some_and(|scale| !scale.banded) && labels.names().len() > 2;
    if is_rating { 0.0 } else { 1.0 }
}

#[inline]
fn expected(places: &[f64], probabilities: &[f64]) -> f64 {
    places.iter().zip(probabilities).map(|(place, probability)| place * probability).sum()
}
