//! Finds where a series really changes level: optimal partitioning (Jackson et al. 2005) with a
//! penalty for each change. With many rows any wobble is significant, so the series' own wobble
//! from one period to the next counts as noise too.

use std::ops::Range;

/// A smaller change of net sentiment is not worth a mark.
const LEAST_CHANGE: f64 = 0.05;
const MOST_SHIFTS: usize = 6;
/// The standard deviations that are tried for the wobble rise from this, by a fifth each. A few
/// periods cannot show their wobble, and real ones are seldom steadier.
const LEAST_WOBBLE: f64 = 0.025;
const WOBBLES: i32 = 18;

/// The runs of periods that have one level. Each period has some negative, neutral and positive rows.
pub(crate) fn levels(periods: &[[usize; 3]]) -> Vec<Range<usize>> {
    let rows: Vec<f64> = periods.iter().map(|own| own.iter().sum::<usize>() as f64).collect();
    let sums: Vec<f64> = periods.iter().map(|own| own[2] as f64 - own[0] as f64).collect();
    let net = |run: &Range<usize>| sums[run.clone()].iter().sum::<f64>() / rows[run.clone()].iter().sum::<f64>();
    let means: Vec<f64> = sums.iter().zip(&rows).map(|(sum, rows)| sum / rows).collect();
    let polar = periods.iter().map(|own| (own[0] + own[2]) as f64).sum::<f64>() / rows.iter().sum::<f64>();
    let row_variance = (polar - net(&(0..rows.len())).powi(2)).max(0.05);
    let variances: Vec<f64> = rows.iter().map(|rows| row_variance / rows).collect();
    // Of all sizes of wobble, each with its best partition, the likeliest.
    let fit = |penalty: f64| {
        let fits = (0..=WOBBLES).map(|step| {
            let wobble = LEAST_WOBBLE * 1.2_f64.powi(step);
            let weights: Vec<f64> = variances.iter().map(|variance| 1.0 / (variance + wobble * wobble)).collect();
            let (cost, runs) = partition(&means, &weights, penalty);
            (cost - weights.iter().map(|weight| weight.ln()).sum::<f64>(), runs)
        });
        fits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, runs)| runs).unwrap_or_default()
    };
    let mut penalty = 2.0 * (periods.len() as f64).ln() + 3.5;
    let mut runs = fit(penalty);
    while runs.len() > MOST_SHIFTS + 1 {
        penalty *= 1.2;
        runs = fit(penalty);
    }
    let change = |runs: &[Range<usize>], at: usize| (net(&runs[at]) - net(&runs[at - 1])).abs();
    while let Some(at) = (1..runs.len()).min_by(|&a, &b| change(&runs, a).total_cmp(&change(&runs, b)))
        && change(&runs, at) < LEAST_CHANGE
    {
        runs[at - 1].end = runs.remove(at).end;
    }
    runs
}

/// The least sum of weighted squares and penalties, and its runs.
fn partition(means: &[f64], weights: &[f64], penalty: f64) -> (f64, Vec<Range<usize>>) {
    // For each number of periods, the least cost of them and where their last run starts.
    let mut best = vec![(0.0, 0)];
    for end in 1..=means.len() {
        let [mut weight, mut sum, mut squares] = [0.0; 3];
        let costs = (0..end).rev().map(|start| {
            weight += weights[start];
            sum += weights[start] * means[start];
            squares += weights[start] * means[start].powi(2);
            (best[start].0 + squares - sum * sum / weight + penalty, start)
        });
        best.extend(costs.min_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0)));
    }
    let run_to = |end: usize| (end > 0).then(|| best[end].1..end);
    let mut runs: Vec<_> = std::iter::successors(run_to(means.len()), |run| run_to(run.start)).collect();
    runs.reverse();
    (best[means.len()].0, runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Periods whose net sentiment is `level`, give or take `wobble`.
    fn series(
        rng: &mut fastrand::Rng,
        periods: usize,
        rows: usize,
        wobble: f64,
        level: impl Fn(usize) -> f64,
    ) -> Vec<[usize; 3]> {
        let period = |at| {
            let net = level(at) + wobble * ((0..12).map(|_| rng.f64()).sum::<f64>() - 6.0);
            let mut sides = [0; 3];
            (0..rows).for_each(|_| {
                sides[if rng.f64() < 0.2 { 1 } else { 2 * usize::from(rng.f64() < 0.5 + net / 1.6) }] += 1
            });
            sides
        };
        (0..periods).map(period).collect()
    }

    #[test]
    fn a_steady_series_seldom_gets_a_mark() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (periods, rows, wobble, most) in [
            (2, 30, 0.0, 10),
            (8, 50, 0.0, 10),
            (50, 30, 0.0, 10),
            (50, 5, 0.0, 10),
            (50, 1000, 0.04, 20),
            (4, 20_000, 0.02, 20),
        ] {
            let marked =
                (0..200).filter(|_| levels(&series(&mut rng, periods, rows, wobble, |_| 0.2)).len() > 1).count();
            assert!(marked <= most, "{marked} of 200 with {periods} periods of {rows}");
        }
    }

    #[test]
    fn a_step_and_a_spike_are_found_where_they_are() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut found = |level: fn(usize) -> f64, runs: &[Range<usize>]| {
            (0..100).filter(|_| levels(&series(&mut rng, 24, 200, 0.01, level)) == runs).count()
        };
        assert!(found(|at| if at < 15 { 0.3 } else { 0.0 }, &[0..15, 15..24]) >= 90);
        assert!(found(|at| if at == 9 { -0.3 } else { 0.3 }, &[0..9, 9..10, 10..24]) >= 90);
    }
}
