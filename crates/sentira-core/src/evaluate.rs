//! Measures of how good predictions are.

/// One row's true class beside its prediction.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The true class.
    pub truth: usize,
    /// The predicted class and its confidence. `None` is a refusal, which counts as wrong.
    pub predicted: Option<(usize, f64)>,
}

impl Outcome {
    fn class(&self) -> Option<usize> {
        self.predicted.map(|(class, _)| class)
    }

    fn is_right(&self) -> bool {
        self.class() == Some(self.truth)
    }
}

/// The share of rows that are right.
pub fn accuracy(outcomes: &[Outcome]) -> f64 {
    outcomes.iter().filter(|outcome| outcome.is_right()).count() as f64 / outcomes.len() as f64
}

/// The mean F1 of the classes `0..classes`.
pub fn macro_f1(outcomes: &[Outcome], classes: usize) -> f64 {
    let count = |test: &dyn Fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count() as f64;
    let f1 = |class| {
        let hits = count(&|outcome| outcome.truth == class && outcome.is_right());
        2.0 * hits
            / (count(&|outcome| outcome.truth == class) + count(&|outcome| outcome.class() == Some(class))).max(1.0)
    };
    (0..classes).map(f1).sum::<f64>() / classes as f64
}

/// Expected calibration error: over ten bins of equal width, the mean gap between confidence and
/// accuracy. Refused rows have no confidence and are left out.
pub fn calibration_error(outcomes: &[Outcome]) -> f64 {
    let (mut gaps, mut scored) = ([0.0; 10], 0.0);
    for outcome in outcomes {
        if let Some((_, confidence)) = outcome.predicted {
            gaps[((confidence * 10.0) as usize).min(9)] += confidence - f64::from(u8::from(outcome.is_right()));
            scored += 1.0;
        }
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / scored
}

/// The mean log loss of confidence as a forecast of being right. It has no bins, so it is steadier
/// to fit on than [`calibration_error`].
pub fn confidence_loss(outcomes: &[Outcome]) -> f64 {
    let losses = outcomes.iter().filter_map(|outcome| {
        let (_, confidence) = outcome.predicted?;
        Some(-(if outcome.is_right() { confidence } else { 1.0 - confidence }).max(1e-4).ln())
    });
    losses.clone().sum::<f64>() / losses.count() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_match_a_worked_example() {
        let outcome = |truth, predicted| Outcome { truth, predicted };
        let outcomes =
            [outcome(0, Some((0, 0.9))), outcome(0, Some((1, 0.6))), outcome(1, Some((1, 0.6))), outcome(1, None)];
        assert_eq!(accuracy(&outcomes), 0.5);
        assert!((confidence_loss(&outcomes) + (0.9f64 * 0.4 * 0.6).ln() / 3.0).abs() < 1e-12);
        assert!((macro_f1(&outcomes, 2) - (2.0 / 3.0 + 0.5) / 2.0).abs() < 1e-12);
        assert!((calibration_error(&outcomes) - (0.1 + 0.2) / 3.0).abs() < 1e-12);
    }
}
