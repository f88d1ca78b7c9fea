//! Rank correlations that allow for ties. Each is `None` if either side has only one value.

/// Each value's rank from 1. Equal values share the mean of theirs.
pub(super) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut before) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&index| ranks[index] = before as f64 + (tied.len() + 1) as f64 / 2.0);
        before += tied.len();
    }
    ranks
}

/// Pearson's correlation of two lists of [`ranks`]; with no ties, equation 6.5.
pub(super) fn spearman(x: &[f64], y: &[f64]) -> Option<f64> {
    let mean = (x.len() + 1) as f64 / 2.0;
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>();
    Some(product(x, y) / (product(x, x) * product(y, y)).sqrt()).filter(|rho| rho.is_finite())
}

/// Kendall's tau-b of two lists of [`ranks`], in n log n steps (Knight 1966).
pub(super) fn kendall(x: &[f64], y: &[f64]) -> Option<f64> {
    let mut points = Vec::from_iter(x.iter().zip(y).map(|(&x, &y)| ((2.0 * x) as usize, (2.0 * y) as usize)));
    let tied = |points: &[(usize, usize)], same: fn(&(usize, usize), &(usize, usize)) -> bool| {
        points.chunk_by(same).map(|run| (run.len() * (run.len() - 1) / 2) as f64).sum::<f64>()
    };
    points.sort_by_key(|point| point.1);
    let tied_y = tied(&points, |a, b| a.1 == b.1);
    points.sort();
    let (all, tied_x, tied_both) =
        (tied(&points, |_, _| true), tied(&points, |a, b| a.0 == b.0), tied(&points, |a, b| a == b));
    // A Fenwick tree counts the earlier points that are no higher.
    let (mut tree, mut discordant) = (vec![0; 2 * points.len() + 1], 0.0);
    for (earlier, &(_, y)) in points.iter().enumerate() {
        let below = std::iter::successors(Some(y), |&node| Some(node & (node - 1)).filter(|&node| node > 0));
        discordant += (earlier - below.map(|node| tree[node]).sum::<usize>()) as f64;
        let above = std::iter::successors(Some(y), |&node| Some(node + (node & node.wrapping_neg())));
        above.take_while(|&node| node <= 2 * points.len()).for_each(|node| tree[node] += 1);
    }
    let balance = all - tied_x - tied_y + tied_both - 2.0 * discordant;
    Some(balance / ((all - tied_x) * (all - tied_y)).sqrt()).filter(|tau| tau.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_give_the_figures_that_scipy_does() {
        let (x, y) = (ranks(&[12.0, 2.0, 1.0, 12.0, 2.0]), ranks(&[1.0, 4.0, 7.0, 1.0, 0.0]));
        assert!((kendall(&x, &y).unwrap() + 0.471_404_520_8).abs() < 1e-9);
        assert!((spearman(&x, &y).unwrap() + 0.540_738_070_4).abs() < 1e-9);
        assert_eq!((kendall(&ranks(&[1.0, 1.0]), &[1.0, 2.0]), spearman(&[], &[])), (None, None));
    }

    #[test]
    fn tau_agrees_with_a_count_of_every_pair() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 8..60 {
            let [x, y] = [(); 2].map(|()| Vec::from_iter((0..len).map(|_| f64::from(rng.u8(0..6)))));
            let order = |values: &[f64], a: usize, b: usize| f64::from(values[a].total_cmp(&values[b]) as i8);
            let sum = |u: &[f64], v: &[f64]| {
                (0..len).flat_map(|a| (0..a).map(move |b| order(u, a, b) * order(v, a, b))).sum::<f64>()
            };
            let plain = sum(&x, &y) / (sum(&x, &x) * sum(&y, &y)).sqrt();
            assert!((kendall(&ranks(&x), &ranks(&y)).unwrap() - plain).abs() < 1e-12);
        }
    }
}
