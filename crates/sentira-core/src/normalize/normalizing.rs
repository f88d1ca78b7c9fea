//! Turns the choices for a text's words into changes.

use std::ops::Range;

use compact_str::CompactString;

use super::{
    Change, Normalizer, Reason, apply,
    candidates::{Candidate, Way},
    cues::Doubt,
    dictionary::{Dictionary, flag},
    doubts::Doubts,
    letters::Marks,
    words::Case,
};
use crate::text::{Doc, MAX_TEXT_BYTES};

const LINK: &str = "URL";

/// Normalises texts, reusing its memory from one to the next. Make one for each thread.
pub struct Normalizing<'n> {
    normalizer: &'n Normalizer,
    pub(super) doc: Doc,
    pub(super) doubts: Doubts,
    changes: Vec<Change>,
}

impl<'n> Normalizing<'n> {
    /// Ready for any number of texts.
    pub fn new(normalizer: &'n Normalizer) -> Self {
        Self { normalizer, doc: Doc::default(), doubts: Doubts::default(), changes: Vec::new() }
    }

    /// The text with its changes made.
    pub fn normalize(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len() + 16);
        apply(text, self.changes(text), &mut out);
        out
    }

    /// What it would change, in order. A text over [`MAX_TEXT_BYTES`] has no changes.
    pub fn changes(&mut self, text: &str) -> &[Change] {
        let Self { normalizer, doc, doubts, changes } = self;
        normalizer.text.tokenize(if text.len() <= MAX_TEXT_BYTES { text } else { "" }, doc);
        changes.clear();
        doubts.read(normalizer, doc);
        respell(&normalizer.dictionary, doubts, text, doc, changes);
        quieten(&normalizer.dictionary, doubts, text, doc, changes);
        changes.extend(doc.links(text).map(|bytes| Change { bytes, replacement: LINK.into(), reason: Reason::Link }));
        changes.sort_unstable_by_key(|change| change.bytes.start);
        // Where one character folds to several, two words can share it.
        changes.dedup_by(|next, last| next.bytes.start < last.bytes.end);
        changes.retain(|change| !change.bytes.is_empty());
        changes
    }
}

fn respell(dictionary: &Dictionary, doubts: &Doubts, text: &str, doc: &Doc, changes: &mut Vec<Change>) {
    let is_apostrophe = |token: usize| doc.form(&doc.tokens()[token]) == b"'";
    let mut first_quote = None;
    for choice in doubts.choices.iter().filter(|own| own.is_change()) {
        let (Range { start, mut end }, candidate) =
            (doubts.words.all[choice.word].tokens.clone(), &doubts.candidates[choice.chosen]);
        // The apostrophe of "goin'" goes with its word, unless it closes a quotation.
        if doc.touches_next(end - 1) && is_apostrophe(end) {
            let opens = |&own: &usize| is_apostrophe(own) && (own == 0 || !doc.touches_next(own - 1));
            let first = *first_quote.get_or_insert_with(|| (0..doc.tokens().len()).find(opens));
            end += usize::from(first.is_none_or(|first| first > end));
        }
        let (bytes, replacement) = (doc.span(text, start..end), spell(dictionary, &choice.doubt, candidate));
        // A lone "ñ" is no slip for the initial "N".
        let is_letter = choice.doubt.letters == 1 && choice.doubt.marks.accents != 0 && candidate.is_cased;
        if text[bytes.clone()] != replacement && !is_letter {
            changes.push(Change { bytes, replacement, reason: reason(dictionary, &choice.doubt, candidate) });
        }
    }
}

/// A candidate's words, with a capital if the typed word had one.
pub(super) fn spell(dictionary: &Dictionary, doubt: &Doubt, candidate: &Candidate) -> CompactString {
    let mut out = CompactString::default();
    for (index, spelling) in candidate.parts().map(|id| dictionary.spelling(id)).enumerate() {
        let mut letters = spelling.chars();
        out.extend((index > 0).then_some(' '));
        let is_capital = doubt.case == Case::Capital && (doubt.letters > 1 || doubt.starts_sentence);
        if index == 0 && is_capital && !candidate.is_cased {
            out.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        }
        if candidate.is_cased { out.extend(letters) } else { out.extend(letters.flat_map(char::to_lowercase)) }
    }
    out
}

fn reason(dictionary: &Dictionary, doubt: &Doubt, candidate: &Candidate) -> Reason {
    match candidate.way {
        _ if candidate.via.is_some() => Reason::Informal,
        Way::Capital => Reason::Capitals,
        Way::Interjection => Reason::Interjection,
        Way::Split => Reason::Split,
        Way::Outline => {
            let own = Marks::of(dictionary.spelling(candidate.parts[0]));
            match (doubt.marks.triples | doubt.marks.doubles & !own.doubles, own.doubles & !doubt.marks.doubles) {
                (0, 0) => Reason::Accent,
                (0, _) => Reason::Spelling,
                _ => Reason::Repeats,
            }
        }
        _ if candidate.way == Way::Known || candidate.listed > 0 => Reason::Informal,
        _ => Reason::Spelling,
    }
}

/// Puts into small letters each run of shouted words that has two common ones.
fn quieten(dictionary: &Dictionary, doubts: &Doubts, text: &str, doc: &Doc, changes: &mut Vec<Change>) {
    let Doubts { words, standings, choices, .. } = doubts;
    let is_respelt = |index: usize| {
        let choice = choices.binary_search_by_key(&index, |own| own.word).map(|at| &choices[at]);
        choice.is_ok_and(|own| own.is_change())
    };
    let is_shouted = |index: usize| words.all[index].case == Case::Shouted;
    let is_common = |index: usize| {
        let is_cased = standings[index].id.is_some_and(|id| dictionary.entry(id).is(flag::CASED));
        standings[index].is_common && !is_cased && !words.all[index].is_fixed
    };
    let is_letter =
        |index: usize| words.all[index].case == Case::Capital && words.form(&words.all[index]).chars().nth(1).is_none();
    let mut start = 0;
    while let Some(first) = (start..words.all.len()).find(|&own| is_shouted(own)) {
        let goes_on = |&own: &usize| is_shouted(own) || is_letter(own) || words.all[own].is_pause();
        let run = first - (start..first).rev().take_while(|&own| is_letter(own)).count()
            ..first + (first..words.all.len()).take_while(goes_on).count();
        start = run.end;
        let loud = || run.clone().filter(|&own| is_shouted(own) && (is_common(own) || is_respelt(own)));
        let Some(last) = loud().skip(1).last() else { continue };
        for index in (run.start..=last).filter(|&own| is_common(own) && !is_respelt(own)) {
            let bytes = doc.span(text, words.all[index].tokens.clone());
            let replacement = CompactString::from_str_to_lowercase(&text[bytes.clone()]);
            changes.push(Change { bytes, replacement, reason: Reason::Capitals });
        }
    }
}
