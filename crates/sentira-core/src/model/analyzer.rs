use std::ops::Range;

use super::{
    Model,
    prediction::{Evidence, Label, Language, Prediction, Sentence, Sentiment, Span, Status},
};
use crate::{
    features::{Unit, Units},
    network::{Pooled, Vote, Workspace, sigmoid},
    text::{Doc, MAX_TEXT_BYTES},
};

/// Results are whole numbers of ten-thousandths.
const STEPS: f64 = 10_000.0;

/// A language that a model was not made for.
#[derive(Debug, thiserror::Error)]
#[error("the model does not know the language {language}; it knows {}", known.iter().map(Language::as_str).collect::<Vec<_>>().join(", "))]
pub struct UnsupportedLanguage {
    /// The one that was asked for.
    pub language: Language,
    /// The model's own.
    pub known: Vec<Language>,
}

/// Scores texts with a model, reusing its memory from one to the next. Make one for each thread.
pub struct Analyzer<'m> {
    scorer: Scorer<'m>,
    doc: Doc,
    units: Units,
    votes: Vec<Vote>,
}

/// The part of an analyser that scores a run of units.
struct Scorer<'m> {
    model: &'m Model,
    /// An index into the recipe's languages, if one is forced.
    language: Option<usize>,
    language_features: Vec<u32>,
    workspace: Workspace,
}

impl<'m> Analyzer<'m> {
    /// An analyser that identifies each text's language.
    pub fn new(model: &'m Model) -> Self {
        let scorer = Scorer { model, language: None, language_features: Vec::new(), workspace: Workspace::default() };
        Self { scorer, doc: Doc::default(), units: Units::default(), votes: Vec::new() }
    }

    /// Takes every text to be in `language`, so that none is refused.
    pub fn with_language(mut self, language: Language) -> Result<Self, UnsupportedLanguage> {
        let known = &self.scorer.model.recipe.languages;
        let index = known.iter().position(|&own| own == language);
        self.scorer.language = Some(index.ok_or_else(|| UnsupportedLanguage { language, known: known.clone() })?);
        Ok(self)
    }

    /// Scores a text.
    pub fn analyze(&mut self, text: &str) -> Prediction {
        self.read(text).prediction()
    }

    /// Scores a text, and keeps what is needed to explain it or to score its sentences.
    pub fn read<'t>(&mut self, text: &'t str) -> Reading<'_, 'm, 't> {
        let model = self.scorer.model;
        let too_long = text.len() > MAX_TEXT_BYTES;
        model.text.tokenize(if too_long { "" } else { text }, &mut self.doc);
        model.vocabulary.encode(&model.text, &self.doc, &mut self.units);
        let prediction = match too_long {
            true => Prediction::unscored(Status::BadRow),
            false => self.scorer.score(&self.doc, &self.units, &mut self.votes),
        };
        Reading { analyzer: self, text, prediction }
    }
}

impl Scorer<'_> {
    fn score(&mut self, doc: &Doc, units: &[Unit], votes: &mut Vec<Vote>) -> Prediction {
        if units.is_empty() {
            return Prediction::unscored(Status::Empty);
        }
        let Model { recipe, text, languages, network, .. } = self.model;
        let mut language = self.language;
        if language.is_none() && units.iter().any(|unit| unit.is_word) {
            let (best, other_lead) =
                languages.identify(text, doc, units, recipe.languages.len(), &mut self.language_features);
            let words = || units.iter().filter(|unit| unit.is_word).count() as f64;
            let excess = f64::from(other_lead) - recipe.scoring.refusal_margin;
            if excess > 0.0 && excess > recipe.scoring.brevity_margin / words() {
                return Prediction::unscored(Status::UnsupportedLanguage);
            }
            language = Some(best);
        }

        network.vote(units, |unit| unit.id, &mut self.workspace, votes);
        for (vote, unit) in votes.iter_mut().zip(units) {
            vote.strength += f32::from(u8::from(unit.emphatic)) * recipe.scoring.emphasis as f32;
        }
        let pooled = Pooled::of(votes);
        let probabilities = pooled.probabilities(recipe.scoring.neutral_bias, 1.0);
        let [negative, neutral, positive] = probabilities;
        let polar = if positive > negative { Label::Positive } else { Label::Negative };
        let label = if neutral >= probabilities[polar as usize] { Label::Neutral } else { polar };
        let score = (positive - negative) * (1.0 + sigmoid(pooled.strength)) / 2.0;
        let calibrated = pooled.probabilities(recipe.scoring.neutral_bias, recipe.temperatures[language.unwrap_or(0)]);
        let sentiment = Sentiment {
            label,
            score: in_steps(score) / STEPS,
            confidence: in_steps(calibrated[label as usize]) / STEPS,
        };
        Prediction {
            status: Status::Ok,
            sentiment: Some(sentiment),
            language: language.map(|index| recipe.languages[index]),
        }
    }
}

