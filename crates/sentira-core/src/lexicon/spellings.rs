//! Numbers a lexicon's words, and finds the one that a token is a spelling or a form of.

use super::Grammar;
use crate::{
    storage::{Key, KeyTable, KeyTableBuilder},
    text::{Doc, Kind, Language, TextTables, Token, spelling},
};

// Key spaces.
const EXACT: u8 = 0;
const HASHTAG: u8 = 1;
const UNACCENTED: u8 = 2;
const START: u8 = 3;
const LEMMA: u8 = 4;

pub(super) const NO_WORD: u32 = u32::MAX;
const LONGEST_RESPELT: usize = 64;
/// In shorter words an accent is often all that tells two apart.
const SHORTEST_UNACCENTED: usize = 4;
/// With more words that end in `*`, most names start as one does, so capitalised words are not tried against them.
const FEW_STARTS: usize = 100;
/// What stands for a spelling that could be either of two words.
const AMBIGUOUS: u32 = 1 << 29;
const REMEMBERED: usize = 1 << 15;

#[derive(Default)]
pub(super) struct SpellingsBuilder {
    keys: KeyTableBuilder,
    count: u32,
    start_lens: u64,
    starts: usize,
    plain: Vec<u8>,
}

impl SpellingsBuilder {
    /// The number of a word, or of every word that starts so.
    pub fn number(&mut self, tables: &TextTables, kind: Kind, form: &[u8], is_start: bool, inflects: bool) -> u32 {
        spelling::unaccent(tables, form, &mut self.plain);
        let key = match kind {
            _ if is_start && self.plain.len() < LONGEST_RESPELT => {
                self.start_lens |= 1 << self.plain.len();
                self.starts += 1;
                Key::new(START, &self.plain)
            }
            Kind::Hashtag => Key::new(HASHTAG, form),
            _ => Key::new(EXACT, form),
        };
        let number = *self.keys.insert(key, self.count);
        if number == self.count {
            self.count += 1;
            if kind == Kind::Word && !is_start {
                if self.plain != form && spelling::char_count(form) >= SHORTEST_UNACCENTED {
                    let known = self.keys.insert(Key::new(UNACCENTED, &self.plain), number);
                    *known = if *known == number { number } else { AMBIGUOUS };
                }
                if inflects {
                    self.keys.insert(Key::new(LEMMA, form), number);
                }
            }
        }
        number
    }

    pub fn build(self) -> Spellings {
        Spellings { keys: self.keys.build(), start_lens: self.start_lens, starts: self.starts }
    }
}

#[derive(Clone)]
pub(super) struct Spellings {
    keys: KeyTable,
    /// A bit for each length, in bytes, that a word before a `*` has.
    start_lens: u64,
    starts: usize,
}

/// Memory for one lexicon. Searching for a word's other forms is slow, and the same words keep coming.
#[derive(Default)]
pub(super) struct Remembered {
    answers: Vec<(Key, [u32; 2])>,
    variant: Vec<u8>,
}

impl Spellings {
    /// The word that a token is, as it is spelt.
    #[inline]
    pub fn exact(&self, doc: &Doc, token: &Token) -> Option<u32> {
        let (bytes, len) = doc.form_with_tail(token);
        let find = |space| self.keys.get(Key::of_prefix(space, bytes, len));
        (token.kind == Kind::Hashtag).then(|| find(HASHTAG)).flatten().or_else(|| find(EXACT))
    }

    /// The word that has this dictionary form.
    pub fn of_lemma(&self, lemma: &str) -> Option<u32> {
        self.keys.get(Key::new(LEMMA, lemma.as_bytes()))
    }

    /// Adds two words for each token. The second is one that it is a drawn-out or unaccented spelling of, or
    /// a form of, or starts as. The first is the one that it is exactly, if there is one, and otherwise that.
    #[inline]
    pub fn nearest(
        &self,
        tools: (&TextTables, &Grammar),
        doc: &Doc,
        tokens: &[Token],
        memory: &mut Remembered,
        words: &mut Vec<[u32; 2]>,
    ) {
        let Remembered { answers, variant } = memory;
        answers.resize(REMEMBERED, Default::default());
        let code = doc.language().map_or(0, |language| language.number());
        words.extend(tokens.iter().map(|token| {
            let (bytes, len) = doc.form_with_tail(token);
            let may_be_name = self.starts > FEW_STARTS && doc.is_capitalised(token);
            let key = Key::of_prefix(2 * token.kind as u8 + u8::from(may_be_name), bytes, len).offset(code.into());
            let answer = &mut answers[key.bucket(REMEMBERED)];
            if answer.0 != key {
                *answer = (key, self.search(tools, doc, token, may_be_name, variant));
            }
            answer.1
        }));
    }

    #[inline(never)]
    fn search(
        &self,
        (tables, grammar): (&TextTables, &Grammar),
        doc: &Doc,
        token: &Token,
        may_be_name: bool,
        variant: &mut Vec<u8>,
    ) -> [u32; 2] {
        let near = matches!(token.kind, Kind::Word | Kind::Hashtag).then(|| doc.form(token)).and_then(|form| {
            let respelt = self.respelt(grammar, form, doc.language(), variant);
            respelt.or_else(|| (!may_be_name && self.starts > 0).then(|| self.by_start(tables, form, variant))?)
        });
        [self.exact(doc, token).or(near), near].map(|word| word.unwrap_or(NO_WORD))
    }

    fn respelt(
        &self,
        grammar: &Grammar,
        form: &[u8],
        language: Option<Language>,
        variant: &mut Vec<u8>,
    ) -> Option<u32> {
        let word = str::from_utf8(form).ok().filter(|word| word.len() <= LONGEST_RESPELT)?;
        let find = |space, form: &[u8]| self.keys.get(Key::new(space, form));
        let elongations = spelling::elongations(form).min(4);
        let shortened = (0..u32::from(elongations > 0) << elongations).rev().find_map(|doubled| {
            spelling::shorten(form, doubled, variant);
            find(EXACT, variant)
        });
        let inflected = || {
            grammar.lemmas(word, language?).find_map(|parts| {
                variant.clear();
                parts.iter().for_each(|part| variant.extend(part.bytes()));
                find(LEMMA, variant)
            })
        };
        shortened.or_else(|| find(UNACCENTED, form)).or_else(inflected)
    }

    fn by_start(&self, tables: &TextTables, form: &[u8], plain: &mut Vec<u8>) -> Option<u32> {
        spelling::unaccent(tables, form, plain);
        let mut lens = (1..=plain.len().min(LONGEST_RESPELT - 1)).rev().filter(|len| self.start_lens >> len & 1 == 1);
        lens.find_map(|len| self.keys.get(Key::new(START, &plain[..len])))
    }
}
