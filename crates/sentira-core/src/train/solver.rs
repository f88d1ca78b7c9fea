//! Dual coordinate descent, on up to eight problems at once: several labels, or several costs.
//! Training waits on memory, and one cache line holds a feature's numbers for all eight.

use fearless_simd::{Level, dispatch};

use super::{design::Design, loss::Dual};
use crate::recipe::Classifier;

pub(super) const MOST_LANES: usize = 8;
/// Training ends when no row's margin is further than this from its optimum. LIBLINEAR's default
/// allows twice this between the two extremes.
const TOLERANCE: f32 = 0.05;

/// One output to learn, at one cost.
#[derive(Clone, Copy)]
pub(super) struct Problem {
    pub output: usize,
    pub cost: f32,
}

/// For each feature and problem, the weight of the feature's value before scaling.
pub(super) fn solve(design: &Design, classifier: &Classifier, problems: &[Problem], seed: u64) -> Vec<f32> {
    let level = Level::new();
    match problems.len() {
        1 => dispatch!(level, _ => descend::<1>(design, classifier, problems, seed)),
        2..=4 => dispatch!(level, _ => descend::<4>(design, classifier, problems, seed)),
        _ => dispatch!(level, _ => descend::<MOST_LANES>(design, classifier, problems, seed)),
    }
}

/// A feature's weights, then its squared scales. Holding each weight times its scale leaves only
/// the square to apply, and only in updates.
type Feature<const LANES: usize> = [[f32; LANES]; 2];

#[inline(always)]
fn descend<const LANES: usize>(design: &Design, classifier: &Classifier, problems: &[Problem], seed: u64) -> Vec<f32> {
    let lesson = &design.lesson;
    // A few spare floats let the features start on a cache line.
    let mut memory = vec![[0.0f32; LANES]; 2 * design.width() + 16];
    let memory = memory.as_flattened_mut();
    let start = memory.as_ptr().align_offset(64).min(16);
    let features: &mut [Feature<LANES>] = &mut memory[start..].as_chunks_mut().0.as_chunks_mut().0[..design.width()];
    for (lane, problem) in problems.iter().enumerate() {
        features
            .iter_mut()
            .zip(design.squares(problem.output))
            .for_each(|([_, squares], square)| squares[lane] = square);
    }
    let mut duals = Vec::with_capacity(lesson.rows.len() * problems.len());
    for index in 0..lesson.rows.len() {
        let mut lengths = [0.0; LANES];
        design.for_each(
            index,
            #[inline(always)]
            |feature, value| add(&mut lengths, &features[feature][1], value * value),
        );
        duals.extend(problems.iter().zip(lengths).map(|(problem, length)| {
            let boost = lesson.boosts.get(problem.output).copied().unwrap_or(1.0);
            let (side, boost) = if lesson.sides[index].contains(problem.output) { (1.0, boost) } else { (-1.0, 1.0) };
            let target = lesson.places.get(index).copied().unwrap_or(side);
            Dual { target, cost: problem.cost * lesson.importance[index] * boost, length, alpha: 0.0 }
        }));
    }

    let (mut rng, all) = (fastrand::Rng::with_seed(seed), 0..lesson.rows.len() as u32);
    let (mut active, mut last_worst): (Vec<_>, _) = (all.clone().collect(), f32::MAX);
    for _ in 0..classifier.passes {
        crate::stop::check();
        rng.shuffle(&mut active);
        let (is_whole, mut worst, mut kept) = (active.len() == all.len(), 0.0f32, 0);
        for turn in 0..active.len() {
            let index = active[turn] as usize;
            let mut outputs = [0.0; LANES];
            design.for_each(
                index,
                #[inline(always)]
                |feature, value| add(&mut outputs, &features[feature][0], value),
            );
            let (mut changes, mut violation) = ([0.0; LANES], f32::MIN);
            for (lane, dual) in duals[index * problems.len()..][..problems.len()].iter_mut().enumerate() {
                let step = dual.step(classifier.learner, outputs[lane]);
                (changes[lane], dual.alpha, violation) =
                    (step.alpha - dual.alpha, step.alpha, violation.max(step.violation));
            }
            if changes != [0.0; LANES] {
                design.for_each(
                    index,
                    #[inline(always)]
                    |feature, value| {
                        let [mut weights, squares] = features[feature];
                        add(&mut weights, &std::array::from_fn(|lane| squares[lane] * changes[lane]), value);
                        features[feature][0] = weights;
                    },
                );
            }
            // A row that is held firmly at a bound sits out until the rest have settled.
            active[kept] = index as u32;
            kept += usize::from(violation > -last_worst);
            worst = worst.max(violation);
        }
        active.truncate(kept);
        last_worst = worst;
        if worst <= TOLERANCE {
            if is_whole {
                break;
            }
            (active, last_worst) = (all.clone().collect(), f32::MAX);
        }
    }
    features.iter().flat_map(|[weights, _]| &weights[..problems.len()]).copied().collect()
}

#[inline(always)]
fn add<const LANES: usize>(sums: &mut [f32; LANES], values: &[f32; LANES], factor: f32) {
    *sums = std::array::from_fn(|lane| sums[lane] + values[lane] * factor);
}
