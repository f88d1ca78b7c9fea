//! What is known of a text beside its words: its target, and its place in a document.

use std::{borrow::Cow, ops::Range};

use super::{Doc, TextTables};

/// What comes with a text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Context<'a> {
    /// The word or phrase that the sentiment is wanted towards.
    pub target: Option<Focus<'a>>,
    /// Which sentence of its document it is, from 1.
    pub position: Option<u32>,
}

/// Where a text's target is.
#[derive(Clone, Debug, PartialEq)]
pub enum Focus<'a> {
    /// Where these whole words first come; failing that, in any letter case.
    Phrase(Cow<'a, str>),
    /// Where they come nearest to this character.
    PhraseNear(Cow<'a, str>, usize),
    /// These characters of the first field.
    Chars(Range<usize>),
}

impl<'a> From<Focus<'a>> for Context<'a> {
    fn from(target: Focus<'a>) -> Self {
        Self { target: Some(target), position: None }
    }
}

impl Context<'_> {
    /// The same, with nothing borrowed.
    pub fn into_owned(self) -> Context<'static> {
        let target = self.target.map(|own| match own {
            Focus::Phrase(phrase) => Focus::Phrase(phrase.into_owned().into()),
            Focus::PhraseNear(phrase, start) => Focus::PhraseNear(phrase.into_owned().into(), start),
            Focus::Chars(chars) => Focus::Chars(chars),
        });
        Context { target, position: self.position }
    }
}

impl<'a> Focus<'a> {
    /// Reads a cell as offsets, such as `4-11` or `[4, 11]`, unless `text` has them as words; or else as a phrase.
    pub fn of_cell(cell: &'a str, text: &str) -> Self {
        let cell = cell.trim();
        let offsets = || {
            let inner = cell.trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
            let (start, end) = inner.split_once("..").or_else(|| inner.split_once([',', ':', ';', '-', '–', ' ']))?;
            Some(start.trim().parse().ok()?..end.trim().parse().ok()?)
        };
        offsets()
            .filter(|_| Self::Phrase(cell.into()).bytes(&[text]).is_none())
            .map_or(Self::Phrase(cell.into()), Self::Chars)
    }

    /// The field that has it as it is typed, and its bytes there.
    pub(super) fn bytes(&self, texts: &[&str]) -> Option<(usize, Range<usize>)> {
        let byte = |text: &str, char: usize| text.char_indices().map(|own| own.0).chain([text.len()]).nth(char);
        let (phrase, near) = match self {
            Self::Chars(chars) => {
                let text = texts.first()?;
                let bytes = byte(text, chars.start)?..byte(text, chars.end)?;
                return (!text.get(bytes.clone())?.trim().is_empty()).then_some((0, bytes));
            }
            Self::Phrase(phrase) => (phrase.trim(), None),
            Self::PhraseNear(phrase, start) => (phrase.trim(), Some(*start)),
        };
        texts.iter().enumerate().filter(|_| !phrase.is_empty()).find_map(|(field, text)| {
            let near = near.map(|start| byte(text, start).unwrap_or(text.len()));
            // Where it is said to start, its letter case does not matter.
            let there = near.map(|at| at..at + byte(&text[at..], phrase.chars().count()).unwrap_or(0));
            if let Some(bytes) = there.filter(|own| text[own.clone()].to_lowercase() == phrase.to_lowercase()) {
                return Some((field, bytes));
            }
            let is_whole = |&at: &usize| !is_within_word(text, at) && !is_within_word(text, at + phrase.len());
            let mut starts = text.match_indices(phrase).map(|own| own.0).filter(is_whole);
            let start = match near {
                Some(near) => starts.min_by_key(|at| at.abs_diff(near)),
                None => starts.next(),
            }?;
            Some((field, start..start + phrase.len()))
        })
    }

    /// The first tokens of `doc` that are its phrase once both are folded.
    pub(super) fn tokens(&self, tables: &TextTables, doc: &Doc) -> Option<Range<usize>> {
        let (Self::Phrase(phrase) | Self::PhraseNear(phrase, _)) = self else { return None };
        let mut own = Doc::default();
        let wanted = tables.tokenize_term(phrase, &mut own);
        let wanted = Some(&own.tokens()[wanted]).filter(|tokens| !tokens.is_empty())?;
        let mut runs = doc.tokens().windows(wanted.len());
        let start = runs.position(|run| run.iter().zip(wanted).all(|(a, b)| doc.form(a) == own.form(b)))?;
        Some(start..start + wanted.len())
    }
}

fn is_within_word(text: &str, at: usize) -> bool {
    // The scripts from Thai on mostly put no spaces between words.
    let is_letter = |letter: char| letter.is_alphanumeric() && letter < '\u{e00}';
    text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter)
}
