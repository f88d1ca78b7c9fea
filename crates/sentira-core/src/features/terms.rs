//! Word and character n-grams, as keys. Training and scoring both read them here.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    storage::{Key, KeyTable},
    text::{Doc, Kind, TextTables, spelling},
};

/// The longest n-gram.
pub const LONGEST_TERM: u8 = 8;
/// A negator's scope ends at punctuation, or after this many words.
const LONGEST_SCOPE: usize = 6;
const NEGATED: Key = Key::of_number(u64::MAX);

/// What a negator does to the words near it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Negation {
    /// Nothing.
    #[default]
    None,
    /// It joins each neighbour: "do not like" is "do+not" and "not+like" (Pak 2012, section 4.2.3).
    Attach,
    /// It marks the words after it, up to the next punctuation.
    Scope,
}

/// A kind of term. `sizes` are the lengths of its n-grams.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Terms {
    Words { sizes: Vec<u8>, negation: Negation, symbols: bool },
    Characters { sizes: Vec<u8> },
}

impl Terms {
    pub fn sizes(&self) -> &[u8] {
        let (Self::Words { sizes, .. } | Self::Characters { sizes }) = self;
        sizes
    }

    /// Whether the two differ only in their sizes.
    #[inline]
    pub fn shares_items(&self, other: &Self) -> bool {
        let items = |terms: &Self| match *terms {
            Self::Words { negation, symbols, .. } => Some((negation, symbols)),
            Self::Characters { .. } => None,
        };
        items(self) == items(other)
    }
}

/// The words that negate.
#[derive(Clone)]
pub(crate) struct Negators(KeyTable);

impl Negators {
    /// Each is folded as a text is, and its first token counts.
    pub fn new(tables: &TextTables, words: &[String]) -> Self {
        let (mut doc, mut keys) = (Doc::default(), Vec::new());
        for word in words {
            tables.tokenize(&word[..word.floor_char_boundary(100)], &mut doc);
            keys.extend(doc.tokens().first().map(|token| (Key::new(0, doc.form(token)), 0)));
        }
        keys.sort();
        keys.dedup();
        Self(KeyTable::of(&keys))
    }
}

/// A word or a character: what n-grams are runs of.
#[derive(Clone, Copy)]
struct Item {
    key: Key,
    first_token: u32,
    last_token: u32,
    is_word: bool,
    negated: bool,
}

/// Reads a passage's terms, reusing its memory.
#[derive(Default)]
pub(crate) struct TermReader {
    items: Vec<Item>,
    spare: Vec<Item>,
    /// The key of the n-gram that starts at each item, as n grows.
    growing: Vec<Key>,
    keys: Vec<Key>,
}

impl TermReader {
    /// The key of each term: the shortest first, and those of one size in the text's order.
    pub fn read(&mut self, terms: &Terms, negators: &Negators, doc: &Doc, tokens: Range<usize>) -> &[Key] {
        self.read_items(terms, negators, doc, tokens);
        self.keys(terms)
    }

    /// The first half of [`Self::read`], which terms that [share items](Terms::shares_items) need only once.
    pub fn read_items(&mut self, terms: &Terms, negators: &Negators, doc: &Doc, tokens: Range<usize>) {
        self.items.clear();
        match *terms {
            Terms::Characters { .. } => characters(doc, tokens, |token, letter| {
                let code = letter.iter().fold(0, |code, &byte| code << 8 | u64::from(byte));
                self.items.push(Item::new(Key::of_number(code), token, false));
            }),
            Terms::Words { negation, symbols, .. } => {
                self.read_words(doc, tokens, symbols);
                match negation {
                    Negation::None => {}
                    Negation::Attach => self.attach(negators),
                    Negation::Scope => self.mark_scopes(negators),
                }
            }
        }
    }

    /// The second half.
    pub fn keys(&mut self, terms: &Terms) -> &[Key] {
        self.keys.clear();
        self.growing.clear();
        self.growing.extend(self.items.iter().map(|item| item.key));
        for size in 1..=terms.sizes().iter().copied().max().unwrap_or(0) {
            if size > 1 {
                self.growing.pop();
                let ends = self.items.iter().skip(usize::from(size) - 1);
                self.growing.iter_mut().zip(ends).for_each(|(key, end)| *key = key.then(end.key));
            }
            if terms.sizes().contains(&size) {
                self.keys.extend_from_slice(&self.growing);
            }
        }
        &self.keys
    }

