//! Short pieces of users' text. Every one is bounded, and so the size of a report is.

use std::{hash::BuildHasher, ops::Range};

use sentira_core::features::Language;
use serde::Serialize;

/// In characters.
const LONGEST_QUOTE: usize = 280;
const LONGEST_MARK: usize = 80;
/// How many bytes of a sentence are kept on each side of a phrase.
const CONTEXT_BYTES: usize = 130;

/// A row, or a sentence of one.
#[derive(Clone, Debug, Serialize)]
pub struct Quote {
    /// Counted from 1, after any header.
    pub row: usize,
    /// On one line, and cut short if it is long.
    pub text: String,
    /// The characters of `text` that are the phrase, if it is quoted for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highlight: Option<Range<usize>>,
    /// What the model called the whole row.
    pub label: String,
    /// How sure it was.
    pub confidence: f64,
    /// The row's language.
    pub language: Option<Language>,
    /// The row's rating, if it is quoted for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<String>,
}

impl Quote {
    pub(crate) fn new(row: usize, texts: &[&str], label: String, confidence: f64, language: Option<Language>) -> Self {
        let texts: Vec<_> =
            texts.iter().map(|text| excerpt(text, LONGEST_QUOTE)).filter(|own| !own.is_empty()).collect();
        let text = excerpt(&texts.join(" · "), LONGEST_QUOTE);
        Self { row: row + 1, text, highlight: None, label, confidence, language, rating: None }
    }

    /// Quotes instead the part of a sentence that is near a phrase. Both are bytes of `text`.
    pub(crate) fn around(self, text: &str, sentence: Range<usize>, phrase: Range<usize>) -> Self {
        // A Russian or Chinese character takes more bytes.
        let context = if text[phrase.clone()].chars().any(|letter| letter > '\u{24f}') {
            3 * CONTEXT_BYTES / 2
        } else {
            CONTEXT_BYTES
        };
        let start = text.ceil_char_boundary(phrase.start.saturating_sub(context)).max(sentence.start).min(phrase.start);
        let end = text.floor_char_boundary(phrase.end + context).min(sentence.end).max(phrase.end);
        let (mut before, mut after) = (one_line(&text[start..phrase.start]), one_line(&text[phrase.end..end]));
        if start > sentence.start {
            before = format!("…{}", before.split_once(' ').map_or(&*before, |(_, rest)| rest));
        }
        if end < sentence.end {
            after = format!("{}…", after.rsplit_once(' ').map_or(&*after, |(rest, _)| rest));
        }
        let (marked, from) = (excerpt(&text[phrase], LONGEST_MARK), before.chars().count());
        Self { highlight: Some(from..from + marked.chars().count()), text: before + &marked + &after, ..self }
    }

    /// The text before the highlight, in it, and after it.
    pub fn parts(&self) -> [&str; 3] {
        let byte = |chars: usize| self.text.char_indices().nth(chars).map_or(self.text.len(), |(byte, _)| byte);
        let Range { start, end } =
            self.highlight.as_ref().map_or(0..0, |own| byte(own.start)..byte(own.end.max(own.start)));
        [&self.text[..start], &self.text[start..end], &self.text[end..]]
    }
}

/// Each run of spaces as one, and nothing that could steer a terminal or reorder the text around it.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let is_steering =
        |letter: char| letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut was_space = false;
    text.chars().filter_map(move |letter| {
        match (letter.is_whitespace(), std::mem::replace(&mut was_space, letter.is_whitespace())) {
            (true, was_space) => (!was_space).then_some(' '),
            (false, _) => Some(if is_steering(letter) { '\u{fffd}' } else { letter }),
        }
    })
}

fn one_line(text: &str) -> String {
    letters(text).collect()
}

/// A text on one line, cut to this many characters.
pub fn excerpt(text: &str, length: usize) -> String {
    let mut letters = letters(text.trim());
    let start: String = letters.by_ref().take(length).collect();
    start + letters.next().map_or("", |_| "…")
}

/// The same for texts that differ only in case, spaces and punctuation.
pub(crate) fn letters_hash(text: &str) -> u64 {
    let letters: String = text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    foldhash::quality::FixedState::default().hash_one(if letters.is_empty() { text } else { &letters })
}
