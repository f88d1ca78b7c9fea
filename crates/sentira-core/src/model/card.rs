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
