//! How often each word and phrase comes with each label. Texts stream through, and the counts of
//! separate shards add up to exactly those of the whole.

mod file;
mod gather;
mod terms;

use sentira_core::labels::{self, LabelOptions, Labels};
use serde::{Deserialize, Serialize};

pub(crate) use gather::{ASIDE_MARK, NEGATED_MARK};
pub use gather::{Gathered, Gatherer};
pub(crate) use terms::Terms;

use crate::{ResourceError, fail};

/// Each label has a count for every term.
pub const MAX_LABELS: usize = 100;
/// The most words in a phrase.
pub const MAX_PHRASE: usize = 5;

/// What is counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counting {
    /// The most words in a term.
    pub phrases: usize,
    /// Whether every occurrence of a word counts, as in the thesis. Otherwise a term counts once in
    /// a text, a word that is negated or an aside is a term apart, and emoji count too.
    pub is_plain: bool,
    /// Words that negate, beside those of the built-in languages.
    pub negators: Vec<String>,
}

impl Default for Counting {
    fn default() -> Self {
        Self { phrases: 2, is_plain: false, negators: Vec::new() }
    }
}

impl Counting {
    /// Single words, as the thesis counts them.
    pub fn plain() -> Self {
        Self { phrases: 1, is_plain: true, negators: Vec::new() }
    }
}

/// A corpus's terms, counted by label.
pub struct Counts {
    counting: Counting,
    pub(crate) terms: Terms,
    pub(crate) labels: Vec<Label>,
}

pub(crate) struct Label {
    pub name: String,
    identity: String,
    pub rows: u64,
    /// For each term, up to the last that has been seen with it.
    counts: Vec<u32>,
}

impl Label {
    #[inline]
    fn add(&mut self, term: u32, count: u32) {
        if self.counts.len() <= term as usize {
            self.counts.resize(term as usize + 1, 0);
        }
        self.counts[term as usize] = self.counts[term as usize].saturating_add(count);
    }

    #[inline]
    pub fn count(&self, term: u32) -> u64 {
        self.counts.get(term as usize).map_or(0, |&count| count.into())
    }
}

impl Counts {
    /// Of no texts yet.
    pub fn new(counting: Counting) -> Self {
        Self { counting, terms: Terms::default(), labels: Vec::new() }
    }

    /// What it counts.
    pub fn counting(&self) -> &Counting {
        &self.counting
    }

    /// Each label and how many texts have it, by name.
    pub fn rows(&self) -> Vec<(&str, u64)> {
        Vec::from_iter(self.in_order().into_iter().map(|label| (label.name.as_str(), label.rows)))
    }

    pub(crate) fn in_order(&self) -> Vec<&Label> {
        let mut labels = Vec::from_iter(&self.labels);
        labels.sort_by_key(|label| &label.identity);
        labels
    }

    /// Counts some texts.
    pub fn add(&mut self, gathered: &Gathered) -> Result<(), ResourceError> {
        let labels = gathered.labels.iter().map(|name| self.label(name)).collect::<Result<Vec<_>, _>>()?;
        let (mut words, mut terms) = (Vec::new(), Vec::new());
        for (label, own) in gathered.texts() {
            words.clear();
            words.extend(own.iter().map(|word| self.terms.word(word.key, || gathered.spelling(word))));
            terms.clear();
            for (start, first) in own.iter().enumerate() {
                let mut term = words[start];
                terms.push(term);
                let rest = (start + 1..own.len()).take(self.counting.phrases.saturating_sub(1));
                for next in rest.take_while(|&next| own[next].extends(first)) {
                    term = self.terms.phrase(term, words[next]);
                    terms.push(term);
                }
            }
            if !self.counting.is_plain {
                terms.sort_unstable();
                terms.dedup();
            }
            let label = &mut self.labels[labels[label]];
            label.rows += 1;
            terms.iter().for_each(|&term| label.add(term, 1));
        }
        Ok(())
    }

    /// The index of a label, whatever its case and spacing.
    fn label(&mut self, name: &str) -> Result<usize, ResourceError> {
        let identity = labels::identity(name);
        let name = if labels::plain_number(name).is_some() { &identity.clone() } else { name.trim() };
        let index = self.labels.iter().position(|label| label.identity == identity).unwrap_or(self.labels.len());
        match self.labels.get_mut(index) {
            // The same spelling is kept in whatever order the rows come.
            Some(label) if *name > *label.name => label.name = name.to_owned(),
            Some(_) => {}
            None if index == MAX_LABELS => {
                return fail(format!("there are over {MAX_LABELS} different labels; name the column that holds them"));
            }
            None => self.labels.push(Label { name: name.to_owned(), identity, rows: 0, counts: Vec::new() }),
        }
        Ok(index)
    }

    /// The labels with these names.
    pub(crate) fn named(&self, names: &[String]) -> Result<Vec<&Label>, ResourceError> {
        let find = |name: &String| {
            let found = self.labels.iter().find(|label| label.identity == labels::identity(name));
            found.map_or_else(|| fail(format!("no row has the label {name:?}; choose from {}", self.listed())), Ok)
        };
        names.iter().map(find).collect()
    }

    pub(crate) fn listed(&self) -> String {
        Vec::from_iter(self.rows().into_iter().take(20).map(|(name, _)| format!("{name:?}"))).join(", ")
    }

    /// Each label with its polarity from -1 to 1, or zero if neither its name nor its rating shows one.
    pub(crate) fn leanings(&self) -> Result<Vec<(&Label, f64)>, ResourceError> {
        let labels = self.in_order();
        let Some(most) = labels.iter().map(|label| label.rows).max() else {
            return fail("no row has both a text and a label");
        };
        // A sample in proportion lets a stray cell be told from a label.
        let sample = |label: &&Label| vec![label.name.clone(); (label.rows * most.min(1000)).div_ceil(most) as usize];
        let cells = Vec::from_iter(labels.iter().flat_map(sample));
        let found = (labels.len() > 1).then(|| Labels::infer(&cells, LabelOptions::default())).transpose();
        let found = found.or_else(|error| {
            fail(format!("{}; mend the labels", error.to_string().split(';').next().unwrap_or_default()))
        })?;
        // Where nobody gave one star, three are still the middle.
        let stars = found.as_ref().and_then(Labels::scale).and_then(|_| Labels::polarities().for_column(&cells).ok());
        let leaning = |label: &Label| {
            let (found, cell) = (found.as_ref()?, [&label.name]);
            let target = found.read(&cell).ok()?.0[0]?;
            stars
                .as_ref()
                .unwrap_or(found)
                .place(&target)
                .or_else(|| found.polarity()?.get(target.labels.first()?).copied())
        };
        Ok(labels.into_iter().map(|label| (label, leaning(label).unwrap_or(0.0))).collect())
    }
}

/// How many texts have any of these labels.
pub(crate) fn rows_of(labels: &[&Label]) -> u64 {
    labels.iter().map(|label| label.rows).sum()
}

#[inline]
pub(crate) fn count_in(labels: &[&Label], term: u32) -> u64 {
    labels.iter().map(|label| label.count(term)).sum()
}
