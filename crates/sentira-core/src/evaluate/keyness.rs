/// Dunning's log-likelihood ratio, G², in the form of Rayson and Garside (2000): how surely a term's
/// `counts` in two bodies of text of these `sizes` come from different rates.
pub fn log_likelihood(counts: [f64; 2], sizes: [f64; 2]) -> f64 {
    let rate = (counts[0] + counts[1]) / (sizes[0] + sizes[1]);
    let term =
        |side: usize| if counts[side] == 0.0 { 0.0 } else { counts[side] * (counts[side] / (rate * sizes[side])).ln() };
    2.0 * (term(0) + term(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_that_of_the_formula() {
        let expected = [2.0 * (30.0 * 3f64.ln() - 10.0 * 3f64.ln()), 0.0, 10.0 * 4f64.ln()];
        for (counts, expected) in [[30.0, 10.0], [10.0, 30.0], [5.0, 0.0]].into_iter().zip(expected) {
            assert!((log_likelihood(counts, [1000.0, 3000.0]) - expected).abs() < 1e-9);
        }
    }
}
