//! One step of dual coordinate descent for each of LIBLINEAR's objectives, ½‖w‖² + C Σ loss.
//! See Hsieh et al. (2008), Yu, Huang and Lin (2011), and Ho and Lin (2012).

use crate::{network::sigmoid, recipe::Learner};

/// Errors this small cost a regression nothing: a tenth of a star, on a scale of five.
const TUBE: f32 = 0.05;

/// One row in one problem.
#[derive(Clone, Copy, Default)]
pub(super) struct Dual {
    /// ±1, or in regression the place.
    pub target: f32,
    pub cost: f32,
    /// The squared length of its vector.
    pub length: f32,
    /// The multiple of its vector that the weights hold.
    pub alpha: f32,
}

pub(super) struct Step {
    pub alpha: f32,
    /// How far the row was from its optimum. Below zero, how firmly it is held at a bound.
    pub violation: f32,
}

impl Dual {
    /// The best alpha, given the present `output` for this row.
    #[inline(always)]
    pub fn step(&self, learner: Learner, output: f32) -> Step {
        let Self { target, cost, length, alpha } = *self;
        match learner {
            Learner::Logistic => self.logistic_step(output),
            Learner::Regression => {
                let (slope, curve) = (output - target + alpha * 0.5 / cost, length + 0.5 / cost);
                let free = alpha - slope / curve;
                let violation = if alpha == 0.0 { slope.abs() - TUBE } else { (slope + TUBE.copysign(alpha)).abs() };
                Step { alpha: (free.abs() - TUBE / curve).max(0.0).copysign(free), violation }
            }
            _ => {
                let (diagonal, most) = if learner == Learner::HingeSvm { (0.0, cost) } else { (0.5 / cost, f32::MAX) };
                let old = alpha * target;
                let slope = target * output - 1.0 + diagonal * old;
                let violation = if old == 0.0 {
                    -slope
                } else if old == most {
                    slope
                } else {
                    slope.abs()
                };
                Step { alpha: target * (old - slope / (length + diagonal).max(1e-12)).max(0.0).min(most), violation }
            }
        }
    }

    /// With alpha = C σ(t), the optimum is where t plus the new margin is zero.
    fn logistic_step(&self, output: f32) -> Step {
        let [target, cost, length, alpha] = [self.target, self.cost, self.length, self.alpha].map(f64::from);
        let (old, margin) = (alpha * target, target * f64::from(output));
        let (mut low, mut high) = (-margin - length * (cost - old), -margin + length * old);
        let start = (old / (cost - old)).ln();
        let (mut logit, mut share) = (if start.is_finite() { start.max(low).min(high) } else { -margin }, 0.0);
        for _ in 0..50 {
            share = sigmoid(logit);
            let excess = length * (cost * share - old) + margin + logit;
            if excess.abs() < 1e-4 {
                break;
            }
            (low, high) = if excess > 0.0 { (low, logit) } else { (logit, high) };
            let newton = logit - excess / (length * cost * share * (1.0 - share) + 1.0);
            logit = if low < newton && newton < high { newton } else { low.midpoint(high) };
        }
        // How far the margin moves; the logit alone may move far where it no longer matters.
        let violation = (cost * share - old).abs() * (length + 4.0 / cost);
        Step { alpha: (target * cost * share) as f32, violation: violation as f32 }
    }
}
