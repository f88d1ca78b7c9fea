//! Multinomial naive Bayes (Pak 2012, equation 5.4), as linear weights.

use super::design::Design;

/// For each feature and output, the weight of the feature's value before scaling. An output is the
/// log odds of its side against the rest, or where outputs exclude each other its log likelihood.
pub(super) fn naive_bayes(design: &Design, smoothing: f64) -> Vec<f32> {
    let (lesson, outputs) = (&design.lesson, design.lesson.outputs);
    let terms = design.parts.iter().flat_map(|(_, weighting)| &weighting.squares);
    let scales: Vec<_> = terms.map(|&square| f64::from(square).sqrt()).collect();
    // A column for each output and one for all rows. The bias's line counts the rows.
    let mut masses = vec![0.0; (scales.len() + 1) * (outputs + 1)];
    for (index, (sides, &importance)) in lesson.sides.iter().zip(&lesson.importance).enumerate() {
        for column in sides.iter().chain([outputs]) {
            design.for_each(index, |feature, value| {
                masses[feature * (outputs + 1) + column] += f64::from(importance * value)
            });
        }
    }
    let smoothed = |feature: usize, output: usize| {
        let line = &masses[feature * (outputs + 1)..];
        let scale = scales.get(feature).copied().unwrap_or(1.0);
        [line[output], (line[outputs] - line[output]).max(0.0)].map(|mass| scale * mass + smoothing)
    };
    let mut weights = vec![0.0; (scales.len() + 1) * outputs];
    for output in 0..outputs {
        let kept = || (0..scales.len()).filter(|&feature| scales[feature] > 0.0);
        let totals = [0, 1].map(|side| kept().map(|feature| smoothed(feature, output)[side]).sum::<f64>());
        let log_odds = |[inside, outside]: [f64; 2], totals: [f64; 2]| {
            (inside / totals[0]).ln() - if lesson.is_exclusive { 0.0 } else { (outside / totals[1]).ln() }
        };
        for feature in kept() {
            weights[feature * outputs + output] =
                (scales[feature] * log_odds(smoothed(feature, output), totals)) as f32;
        }
        if design.has_bias {
            weights[scales.len() * outputs + output] = log_odds(smoothed(scales.len(), output), [1.0; 2]) as f32;
        }
    }
    // What all the log likelihoods share says nothing, and would swamp what they do not.
    for line in weights.chunks_mut(outputs).filter(|_| lesson.is_exclusive) {
        let mean = line.iter().sum::<f32>() / outputs as f32;
        line.iter_mut().for_each(|weight| *weight -= mean);
    }
    weights
}
