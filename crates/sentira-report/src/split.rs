//! How some rows divide among the labels.

pub(crate) use sentira_core::lexicon::rounded;
use serde::Serialize;

use crate::{
    scoring::{Scoring, Verdict},
    side::Side,
};

/// Standard errors each way in a 95% interval.
const Z: f64 = 1.96;

/// A figure with its 95% interval, which allows for the number of rows and not for the model's mistakes.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// With Wilson's interval.
    pub(crate) fn share(count: usize, rows: usize) -> Self {
        let (count, rows) = (count as f64, rows as f64);
        let (middle, spread) = (count + Z * Z / 2.0, Z * (count * (rows - count) / rows + Z * Z / 4.0).sqrt());
        let [low, high] = [middle - spread, middle + spread].map(|end| rounded(end / (rows + Z * Z)));
        Self { value: rounded(count / rows), low, high }
    }

    /// With Bonett and Price's interval, which holds for few rows too.
    fn net([negative, neutral, positive]: [usize; 3]) -> Self {
        let rows = (negative + neutral + positive) as f64;
        let [down, up] = [negative, positive].map(|count| (count as f64 + 1.0) / (rows + 2.0));
        let spread = Z * ((up + down - (up - down).powi(2)) / (rows + 2.0)).sqrt();
        let [low, high] = [up - down - spread, up - down + spread].map(|end| rounded(end.clamp(-1.0, 1.0)));
        Self { value: rounded((positive as f64 - negative as f64) / rows), low, high }
    }
}

/// The rows with one label.
#[derive(Clone, Debug, Serialize)]
pub struct Share {
    /// The label.
    pub label: String,
    /// Its side, if the labels have sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// How many there are.
    pub rows: usize,
    /// Their share of those that were scored, from 0 to 1.
    pub share: Estimate,
}

/// How the scored rows of some set divide.
#[derive(Clone, Debug, Serialize)]
pub struct Split {
    /// How many were scored.
    pub rows: usize,
    /// One for each of the model's labels; none if no row was scored.
    pub labels: Vec<Share>,
    /// The positive share less the negative, from -1 to 1, if the labels have sides.
    pub net: Option<Estimate>,
}

impl Split {
    pub(crate) fn of(scoring: &Scoring, verdicts: &[Verdict], rows: &[usize]) -> Self {
        let (mut counts, mut sides) = (vec![0; scoring.label_names.len()], [0; 3]);
        for verdict in rows.iter().map(|&row| &verdicts[row]).filter(|verdict| verdict.is_scored()) {
            verdict.labels.iter().for_each(|label| counts[label] += 1);
            sides[verdict.side as usize] += 1;
        }
        let rows: usize = sides.iter().sum();
        let share = |(label, count): (usize, usize)| Share {
            label: scoring.label_names[label].clone(),
            side: scoring.sides.as_ref().map(|sides| sides[label]),
            rows: count,
            share: Estimate::share(count, rows),
        };
        let labels = counts.into_iter().enumerate().filter(|_| rows > 0).map(share).collect();
        Self { rows, labels, net: (scoring.sides.is_some() && rows > 0).then(|| Estimate::net(sides)) }
    }

    /// Of so many that are negative, neutral and positive.
    pub(crate) fn of_sides(counts: [usize; 3]) -> Self {
        let rows = counts.iter().sum();
        let share = |(side, count): (Side, usize)| Share {
            label: side.as_str().into(),
            side: Some(side),
            rows: count,
            share: Estimate::share(count, rows),
        };
        let labels = Side::ALL.into_iter().zip(counts).filter(|_| rows > 0).map(share).collect();
        Self { rows, labels, net: (rows > 0).then(|| Estimate::net(counts)) }
    }

    /// How many rows are negative, neutral and positive.
    pub fn sides(&self) -> [usize; 3] {
        Side::ALL.map(|side| self.labels.iter().filter(|own| own.side == Some(side)).map(|own| own.rows).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_s_interval_is_the_published_one() {
        // Newcombe (1998), table 2.
        let ends =
            [(81, 263), (0, 20)].map(|(count, rows)| Estimate::share(count, rows)).map(|own| [own.low, own.high]);
        assert_eq!(ends, [[0.2553, 0.3662], [0.0, 0.1611]]);
    }

    #[test]
    fn the_interval_of_the_net_holds_the_truth_19_times_in_20() {
        let mut rng = fastrand::Rng::with_seed(1);
        for rows in [10, 300] {
            let mut holds = || {
                let mut sides = [0; 3];
                (0..rows).for_each(|_| sides[[0, 0, 0, 1, 2][rng.usize(..5)]] += 1);
                let Estimate { low, high, .. } = Estimate::net(sides);
                (low..=high).contains(&-0.4)
            };
            let held = (0..2000).filter(|_| holds()).count();
            assert!((1860..1970).contains(&held), "{held} with {rows} rows");
        }
    }
}
