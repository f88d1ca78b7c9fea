//! Whether confidence means what it says. Refused rows have none, and are left out.

use super::Outcome;

fn scored(outcomes: &[Outcome]) -> impl Iterator<Item = &Outcome> + Clone {
    outcomes.iter().filter(|outcome| outcome.predicted.is_some())
}

/// Expected calibration error: over ten bins of equal width, the mean gap between confidence and accuracy.
pub fn calibration_error(outcomes: &[Outcome]) -> f64 {
    mean_gap(outcomes, Outcome::is_right)
}

fn mean_gap(outcomes: &[Outcome], mut is_right: impl FnMut(&Outcome) -> bool) -> f64 {
    let mut gaps = [0.0; 10];
    for outcome @ Outcome { confidence, .. } in scored(outcomes) {
        gaps[((confidence * 10.0) as usize).min(9)] += confidence - f64::from(u8::from(is_right(outcome)));
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / scored(outcomes).count().max(1) as f64
}

/// The calibration error that this many rows would show if every confidence were exactly true.
pub fn calibration_error_by_chance(outcomes: &[Outcome]) -> f64 {
    const DRAWS: u32 = 200;
    let mut rng = fastrand::Rng::with_seed(0);
    (0..DRAWS).map(|_| mean_gap(outcomes, |outcome| rng.f64() < outcome.confidence)).sum::<f64>() / f64::from(DRAWS)
}

/// The mean log loss of confidence as a forecast of being right. It has no bins, so it is steadier
/// to fit on than [`calibration_error`].
pub fn confidence_loss(outcomes: &[Outcome]) -> f64 {
    let chance = |outcome: &Outcome| if outcome.is_right() { outcome.confidence } else { 1.0 - outcome.confidence };
    scored(outcomes).map(|outcome| -chance(outcome).max(1e-4).ln()).sum::<f64>() / scored(outcomes).count() as f64
}
