//! N-grams of words, characters, lemmas and tags, d-grams, and a lexicon's terms, as keys. Training and scoring both read them here.

use std::ops::Range;

use super::{
    dgrams::DgramReader,
    kinds::{LONGEST_TERM, Terms},
    marks::MarkReader,
    negation::{NEGATED, Negation, Negators},
    polar::PolarReader,
    signals::SignalReader,
};
use crate::{
    lexicon::{Categorizer, Matcher},
    storage::Key,
    text::{Doc, Kind, TextTables, spelling},
};

/// A negator's scope ends at punctuation, or after this many words.
const LONGEST_SCOPE: usize = 6;

/// A word or a character: what n-grams are runs of. For lemmas and tags, its "tokens" are words of the trees.
#[derive(Clone, Copy)]
struct Item {
    key: Key,
    first_token: u32,
    last_token: u32,
    is_word: bool,
    negated: bool,
}

/// The words that a recipe names, ready to be looked for.
#[derive(Clone)]
pub(crate) struct Lists {
    pub negators: Negators,
    pub lexicon: Option<Matcher>,
    /// Emoticons and interjections.
    pub signals: Option<Matcher>,
    pub categories: Option<Categorizer>,
}

impl Lists {
    pub fn none(tables: &TextTables) -> Self {
        Self { negators: Negators::new(tables, &[]), lexicon: None, signals: None, categories: None }
    }
}

/// Reads a passage's terms, reusing its memory.
#[derive(Default)]
pub(crate) struct TermReader {
    items: Vec<Item>,
    spare: Vec<Item>,
    /// The key of the n-gram that starts at each item, as n grows.
    growing: Vec<Key>,
    keys: Vec<Key>,
    dgrams: DgramReader,
    polar: PolarReader,
    signals: SignalReader,
    marks: MarkReader,
    /// The tokens of each mark.
    marked: Vec<Range<usize>>,
}

impl TermReader {
    /// The key of each term: the shortest first, and those of one size in the text's order.
    pub fn read(&mut self, terms: &Terms, lists: &Lists, doc: &Doc, tokens: Range<usize>) -> &[Key] {
        self.read_items(terms, lists, doc, tokens);
        self.keys(terms)
    }

    /// The first half of [`Self::read`], which terms that [share items](Terms::shares_items) need only once.
    pub fn read_items(&mut self, terms: &Terms, lists: &Lists, doc: &Doc, tokens: Range<usize>) {
        let Lists { negators, lexicon, signals, categories } = lists;
        let (tokens, terms) = (terms.window(doc, tokens), terms.kind());
        self.items.clear();
        match *terms {
            Terms::Characters { .. } => characters(doc, tokens, |token, letter| {
                let code = letter.iter().fold(0, |code, &byte| code << 8 | u64::from(byte));
                self.items.push(Item::new(Key::of_number(code), token, false));
            }),
            Terms::Words { .. } => self.read_words(doc, tokens),
            Terms::Lemmas { .. } | Terms::Tags { .. } => self.items.extend(
                doc.trees
                    .within(tokens)
                    .map(|word| Item::new(Key::new(0, terms.spelling(doc, word)), word, doc.trees.get(word).is_word)),
            ),
            Terms::Dgrams(ref dgrams) => {
                self.keys.clear();
                self.dgrams.read(dgrams, negators, &doc.trees, doc.trees.within(tokens), &mut self.keys);
            }
            Terms::Marks(ref marks) => {
                self.keys.clear();
                self.marked.clear();
                self.marks.read(marks, categories.as_ref(), (doc, tokens), |key, tokens, _| {
                    self.keys.push(key);
                    self.marked.push(tokens);
                });
            }
            Terms::Near(..) => unreachable!("a window holds no other"),
            Terms::Signals => {
                self.keys.clear();
                signals.iter().for_each(|own| self.signals.read(own, doc, tokens.clone(), &mut self.keys));
            }
            Terms::Lexicon(kind) => {
                self.keys.clear();
                lexicon.iter().for_each(|own| self.polar.read(kind, own, doc, tokens.clone(), &mut self.keys));
            }
        }
        if let Terms::Words { symbols: false, .. }
        | Terms::Lemmas { symbols: false, .. }
        | Terms::Tags { symbols: false, .. } = terms
        {
            self.items.retain(|item| item.is_word);
        }
        if let Terms::Words { negation, .. } | Terms::Lemmas { negation, .. } = terms {
            match negation {
                Negation::None => {}
                Negation::Attach => self.attach(negators),
                Negation::Scope => self.mark_scopes(negators),
            }
        }
    }

