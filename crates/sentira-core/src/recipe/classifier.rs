use serde::{Deserialize, Serialize};

use crate::features::{Dgrams, FromLexicon, LONGEST_TERM, Marks, Negation, Terms};

/// One linear classifier: its features, their weights and its learner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Classifier {
    /// The node of the recipe's hierarchy that it decides; with none, it is flat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The lengths of its word n-grams.
    pub words: Vec<u8>,
    /// The lengths of its character n-grams.
    pub characters: Vec<u8>,
    /// The lengths of its n-grams of lemmas.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lemmas: Vec<u8>,
    /// The lengths of its n-grams of parts of speech.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<u8>,
    /// How many wildcards its d-grams have: `[1]` for the thesis's d-grams, and `[0, 1, 2]` for its xd-grams.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dgrams: Vec<u8>,
    /// The same for d-grams of lemmas.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lemma_dgrams: Vec<u8>,
    /// The relations that make no d-grams, such as `det` and `nmod:poss`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prune: Vec<String>,
    /// What it takes from the recipe's lexicon.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from_lexicon: Vec<FromLexicon>,
    /// Whether it counts emoticons and interjections by polarity, and measures the share of capitals.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub signals: bool,
    /// Whether it counts the words in each of the recipe's categories.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub categories: bool,
    /// Whether it counts those in each bucket of valence, arousal and dominance.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub buckets: bool,
    /// Words that are features by themselves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// Whether it sees which sentence of its document a text is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub position: bool,
    /// Given a target, it reads only this many tokens to each side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u8>,
    /// Whether it sees each word with its side of the target, and how near it is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sides: bool,
    /// It sees each lemma within this many dependencies of the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arcs: Option<u8>,
    /// What a negator does to the words near it. In d-grams, either way fuses it with its head.
    pub negation: Negation,
    /// Whether punctuation and emoji are words.
    pub symbols: bool,
    /// Whether the built-in model's pooled states are features too.
    pub builtin: bool,
    /// Whether the states of the recipe's encoder are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub encoded: bool,
    /// A term must be in this many training rows.
    pub min_rows: u32,
    /// What a term weighs in a text.
    pub weight: Weight,
    /// Whether to divide that by the term's average frequency (Pak 2012, equation 8.6).
    pub average_tf: bool,
    /// Whether to multiply it by the term's entity proportion (equation 8.8, with no logarithm).
    pub entity_proportion: bool,
    /// How many times to multiply it by the term's entity spread: how many entities have it, over
    /// how many would if its rows fell at random.
    pub entity_spread: u8,
    /// Whether each kind of term in each field is scaled to unit length.
    pub l2: bool,
    /// How the weights are learnt.
    pub learner: Learner,
    /// LIBLINEAR's C, or for naive Bayes one over the smoothing. Validation chooses among several.
    pub cost: Vec<f64>,
    /// Whether it learns an intercept.
    pub bias: bool,
    /// The most passes that the learner makes over the rows.
    pub passes: u32,
    /// A blend leaves it out if the data set has more tokens than this.
    pub max_tokens: Option<usize>,
}

/// What a term weighs in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    /// One if it is there.
    Binary,
    /// Its count.
    Tf,
    /// One plus the log of its count, times one plus the log of its smoothed inverse row frequency.
    TfIdf,
    /// Its count, times the log ratio of the rows that have it in and out of the class (equation 8.4).
    DeltaTfIdf,
    /// If it is there, the log ratio of its smoothed shares of the terms in and out of the class.
    NbRatio,
}

/// How a classifier's weights are learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Learner {
    /// A support vector machine with squared hinge loss: LIBLINEAR's `-s 1`.
    Svm,
    /// The same with hinge loss: `-s 3`.
    HingeSvm,
    /// Logistic regression: `-s 7`.
    Logistic,
    /// Multinomial naive Bayes.
    NaiveBayes,
    /// Support vector regression with squared loss, on labels that have an order: `-s 12`.
    Regression,
}

