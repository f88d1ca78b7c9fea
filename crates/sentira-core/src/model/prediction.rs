//! What scoring returns. Numbers are rounded to four decimals, so every interface shows the same.

use std::{fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};

/// The result for one text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// Whether it was scored, or why not.
    pub status: Status,
    /// Present exactly if the status is [`Status::Ok`].
    pub sentiment: Option<Sentiment>,
    /// Absent if the text was not scored, or has no letters to tell a language by.
    pub language: Option<Language>,
}

impl Prediction {
    /// The result for a text that was not scored.
    pub fn unscored(status: Status) -> Self {
        Self { status, sentiment: None, language: None }
    }

    /// The label, if the text was scored.
    pub fn label(&self) -> Option<Label> {
        self.sentiment.map(|sentiment| sentiment.label)
    }

    /// The score, if the text was scored.
    pub fn score(&self) -> Option<f64> {
        self.sentiment.map(|sentiment| sentiment.score)
    }
}

/// How a text's writer feels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sentiment {
    /// The likeliest class.
    pub label: Label,
    /// Direction and intensity, from -1 to 1: the expected place on a scale where a mild feeling
    /// is ±0.5 and a strong one ±1.
    pub score: f64,
    /// The calibrated probability that the label is right.
    pub confidence: f64,
}

/// A class of sentiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// Complaint, dislike or bad news.
    Negative,
    /// No opinion either way.
    Neutral,
    /// Praise, liking or good news.
    Positive,
}

impl Label {
    /// Every label, in order.
    pub const ALL: [Self; 3] = [Self::Negative, Self::Neutral, Self::Positive];

    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["negative", "neutral", "positive"][self as usize]
    }
}

/// Whether a text was scored, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// It was scored.
    Ok,
    /// It is blank, or holds only links, handles and markup.
    Empty,
    /// It is in a language that the model does not know.
    UnsupportedLanguage,
    /// It could not be read, or is longer than [`MAX_TEXT_BYTES`](crate::text::MAX_TEXT_BYTES).
    BadRow,
}

impl Status {
    /// Every status, in order.
    pub const ALL: [Self; 4] = [Self::Ok, Self::Empty, Self::UnsupportedLanguage, Self::BadRow];

    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["ok", "empty", "unsupported_language", "bad_row"][self as usize]
    }
}

/// An ISO 639-1 code. It parses in either case, and ignores a region as in `en-GB`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language([u8; 2]);

impl Language {
    /// The code.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("a code is ASCII")
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(code: &str) -> Result<Self, String> {
        match *code.as_bytes() {
            [a, b] | [a, b, b'-' | b'_', ..] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => {
                Ok(Self([a, b].map(|letter| letter.to_ascii_lowercase())))
            }
            _ => Err(format!("{code:?} is not a two-letter language code such as \"en\"")),
        }
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        code.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.as_str().to_owned()
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

macro_rules! display_as_str {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    )*};
}
display_as_str!(Label, Status, Language);

/// A part of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span<'t> {
    /// The part, as it was typed.
    pub text: &'t str,
    /// Where it is, in bytes.
    pub bytes: Range<usize>,
    /// Where it is, in characters (Unicode scalar values).
    pub chars: Range<usize>,
}

/// A word's share of a score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence<'t> {
    /// The word, emoji or punctuation.
    pub span: Span<'t>,
    /// What it adds to the score, read in its context.
    pub contribution: f64,
}

/// A sentence, scored as if it stood alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sentence<'t> {
    /// The sentence.
    pub span: Span<'t>,
    /// Its result.
    pub prediction: Prediction,
}
