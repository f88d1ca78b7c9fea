//! Cuts a text's tokens into the words that a normaliser sees.

use std::ops::Range;

use crate::text::{Doc, Kind, Token};

/// A word with its apostrophes, a number, or a run of other tokens.
#[derive(Clone)]
pub struct Word {
    pub tokens: Range<usize>,
    /// Where its small letters are among the text's forms. Punctuation has none.
    form: Range<usize>,
    pub case: Case,
    pub starts_sentence: bool,
    /// Whether it must stay: it is a part of a hashtag, a compound, a Roman numeral, a file's name or the like.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Small,
    /// Its first letter is a capital, and no other.
    Capital,
    /// It has several letters, all capitals.
    Shouted,
    Mixed,
}

/// How a text is written.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub words: usize,
    pub has_small_start: bool,
    /// Whether it has a handle at its start, a hashtag, an emoji or a run of marks.
    pub is_post: bool,
    /// Whether it has none of those, starts with a capital and ends with a full stop.
    pub is_prose: bool,
}

/// Reuses its memory from one text to the next.
#[derive(Default)]
pub struct Words {
    pub all: Vec<Word>,
    pub style: Style,
    forms: String,
}

impl Word {
    #[inline]
    pub fn is_pause(&self) -> bool {
        self.form.is_empty()
    }
}

impl Words {
    #[inline]
    pub fn form(&self, word: &Word) -> &str {
        &self.forms[word.form.clone()]
    }

    pub fn read(&mut self, doc: &Doc) {
        let Self { all, forms, .. } = self;
        let (tokens, mut starts_sentence, mut start) = (doc.tokens(), true, 0);
        let mut bytes = std::mem::take(forms).into_bytes();
        all.clear();
        bytes.clear();
        while let Some(token) = tokens.get(start) {
            let (mut end, first) = (start + 1, bytes.len());
            starts_sentence |= doc.parts_sentences(start);
            let is_mark = matches!(token.kind, Kind::Symbol | Kind::Emoji);
            if token.kind == Kind::Word {
                end += (start..).take_while(|&own| doc.touches_next(own) && tokens[own + 1].kind == Kind::Word).count();
            }
            if !is_mark {
                tokens[start..end].iter().for_each(|own| bytes.extend_from_slice(doc.form(own)));
            }
            let is_numeral = token.shouted && bytes[first..].iter().all(|letter| b"ivx".contains(letter));
            let is_fixed = !matches!(token.kind, Kind::Word | Kind::Number) || is_numeral || is_bound(doc, start..end);
            let case = if is_mark { Case::Small } else { case(doc, start..end) };
            all.push(Word { tokens: start..end, form: first..bytes.len(), case, starts_sentence, is_fixed });
            (start, starts_sentence) = (end, starts_sentence && is_mark);
        }
        *forms = String::from_utf8(bytes).expect("forms are text");
        let first = self.all.iter().find(|word| self.form(word).starts_with(char::is_alphabetic));
        let has_small_start = first.is_some_and(|word| word.case == Case::Small);
        let is_informal = |token: &Token| match token.kind {
            Kind::Symbol => matches!(doc.form(token), b"!!" | b"??" | b".."),
            kind => matches!(kind, Kind::Emoji | Kind::Hashtag),
        };
        let is_post = doc.mark_before(0).starts_with(b"@") || tokens.iter().any(is_informal);
        let is_prose = !is_post && !has_small_start && tokens.last().is_some_and(|last| doc.form(last) == b".");
        let words = self.all.iter().filter(|word| !word.is_pause()).count();
        self.style = Style { words, has_small_start, is_post, is_prose };
    }
}

#[inline]
fn case(doc: &Doc, tokens: Range<usize>) -> Case {
    let first = doc.tokens()[tokens.start];
    match doc.count_capitals(tokens) {
        (0, _) => Case::Small,
        (1, letters) if letters == 1 || doc.is_capitalised(&first) => Case::Capital,
        (capitals, letters) if capitals == letters => Case::Shouted,
        _ => Case::Mixed,
    }
}

/// Whether a mark makes it a part of something longer, as in "e-mail", "a.m.", "km/h", "$tsla" or "'em".
#[inline]
fn is_bound(doc: &Doc, word: Range<usize>) -> bool {
    let tokens = doc.tokens();
    let binds = |mark: usize, far: Option<usize>| {
        let has_far = far.is_some_and(|far| {
            doc.touches_next(far.min(mark)) && !matches!(tokens[far].kind, Kind::Symbol | Kind::Emoji)
        });
        match doc.form(&tokens[mark]) {
            b"_" | b"__" | b"/" | b"\\" | b"$" | b"=" | b"%" | b"\xc2\xb0" => true,
            b"'" | b"@" | b"#" => has_far || mark < word.start,
            // A sentence may start straight after a full stop.
            b"." => has_far && !doc.is_capitalised(&tokens[mark + 1]),
            b"-" | b"&" | b"*" | b"**" | b"+" | b":" | b"(" => has_far,
            _ => false,
        }
    };
    let before = word.start.checked_sub(1).filter(|&mark| doc.touches_next(mark));
    before.is_some_and(|mark| binds(mark, mark.checked_sub(1)))
        || doc.touches_next(word.end - 1) && binds(word.end, Some(word.end + 1))
        || doc.touches_markup(word)
}