impl Default for Classifier {
    fn default() -> Self {
        Self {
            node: None,
            words: Vec::new(),
            characters: Vec::new(),
            lemmas: Vec::new(),
            tags: Vec::new(),
            dgrams: Vec::new(),
            lemma_dgrams: Vec::new(),
            prune: Vec::new(),
            from_lexicon: Vec::new(),
            signals: false,
            categories: false,
            buckets: false,
            keywords: Vec::new(),
            position: false,
            window: None,
            sides: false,
            arcs: None,
            negation: Negation::None,
            symbols: true,
            builtin: false,
            encoded: false,
            min_rows: 1,
            weight: Weight::Binary,
            average_tf: false,
            entity_proportion: false,
            entity_spread: 0,
            l2: false,
            learner: Learner::Svm,
            cost: vec![1.0],
            bias: true,
            passes: 1000,
            max_tokens: None,
        }
    }
}

impl Classifier {
    /// The kinds of term that it reads.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Terms> {
        let (negation, symbols) = (self.negation, self.symbols);
        let dgrams = |wildcards: &[u8], of_lemmas| {
            let (fuses_negation, pruned) = (negation != Negation::None, self.prune.clone());
            Terms::Dgrams(Dgrams { wildcards: wildcards.into(), of_lemmas, fuses_negation, symbols, pruned })
        };
        let all = [
            Terms::Words { sizes: self.words.clone(), negation, symbols },
            Terms::Characters { sizes: self.characters.clone() },
            Terms::Lemmas { sizes: self.lemmas.clone(), negation, symbols },
            Terms::Tags { sizes: self.tags.clone(), symbols },
            dgrams(&self.dgrams, false),
            dgrams(&self.lemma_dgrams, true),
        ];
        let polar = FromLexicon::ALL.map(|kind| self.from_lexicon.contains(&kind).then_some(Terms::Lexicon(kind)));
        let others = polar.into_iter().flatten().chain(self.signals.then_some(Terms::Signals));
        let marks = [
            self.categories.then_some(Marks::Categories),
            self.buckets.then_some(Marks::Buckets),
            (!self.keywords.is_empty()).then(|| Marks::Keywords(self.keywords.clone())),
            self.position.then_some(Marks::Position),
            self.sides.then_some(Marks::Sides),
            self.arcs.map(Marks::Arcs),
        ];
        let all = all.into_iter().filter(|terms| !terms.sizes().is_empty()).chain(others);
        all.chain(marks.into_iter().flatten().map(Terms::Marks)).map(|terms| match self.window {
            Some(reach) => Terms::Near(reach, terms.into()),
            None => terms,
        })
    }

    /// Whether it reads a network's states.
    pub fn is_dense(&self) -> bool {
        self.builtin || self.encoded
    }

    pub(crate) fn has_features(&self) -> bool {
        self.is_dense() || self.terms().next().is_some()
    }

    /// Whether it needs to know each row's target.
    pub fn needs_target(&self) -> bool {
        self.window.is_some() || self.sides || self.arcs.is_some()
    }

    /// Whether it needs to know each row's entity.
    pub fn needs_entities(&self) -> bool {
        self.entity_proportion || self.entity_spread > 0
    }

    /// What is wrong with it, if anything.
    pub(super) fn problem(&self) -> Option<String> {
        let is_size = |size: &u8| (1..=LONGEST_TERM).contains(size);
        Some(match () {
            _ if !self.has_features() => "it has no features; set words, such as [1, 2]".into(),
            _ if ![&self.words, &self.characters, &self.lemmas, &self.tags].into_iter().flatten().all(is_size) => {
                format!("the lengths in words, characters, lemmas and tags must be from 1 to {LONGEST_TERM}")
            }
            _ if self.dgrams.iter().chain(&self.lemma_dgrams).any(|&wildcards| wildcards > 2) => {
                "dgrams lists how many wildcards they have, from 0 to 2; write [1], or [0, 1, 2] for xd-grams".into()
            }
            _ if !(1..=16).contains(&self.cost.len()) || !self.cost.iter().all(|cost| (1e-6..=1e6).contains(cost)) => {
                "cost must be 1 to 16 numbers, each from 0.000001 to 1000000".into()
            }
            _ if self.arcs.is_some_and(|arcs| !(1..=8).contains(&arcs)) => "arcs must be from 1 to 8".into(),
            _ if self.keywords.len() > 1000 => "it has over 1000 keywords; put them in categories".into(),
            _ if !(1..=100_000).contains(&self.passes) => "passes must be from 1 to 100000".into(),
            _ if self.is_dense() && self.learner == Learner::NaiveBayes => {
                "naive Bayes takes counts, which a network's states are not; choose another learner".into()
            }
            _ => return None,
        })
    }
}
