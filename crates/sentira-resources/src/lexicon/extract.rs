//! The terms most tied to each label (Saralegi and San Vicente 2013, section 3.2).

use sentira_core::{evaluate::log_likelihood, model::Model};

use super::witness::{Witness, language_of};
use crate::{
    ResourceError,
    counts::{Counts, count_in},
    fail, rounded,
};

/// The log-likelihood ratio that chance alone passes one time in twenty.
const LEAST_RATIO: f64 = 3.84;
/// A witness confirms a term by scoring it this far to its label's side.
const LEAST_OPINION: f64 = 0.3;

/// Which terms are listed.
#[derive(Clone, Copy, Debug)]
pub struct ExtractOptions {
    /// The most for each label.
    pub top: usize,
    /// A term must have been seen with its label this often.
    pub min_count: u64,
    /// The most words in a term.
    pub phrases: usize,
}

/// A term that a label's texts have more of than the rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Salient {
    /// The term.
    pub term: String,
    /// The label.
    pub label: String,
    /// 1 or -1 if the label is positive or negative, and otherwise zero.
    pub score: f64,
    /// Dunning's log-likelihood ratio.
    pub ratio: f64,
    /// Its count with the label, and with the others.
    pub counts: [u64; 2],
    /// What the evidence says of it by itself, from -1 to 1.
    pub evidence: Option<f64>,
    /// Whether it belongs in a lexicon, until someone has checked.
    pub keep: bool,
}

/// For each label in turn, up to `top` terms, the most tied to it first.
pub fn extract(
    model: &Model,
    counts: &Counts,
    ExtractOptions { top, min_count, phrases }: ExtractOptions,
    evidence: Option<&Model>,
) -> Result<Vec<Salient>, ResourceError> {
    let (leanings, all) = (counts.leanings()?, counts.in_order());
    if all.len() < 2 {
        return fail("it takes rows of at least two labels; name another column with --label");
    }
    let terms = || counts.terms.all().filter(|&term| counts.terms.word_count(term) <= phrases);
    let total: u64 = terms().map(|term| count_in(&all, term)).sum();
    let mut found = Vec::new();
    for (label, leaning) in leanings {
        let size: u64 = terms().map(|term| label.count(term)).sum();
        let sizes = [size, total - size].map(|size| size as f64);
        let salient = |term: u32| {
            let own =
                Some(label.count(term)).filter(|&count| count >= min_count.max(1) && !counts.terms.is_marked(term))?;
            let pair = [own, count_in(&all, term) - own];
            let ratio = rounded(log_likelihood(pair.map(|count| count as f64), sizes));
            (pair[0] as f64 * sizes[1] > pair[1] as f64 * sizes[0] && ratio > 0.0).then(|| Salient {
                term: counts.terms.written(term),
                label: label.name.clone(),
                score: if leaning == 0.0 { 0.0 } else { leaning.signum() },
                ratio,
                counts: pair,
                evidence: None,
                keep: leaning != 0.0 && ratio >= LEAST_RATIO,
            })
        };
        let mut own = Vec::from_iter(terms().filter_map(salient));
        own.sort_by(|a, b| b.ratio.total_cmp(&a.ratio).then_with(|| (&a.term, a.counts).cmp(&(&b.term, b.counts))));
        found.extend(own.into_iter().take(top));
    }
    if let Some(evidence) = evidence {
        let mut witness = Witness::new(evidence, language_of(model, found.iter().map(|own| own.term.as_str())))?;
        for own in &mut found {
            let opinion = *own.evidence.insert(witness.opinion(&own.term));
            own.keep &= opinion * own.score >= LEAST_OPINION;
        }
    }
    Ok(found)
}
