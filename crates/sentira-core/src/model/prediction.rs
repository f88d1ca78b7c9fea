//! What scoring returns. Numbers are rounded to four decimals, so every interface shows the same.

use std::{fmt, ops::Range};

use crate::{features::Language, labels::LabelSet, linear::Decision};

/// Results are whole numbers of ten-thousandths.
pub(super) const STEPS: f64 = 10_000.0;

/// The nearest whole number of steps; never negative zero.
#[inline]
pub(super) fn in_steps(value: f64) -> f64 {
    (value * STEPS + 0.5f64.copysign(value)) as i64 as f64
}

/// The result for one text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction<'m> {
    /// Whether it was scored, or why not.
    pub status: Status,
    /// Present exactly if the status is [`Status::Ok`].
    pub sentiment: Option<Sentiment<'m>>,
    /// Absent if the text was not scored, has no letters, or is in a language that the model has no code for.
    pub language: Option<Language>,
}

impl<'m> Prediction<'m> {
    /// The result for a text that was not scored.
    pub fn unscored(status: Status) -> Self {
        Self { status, sentiment: None, language: None }
    }

    /// The label, if the text was scored: with the built-in model, `negative`, `neutral` or
    /// `positive`. For a model that gives several, see [`Sentiment::labels`].
    #[inline]
    pub fn label(&self) -> Option<&'m str> {
        self.sentiment?.labels().next()
    }

    /// The score, if the text was scored and the model's labels have an order.
    #[inline]
    pub fn score(&self) -> Option<f64> {
        self.sentiment?.score
    }

    /// The confidence, if the text was scored.
    #[inline]
    pub fn confidence(&self) -> Option<f64> {
        self.sentiment.map(|sentiment| sentiment.confidence)
    }
}

/// How a text's writer feels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sentiment<'m> {
    names: &'m [String],
    /// The chosen labels, as indexes into the model's.
    pub chosen: LabelSet,
    /// Direction and intensity, from -1 to 1: with the built-in model, a mild feeling is ±0.5 and a
    /// strong one ±1. A regression model gives its predicted value, and labels with no order none.
    pub score: Option<f64>,
    /// The calibrated probability that the label is right; or with several, that they all are.
    pub confidence: f64,
}

impl<'m> Sentiment<'m> {
    #[inline]
    pub(crate) fn new(names: &'m [String], Decision { labels, score, confidence }: Decision) -> Self {
        let rounded = |value| in_steps(value) / STEPS;
        Self { names, chosen: labels, score: score.map(rounded), confidence: rounded(confidence) }
    }

    /// The chosen labels: one, unless the model is multi-label.
    #[inline]
    pub fn labels(self) -> impl Iterator<Item = &'m str> {
        self.chosen.iter().filter_map(move |label| self.names.get(label)).map(String::as_str)
    }
}

/// Whether a text was scored, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// It was scored.
    Ok,
    /// It is blank, is a placeholder such as `N/A`, or holds only links, handles and markup.
    Empty,
    /// It is in a language that the model does not know.
    UnsupportedLanguage,
    /// It lacks the word or phrase that its sentiment is wanted towards.
    TargetNotFound,
    /// It could not be read, lacks the parse that its model cannot make, or is longer than [`MAX_TEXT_BYTES`](crate::text::MAX_TEXT_BYTES).
    BadRow,
}

impl Status {
    /// Every status, in order.
    pub const ALL: [Self; 5] = [Self::Ok, Self::Empty, Self::UnsupportedLanguage, Self::TargetNotFound, Self::BadRow];

    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["ok", "empty", "unsupported_language", "target_not_found", "bad_row"][self as usize]
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// A part of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span<'t> {
    /// Which of the text's fields it is in, from 0.
    pub field: usize,
    /// The part, as it was typed.
    pub text: &'t str,
    /// Where it is in that field, in bytes.
    pub bytes: Range<usize>,
    /// Where it is in that field, in characters (Unicode scalar values).
    pub chars: Range<usize>,
}

/// A word's share of a score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence<'t> {
    /// The word, emoji or punctuation. It is empty for a trained model's starting point: what it
    /// says before it has read a word.
    pub span: Span<'t>,
    /// What it adds to the score, read in its context.
    pub contribution: f64,
    /// The term that it was found as, in the model's [lexicon](super::Model::lexicon).
    pub entry: Option<String>,
    /// The label of the rule that it is a match of. Its words may then have shares of their own too.
    pub rule: Option<String>,
}

/// Words that one of a model's rules matches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleMatch<'m, 't> {
    /// The words.
    pub span: Span<'t>,
    /// The rule's label.
    pub label: &'m str,
    /// The line on which the rule starts, from 1.
    pub line: usize,
}

/// A sentence, scored as if it stood alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sentence<'m, 't> {
    /// The sentence.
    pub span: Span<'t>,
    /// Its result.
    pub prediction: Prediction<'m>,
}