    fn read_words(&mut self, doc: &Doc, tokens: Range<usize>, symbols: bool) {
        self.items.extend(doc.tokens()[tokens.clone()].iter().zip(tokens).map(|(token, index)| {
            let (bytes, len) = doc.form_with_tail(token);
            Item::new(Key::of_prefix(0, bytes, len), index, !matches!(token.kind, Kind::Symbol | Kind::Emoji))
        }));
        if !symbols {
            self.items.retain(|item| item.is_word);
        }
    }

    fn attach(&mut self, negators: &Negators) {
        std::mem::swap(&mut self.items, &mut self.spare);
        self.items.clear();
        let mut before: Option<(Item, bool)> = None;
        // Whether the last item written is `before` by itself, and so gives way to a pair.
        let mut alone = false;
        for &item in &self.spare {
            let negates = negators.0.get(item.key).is_some();
            match before.filter(|&(before, negated)| (negates || negated) && before.is_word && item.is_word) {
                Some((before, _)) => {
                    self.items.truncate(self.items.len() - usize::from(alone));
                    let key = before.key.then(NEGATED).then(item.key);
                    self.items.push(Item { key, first_token: before.first_token, ..item });
                    alone = false;
                }
                None => {
                    self.items.push(item);
                    alone = true;
                }
            }
            before = Some((item, negates));
        }
    }

    fn mark_scopes(&mut self, negators: &Negators) {
        let mut reach = 0;
        for item in &mut self.items {
            if !item.is_word {
                reach = 0;
            } else if negators.0.get(item.key).is_some() {
                reach = LONGEST_SCOPE;
            } else if reach > 0 {
                (item.key, item.negated, reach) = (item.key.then(NEGATED), true, reach - 1);
            }
        }
    }

    /// The items of each term that was just read, in the order of its keys.
    fn runs(&self, terms: &Terms) -> impl Iterator<Item = Range<usize>> {
        let sizes = (1..=LONGEST_TERM).filter(|size| terms.sizes().contains(size)).map(usize::from);
        sizes.flat_map(|size| (size..=self.items.len()).map(move |end| end - size..end))
    }

    /// The tokens of each term that was just read, in the order of its keys.
    pub fn tokens(&self, terms: &Terms) -> impl Iterator<Item = Range<usize>> {
        self.runs(terms)
            .map(|run| self.items[run.start].first_token as usize..self.items[run.end - 1].last_token as usize + 1)
    }

    /// How people would write the term with this key, if it was just read from these tokens.
    pub fn name(&self, terms: &Terms, doc: &Doc, tokens: Range<usize>, key: Key) -> Option<String> {
        let run = self.runs(terms).nth(self.keys.iter().position(|&own| own == key)?)?;
        let mut name = Vec::new();
        if let Terms::Characters { .. } = terms {
            let mut index = 0;
            characters(doc, tokens, |_, letter| {
                name.extend(letter.iter().filter(|_| run.contains(&index)));
                index += 1;
            });
            return Some(format!("[{}]", String::from_utf8_lossy(&name)));
        }
        for item in &self.items[run] {
            let [first, last] = [item.first_token, item.last_token].map(|index| &doc.tokens()[index as usize]);
            name.extend((!name.is_empty() && first.kind != Kind::Han).then_some(b' '));
            name.extend("¬".bytes().filter(|_| item.negated));
            name.extend(doc.form(first));
            if item.first_token != item.last_token {
                name.extend([b"+", doc.form(last)].concat());
            }
        }
        Some(String::from_utf8_lossy(&name).into_owned())
    }
}

impl Item {
    #[inline]
    fn new(key: Key, token: usize, is_word: bool) -> Self {
        Self { key, first_token: token as u32, last_token: token as u32, is_word, negated: false }
    }
}

/// Calls `emit` with each character of the tokens and the token that it belongs to. Any gap is one
/// space, and so is each end. Marks show what the forms leave out: handles, links, hashtags and shouting.
#[inline]
fn characters(doc: &Doc, tokens: Range<usize>, mut emit: impl FnMut(usize, &[u8])) {
    for index in tokens.clone() {
        let token = &doc.tokens()[index];
        let mut write = |bytes: &[u8]| spelling::chars(bytes).for_each(|letter| emit(index, letter));
        if index == tokens.start {
            write(b" ");
            write(doc.mark_before(index));
        }
        if token.kind == Kind::Hashtag {
            write(b"#");
        }
        write(doc.form(token));
        if token.shouted {
            write("↑".as_bytes());
        }
        if index + 1 == tokens.end || !doc.touches_next(index) {
            write(b" ");
            write(doc.mark_before(index + 1));
        }
    }
}
