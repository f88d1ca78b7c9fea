use serde::Serialize;

/// Which way a row or a sentence leans. With labels that are no polarities, everything is neutral.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Against.
    Negative,
    /// Neither.
    Neutral,
    /// For.
    Positive,
}

impl Side {
    pub(crate) const ALL: [Self; 3] = [Self::Negative, Self::Neutral, Self::Positive];

    pub(crate) fn of(polarity: f64) -> Self {
        Self::ALL[usize::from(polarity > -1e-9) + usize::from(polarity > 1e-9)]
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[2 - self as usize]
    }

    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["negative", "neutral", "positive"][self as usize]
    }
}
