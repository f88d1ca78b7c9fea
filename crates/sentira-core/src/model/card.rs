use serde::{Deserialize, Serialize};

/// What a model is and where it came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    /// A short name.
    pub name: String,
    /// What it does and how it was made.
    pub description: String,
    /// What it should not be trusted with.
    pub limits: String,
    /// Everything that it was derived from.
    #[serde(default)]
    pub sources: Vec<Source>,
    /// What it learnt, if it was trained on a user's rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training: Option<Training>,
}

/// What a model learnt from a user's rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Training {
    /// How many rows there were.
    pub rows: usize,
    /// How many had each label.
    pub label_rows: Vec<usize>,
    /// What validation chose for each of the recipe's classifiers.
    pub choices: Vec<Choice>,
    /// For each label, the terms that speak for it most, strongest first.
    pub strongest: Vec<Vec<StrongTerm>>,
    /// Its confidence in rows that were held out, at even steps from the least to the most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub confidences: Vec<f64>,
}

/// What validation chose for a classifier.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    /// Its cost.
    pub cost: f64,
    /// Its part of the blend, from 0 to 1.
    pub share: f64,
}

/// A term that speaks for a label.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StrongTerm {
    /// The term. Character n-grams are in square brackets, `+` joins a negator to its neighbour, and
    /// `¬` marks a word in a negator's scope.
    pub term: String,
    /// The column that it is read from.
    pub field: String,
    /// What it adds to the label's logit in a text of ordinary length.
    pub weight: f64,
}

/// A corpus, lexicon or model that another was derived from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Its name.
    pub name: String,
    /// Who made it.
    pub credit: String,
    /// What its makers say of its use.
    pub licence: String,
    /// Whether that amounts to a licence.
    pub terms: Terms,
}

/// Whether a source's makers stated terms for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terms {
    /// It was published under an open licence or with a grant of free use.
    Open,
    /// It was published with no terms for the data itself.
    Unstated,
}
