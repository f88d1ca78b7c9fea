//! What the texts of one label have more of than those of another (Pak 2012, equation 6.1).

use sentira_core::syntax::{Sentence, Tag};
use serde::Serialize;

use crate::{
    ResourceError,
    counts::{Counts, count_in, rows_of},
    fail, rounded,
};

/// What tells apart the thesis's finer tags, such as past tenses, third persons and superlatives.
const FEATURES: [(&[Tag], &[&str]); 4] = [
    (&[Tag::Verb, Tag::Aux], &["VerbForm", "Tense", "Person"]),
    (&[Tag::Pron, Tag::Det], &["Person", "Poss"]),
    (&[Tag::Adj, Tag::Adv], &["Degree"]),
    (&[Tag::Noun, Tag::Propn], &["Number"]),
];

/// Each word's part of speech; and again with each of its main features, as in `VERB Tense=Past`.
pub fn tags(sentences: &[Sentence]) -> Vec<String> {
    let mut tags = Vec::new();
    for (word, tag) in sentences.iter().flat_map(|own| &own.words).filter_map(|word| Some((word, word.tag?))) {
        tags.push(tag.to_string());
        let names = FEATURES.iter().filter(|(own, _)| own.contains(&tag)).flat_map(|&(_, names)| names);
        tags.extend(names.filter_map(|name| Some(format!("{tag} {name}={}", word.feature(name)?))));
    }
    tags
}

/// Two sets of texts, compared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The labels of each set.
    pub labels: [Vec<String>; 2],
    /// How many texts each has.
    pub rows: [u64; 2],
    /// From the term most typical of the first set to that of the second.
    pub terms: Vec<Difference>,
}

/// How a term is spread over two sets.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The term.
    pub term: String,
    /// Its occurrences in each.
    pub counts: [u64; 2],
    /// From 1, if it is only in the first, to -1. Sets of different sizes are compared by text.
    pub p: f64,
}

impl Contrast {
    /// Leaves out terms seen under `min_count` times.
    pub fn new(counts: &Counts, labels: [&[String]; 2], min_count: u64) -> Result<Self, ResourceError> {
        let sets = [counts.named(labels[0])?, counts.named(labels[1])?];
        if sets[0].iter().any(|own| sets[1].iter().any(|other| own.name == other.name))
            || sets.iter().any(Vec::is_empty)
        {
            return fail(format!("each side needs labels of its own; choose from {}", counts.listed()));
        }
        let rows = sets.each_ref().map(|set| rows_of(set));
        let difference = |term: u32| {
            let own = sets.each_ref().map(|set| count_in(set, term));
            let [first, second] = [0, 1].map(|side| own[side] as f64 / rows[side] as f64);
            let p = rounded((first - second) / (first + second));
            (own[0] + own[1] >= min_count.max(1)).then(|| Difference {
                term: counts.terms.written(term),
                counts: own,
                p,
            })
        };
        let mut terms =
            Vec::from_iter(counts.terms.all().filter(|&term| !counts.terms.is_marked(term)).filter_map(difference));
        terms.sort_by(|a, b| b.p.total_cmp(&a.p).then_with(|| a.term.cmp(&b.term)));
        Ok(Self { labels: sets.map(|set| set.iter().map(|label| label.name.clone()).collect()), rows, terms })
    }

    /// The thesis's two: subjective texts against neutral ones, and positive against negative, where
    /// there are such labels. With just two labels of any kind, those.
    pub fn usual(counts: &Counts, min_count: u64) -> Result<Vec<Self>, ResourceError> {
        let leanings = counts.leanings()?;
        let those = |is: fn(f64) -> bool| {
            Vec::from_iter(leanings.iter().filter(|own| is(own.1)).map(|(label, _)| label.name.clone()))
        };
        let mut neutral = those(|leaning| leaning == 0.0);
        neutral.retain(|name| sentira_core::labels::polarity(name) == Some(0));
        let mut pairs = vec![[those(|own| own != 0.0), neutral], [those(|own| own > 0.0), those(|own| own < 0.0)]];
        pairs.retain(|pair| !pair.iter().any(Vec::is_empty));
        match &leanings[..] {
            _ if !pairs.is_empty() => {}
            [first, second] => pairs.push([first, second].map(|(label, _)| vec![label.name.clone()])),
            _ => return fail(format!("the labels are {}; name two with --between", counts.listed())),
        }
        pairs.iter().map(|[first, second]| Self::new(counts, [first, second], min_count)).collect()
    }
}
