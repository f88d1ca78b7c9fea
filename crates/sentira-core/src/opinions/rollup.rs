//! Rolls opinions up to paragraphs and the whole text.

use super::{Act, Opinion, Polarity, Relation};
use crate::model::Span;

/// Praise or complaint is clear if it is this sure.
const CLEAR: f64 = 0.7;
const MOST_TOPICS: usize = 5;

/// A text's opinions.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Opinions<'t> {
    /// In the text's order.
    pub all: Vec<Opinion<'t>>,
    /// Each line that has a word.
    pub paragraphs: Vec<Span<'t>>,
}

/// What some opinions come to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rollup<'o, 't> {
    /// Mixed, or else the side that weighs more.
    pub polarity: Polarity,
    /// Up to five of their topics, the most strongly felt first.
    pub topics: Vec<&'o str>,
    /// The one that best shows that side. It gives the intensity too.
    pub justification: Option<&'o Opinion<'t>>,
}

impl Opinion<'_> {
    /// What follows "but" counts for more, and what is conceded or only reported for less.
    fn weight(&self) -> f64 {
        let stress = self.relation.map_or(1.0, |own| if own == Relation::Contrast { 1.5 } else { 0.5 });
        let is_own = self.holder.is_none() && self.act == Act::Judgement;
        if self.polarity == Polarity::Neutral { 0.0 } else { self.score * stress * if is_own { 1.0 } else { 0.5 } }
    }
}

impl<'t> Opinions<'t> {
    /// That of the whole text. Its justification is of the side of `score`, if that is given.
    pub fn whole(&self, score: Option<f64>) -> Rollup<'_, 't> {
        Rollup::of(&self.all, score)
    }

    /// That of a paragraph.
    pub fn paragraph(&self, index: usize) -> Rollup<'_, 't> {
        let [start, end] = [index, index + 1].map(|index| self.all.partition_point(|own| own.paragraph < index));
        Rollup::of(&self.all[start..end], None)
    }
}

impl<'o, 't> Rollup<'o, 't> {
    fn of(opinions: &'o [Opinion<'t>], score: Option<f64>) -> Self {
        let is_clear = |side| {
            opinions.iter().any(|own| own.polarity == side && own.confidence >= CLEAR && own.act == Act::Judgement)
        };
        let total: f64 = opinions.iter().map(Opinion::weight).sum();
        let polarity = match total {
            _ if is_clear(Polarity::Negative) && is_clear(Polarity::Positive) => Polarity::Mixed,
            0.0 => Polarity::Neutral,
            ..0.0 => Polarity::Negative,
            _ => Polarity::Positive,
        };
        let mut ranked = Vec::from_iter(opinions);
        ranked.sort_by(|a, b| b.weight().abs().total_cmp(&a.weight().abs()));
        let mut topics = Vec::new();
        for topic in ranked.iter().filter_map(|own| own.topic.as_deref()) {
            topics.extend((topics.len() < MOST_TOPICS && !topics.contains(&topic)).then_some(topic));
        }
        let justification = ranked.into_iter().find(|own| own.weight() * score.unwrap_or(total) > 0.0);
        Self { polarity, topics, justification }
    }
}