/// The nearest whole number of steps; never negative zero.
fn in_steps(value: f64) -> f64 {
    (value * STEPS + 0.5f64.copysign(value)) as i64 as f64
}

/// A text that has just been scored.
pub struct Reading<'a, 'm, 't> {
    analyzer: &'a mut Analyzer<'m>,
    text: &'t str,
    prediction: Prediction,
}

impl<'t> Reading<'_, '_, 't> {
    /// The result for the whole text.
    pub fn prediction(&self) -> Prediction {
        self.prediction
    }

    /// The words behind the score, in the text's order. Their contributions add up to it exactly;
    /// words that add nothing at four decimals are left out.
    pub fn evidence(&self) -> Vec<Evidence<'t>> {
        let Analyzer { doc, units, votes, .. } = &*self.analyzer;
        let Some(score) = self.prediction.score().filter(|&score| score != 0.0) else { return Vec::new() };
        // The score has the sign of the pooled polarity, so each word takes its share of that sum.
        let pull = |vote: &Vote| f64::from(vote.weight()) * f64::from(vote.polarity);
        let total = votes.iter().map(pull).fold(0.0, |sum, pull| sum + pull);
        let (mut evidence, mut spans) = (Vec::new(), Spans::new(self.text));
        let (mut pulled, mut shown) = (0.0, 0.0);
        for (index, (unit, vote)) in units.iter().zip(votes).enumerate() {
            pulled += pull(vote);
            // Rounding the running sum, not each term, keeps the total exact.
            let steps = in_steps(score * pulled / total) - shown;
            let ends_token = units.get(index + 1).is_none_or(|next| next.tokens() != unit.tokens());
            if ends_token && steps != 0.0 {
                shown += steps;
                evidence.push(Evidence {
                    span: spans.next(doc.span(self.text, unit.tokens())),
                    contribution: steps / STEPS,
                });
            }
        }
        evidence
    }

    /// Each sentence, scored as if it stood alone. A text that was not scored has none.
    pub fn sentences(&mut self) -> Vec<Sentence<'t>> {
        if self.prediction.status != Status::Ok {
            return Vec::new();
        }
        let Analyzer { scorer, doc, units, .. } = &mut *self.analyzer;
        let (mut rest, mut spans, mut votes) = (&units[..], Spans::new(self.text), Vec::new());
        let sentences = scorer.model.text.sentences(doc).into_iter().map(|tokens| {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|unit| unit.tokens().start < tokens.end));
            Sentence { span: spans.next(doc.span(self.text, tokens)), prediction: scorer.score(doc, own, &mut votes) }
        });
        sentences.collect()
    }
}

/// Counts characters once along a text, for spans that come in order.
struct Spans<'t> {
    text: &'t str,
    byte: usize,
    char: usize,
}

impl<'t> Spans<'t> {
    fn new(text: &'t str) -> Self {
        Self { text, byte: 0, char: 0 }
    }

    fn next(&mut self, bytes: Range<usize>) -> Span<'t> {
        let text = &self.text[bytes.clone()];
        let start = self.char + self.text[self.byte..bytes.start].chars().count();
        (self.byte, self.char) = (bytes.end, start + text.chars().count());
        Span { text, bytes, chars: start..self.char }
    }
}