    /// The second half.
    pub fn keys(&mut self, terms: &Terms) -> &[Key] {
        if let Terms::Dgrams(_) | Terms::Lexicon(_) | Terms::Signals | Terms::Marks(_) = terms.kind() {
            return &self.keys;
        }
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

    fn read_words(&mut self, doc: &Doc, tokens: Range<usize>) {
        self.items.extend(doc.tokens()[tokens.clone()].iter().zip(tokens).map(|(token, index)| {
            let (bytes, len) = doc.form_with_tail(token);
            Item::new(Key::of_prefix(0, bytes, len), index, !matches!(token.kind, Kind::Symbol | Kind::Emoji))
        }));
    }

    fn attach(&mut self, negators: &Negators) {
        std::mem::swap(&mut self.items, &mut self.spare);
        self.items.clear();
        let mut before: Option<(Item, bool)> = None;
        // Whether the last item written is `before` by itself, and so gives way to a pair.
        let mut alone = false;
        for &item in &self.spare {
            let negates = negators.has(item.key);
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
            } else if negators.has(item.key) {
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

    /// Calls `each` with the tokens of every term that was just read, in the order of its keys.
    pub fn for_each_place(&self, terms: &Terms, doc: &Doc, mut each: impl FnMut(&[usize])) {
        let (terms, mut runs, mut tokens) = (terms.kind(), self.runs(terms), Vec::new());
        for term in 0..self.keys.len() {
            let items = |run: Range<usize>| {
                self.items[run.start].first_token as usize..self.items[run.end - 1].last_token as usize + 1
            };
            let mut items = || runs.next().map(items).unwrap_or_default();
            tokens.clear();
            match terms {
                Terms::Dgrams(_) => {
                    tokens.extend(self.dgrams.words(&doc.trees, term).flat_map(|word| doc.trees.get(word).tokens))
                }
                Terms::Signals => tokens.extend(self.signals.tokens(doc, term)),
                Terms::Marks(_) => tokens.extend(self.marked[term].clone()),
                Terms::Lexicon(_) => tokens.extend(self.polar.tokens(term)),
                _ if terms.needs_parse() => tokens.extend(items().flat_map(|word| doc.trees.get(word).tokens)),
                _ => tokens.extend(items()),
            }
            each(&tokens);
        }
    }

    /// How people would write the term with this key, if it was just read from these tokens.
    pub fn name(&self, terms: &Terms, lists: &Lists, doc: &Doc, tokens: Range<usize>, key: Key) -> Option<String> {
        let term = self.keys.iter().position(|&own| own == key)?;
        let (tokens, terms) = (terms.window(doc, tokens), terms.kind());
        match terms {
            Terms::Marks(marks) => {
                let mut found = None;
                MarkReader::default().read(marks, lists.categories.as_ref(), (doc, tokens), |own, _, name| {
                    found = found.take().or_else(|| (own == key).then(|| name.to_string()));
                });
                return found;
            }
            Terms::Dgrams(dgrams) => return Some(self.dgrams.name(dgrams, &doc.trees, term)),
            Terms::Signals => return Some(self.signals.name(term)),
            Terms::Lexicon(_) => return Some(self.polar.name(lists.lexicon.as_ref()?, term)),
            _ => {}
        }
        let (run, mut name) = (self.runs(terms).nth(term)?, Vec::new());
        if let Terms::Characters { .. } = terms {
            let mut index = 0;
            characters(doc, tokens, |_, letter| {
                name.extend(letter.iter().filter(|_| run.contains(&index)));
                index += 1;
            });
            return Some(format!("[{}]", String::from_utf8_lossy(&name)));
        }
        for item in &self.items[run] {
            let [first, last] = [item.first_token, item.last_token].map(|index| index as usize);
            let is_han = !terms.needs_parse() && doc.tokens()[first].kind == Kind::Han;
            name.extend((!name.is_empty() && !is_han).then_some(b' '));
            name.extend("¬".bytes().filter(|_| item.negated));
            name.extend(terms.spelling(doc, first));
            if item.first_token != item.last_token {
                name.extend([b"+", terms.spelling(doc, last)].concat());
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
