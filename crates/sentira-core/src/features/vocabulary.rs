//! Gives every word an id: its own, that of a word spelt nearly the same, or "unknown".
//!
//! Unknown words are not cut into pieces, so a name carries no sentiment by what it happens to
//! contain, and a word is one step of the network in every language.

use std::ops::Range;

use crate::{
    storage::{FormatError, Key, KeyTable, KeyTableBuilder, Sections},
    text::{Doc, Kind, TextTables, Token, spelling},
};

/// An entry's value is an id, with this bit if the key is only a near spelling of that word...
const NEAR: u32 = 1 << 24;
/// ...and this one if the key is two Chinese characters that begin a longer word.
const CONTINUES: u32 = 1 << 25;
const ABSENT: u32 = 1 << 26;
/// Longer forms are not searched for a near spelling or split.
const LONGEST_REPAIRED: usize = 64;
const LONGEST_HAN_WORD: usize = 4;
/// Up to this many letters of an ending may differ, if this many remain.
const LONGEST_ENDING: usize = 3;
const SHORTEST_STEM: usize = 5;
/// Shorter words are too often one slip away from another word.
const SHORTEST_MISTYPED: usize = 7;

/// One step of the network's input: a word, an emoji or a punctuation mark.
#[derive(Clone, Copy)]
pub struct Unit {
    /// Its row in the model's tables.
    pub id: u32,
    first_token: u32,
    token_count: u8,
    /// Whether the vocabulary has it as it was spelt.
    pub exact: bool,
    /// Whether it was shouted or drawn out.
    pub emphatic: bool,
    /// Whether it is made of letters.
    pub is_word: bool,
}

impl Unit {
    /// Its tokens: several for a Chinese word, and the same one for each word of a hashtag.
    pub fn tokens(&self) -> Range<usize> {
        self.first_token as usize..self.first_token as usize + usize::from(self.token_count)
    }
}

/// A text's units, with the memory that finding them needs.
#[derive(Default)]
pub struct Units {
    units: Vec<Unit>,
    entries: Vec<u32>,
    loose: Vec<u8>,
    variant: Vec<u8>,
}

impl std::ops::Deref for Units {
    type Target = [Unit];

    fn deref(&self) -> &[Unit] {
        &self.units
    }
}

/// A word to put in a [`Vocabulary`].
pub struct VocabularyEntry {
    /// Its normal form.
    pub form: String,
    /// Whether to find it with another ending. This and the next cost table space.
    pub inflects: bool,
    /// Whether to find it with one letter missing, added, changed or swapped.
    pub forgives_slips: bool,
}

/// Words, numbered from the most frequent.
#[derive(Clone)]
pub struct Vocabulary {
    keys: KeyTable,
    len: u32,
}

impl Vocabulary {
    /// The id of a word that is not known.
    pub const UNKNOWN: u32 = 0;
    /// The ids before the first word's: an unknown word, number, emoji and symbol.
    pub const RESERVED: usize = 4;

    /// Numbers `entries`, which come most frequent first, from [`Self::RESERVED`].
    pub fn new(tables: &TextTables, entries: &[VocabularyEntry]) -> Self {
        let mut keys = KeyTableBuilder::default();
        let numbered = || entries.iter().zip(Self::RESERVED as u32..);
        numbered().for_each(|(entry, id)| _ = keys.insert(Key::new(0, entry.form.as_bytes()), id));
        let (mut doc, mut loose, mut variant) = (Doc::default(), Vec::new(), Vec::new());
        for (entry, id) in numbered() {
            tables.tokenize(&entry.form, &mut doc);
            if let [first @ Token { kind: Kind::Han, .. }, rest @ ..] = doc.tokens() {
                if let [second, _, ..] = rest {
                    let pair = [doc.form(first), doc.form(second)].concat();
                    *keys.insert(Key::new(0, &pair), NEAR | Self::UNKNOWN) |= CONTINUES;
                }
                continue;
            }
            spelling::loosen(tables, entry.form.as_bytes(), &mut loose);
            let mut alias = |form: &[u8]| {
                keys.insert(Key::new(0, form), NEAR | id);
                None::<u32>
            };
            alias(&loose);
            if entry.inflects {
                stems(&loose).find_map(&mut alias);
            }
            if entry.forgives_slips {
                find_deletion(&loose, &mut variant, &mut alias);
            }
        }
        Self { keys: keys.build(), len: (Self::RESERVED + entries.len()) as u32 }
    }

    /// How many ids there are.
    pub fn id_count(&self) -> usize {
        self.len as usize
    }

    /// Whether the two are one and the same in memory.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        self.keys.is_shared_with(&other.keys)
    }

    /// Finds the units of a tokenised text.
    pub fn encode(&self, tables: &TextTables, doc: &Doc, out: &mut Units) {
        self.encode_start(tables, doc, usize::MAX, out);
    }

    /// The same for no more than its first `count` tokens.
    pub(crate) fn encode_start(&self, tables: &TextTables, doc: &Doc, count: usize, out: &mut Units) {
        let tokens = &doc.tokens()[..count.min(doc.tokens().len())];
        // Every look-up comes first: with no branch on their results, their cache misses overlap.
        out.entries.clear();
        out.entries.extend(tokens.iter().enumerate().map(|(index, token)| {
            let (bytes, mut len) = doc.form_with_tail(token);
            if token.kind == Kind::Han {
                len += next_han_len(doc, index).unwrap_or(0);
            }
            self.keys.get(Key::of_prefix(0, bytes, len)).unwrap_or(ABSENT)
        }));
        out.units.clear();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let is_word = matches!(token.kind, Kind::Word | Kind::Hashtag | Kind::Han);
            let mut unit = Unit {
                id: 0,
                first_token: index as u32,
                token_count: 1,
                exact: true,
                emphatic: token.shouted,
                is_word,
            };
            let found = match token.kind {
                Kind::Han => self.longest_han_word(doc, index, out.entries[index], &mut unit.token_count),
                _ => self.id_in(out.entries[index], CONTINUES),
            };
            match found {
                Some(id) => out.units.push(Unit { id, ..unit }),
                None => self.encode_miss(tables, token, doc.form(token), unit, out),
            }
            index += usize::from(unit.token_count);
        }
    }

    /// The id of the word that the first `len` bytes spell exactly.
    #[inline(always)]
    fn exact(&self, bytes: &[u8], len: usize) -> Option<u32> {
        self.id_in(self.keys.get(Key::of_prefix(0, bytes, len))?, 0)
    }

    /// The id in an entry that has no flags but those allowed.
    #[inline(always)]
    fn id_in(&self, entry: u32, allowed: u32) -> Option<u32> {
        Some(entry & !allowed).filter(|&id| id < self.len)
    }

    /// `entry` is that of this character with the next, if another follows it.
    #[inline(always)]
    fn longest_han_word(&self, doc: &Doc, first: usize, entry: u32, token_count: &mut u8) -> Option<u32> {
        let (bytes, first_len) = doc.form_with_tail(&doc.tokens()[first]);
        let Some(second_len) = next_han_len(doc, first) else { return self.id_in(entry, 0) };
        let mut longest = self.id_in(entry, CONTINUES).map(|id| (id, 2));
        if entry & CONTINUES != 0 {
            let mut len = first_len + second_len;
            for count in 3..=LONGEST_HAN_WORD {
                let Some(more) = next_han_len(doc, first + count - 2) else { break };
                len += more;
                longest = self.exact(bytes, len).map(|id| (id, count as u8)).or(longest);
            }
        }
        let id;
        (id, *token_count) = longest.or_else(|| Some((self.exact(bytes, first_len)?, 1)))?;
        Some(id)
    }

    #[inline(never)]
    fn encode_miss(&self, tables: &TextTables, token: &Token, form: &[u8], mut unit: Unit, out: &mut Units) {
        unit.exact = false;
        unit.id = match token.kind {
            Kind::Word | Kind::Hashtag => {
                let elongations = spelling::elongations(form);
                unit.emphatic |= elongations > 0;
                if let Some(id) = self.shortened(form, elongations, &mut out.variant) {
                    unit.exact = true;
                    id
                } else if token.kind == Kind::Hashtag && self.split(form, unit, &mut out.units) {
                    return;
                } else {
                    self.nearest(tables, form, out).unwrap_or(Self::UNKNOWN)
                }
            }
            Kind::Han => Self::UNKNOWN,
            Kind::Number => 1,
            Kind::Emoji => 2,
            Kind::Symbol => 3,
        };
        out.units.push(unit);
    }

    /// The most frequent word that `form` is a drawn-out spelling of.
    fn shortened(&self, form: &[u8], elongations: usize, variant: &mut Vec<u8>) -> Option<u32> {
        let choices = if elongations == 0 { 0 } else { 1 << elongations.min(4) };
        let candidate = |doubled| {
            spelling::shorten(form, doubled, variant);
            self.exact(variant, variant.len())
        };
        (0..choices).filter_map(candidate).min()
    }

    fn nearest(&self, tables: &TextTables, form: &[u8], out: &mut Units) -> Option<u32> {
        if form.len() > LONGEST_REPAIRED {
            return None;
        }
        spelling::loosen(tables, form, &mut out.loose);
        let find = |form: &[u8]| self.id_in(self.keys.get(Key::new(0, form))?, NEAR);
        find(&out.loose)
            .or_else(|| stems(&out.loose).find_map(find))
            .or_else(|| find_deletion(&out.loose, &mut out.variant, find))
    }

    /// Splits words that were run together, in the way that Zipf's law makes likeliest.
    /// Says no if only crumbs would do it, as for most names.
    fn split(&self, form: &[u8], unit: Unit, units: &mut Vec<Unit>) -> bool {
        if form.len() > LONGEST_REPAIRED {
            return false;
        }
        // For each start: the cost of the best split of the rest, its first word and that word's end.
        let mut best = [None; LONGEST_REPAIRED + 1];
        best[form.len()] = Some((0, 0, 0));
        for start in (0..form.len()).rev() {
            let candidate = |end: usize| {
                let (rest, _, _) = best[end]?;
                let id = self.exact(&form[start..], end - start)?;
                // Every letter and most pairs are in the vocabulary; only common ones are words.
                (end - start > 2 || id < 1000).then_some((rest + id.max(1).ilog2() + 4, id, end))
            };
            best[start] = (start + 1..=form.len()).filter_map(candidate).min();
        }
        let words = std::iter::successors(best[0], |&(_, _, end)| best[end].filter(|_| end < form.len()));
        let count = words.clone().count();
        let plausible = count > 0 && 5 * count <= 2 * spelling::char_count(form);
        if plausible {
            units.extend(words.map(|(_, id, _)| Unit { id, exact: true, ..unit }));
        }
        plausible
    }

    pub(crate) fn load(sections: &Sections, id_count: usize) -> Result<Self, FormatError> {
        if id_count < Self::RESERVED {
            return Err(FormatError::Damaged("vocabulary"));
        }
        Ok(Self { keys: sections.keys("vocabulary")?, len: id_count as u32 })
    }

    pub(crate) fn store(&self, sections: &mut Sections) {
        sections.set_keys("vocabulary", &self.keys);
    }
}

/// The length of the Chinese character that comes straight after this token, if one does.
#[inline(always)]
fn next_han_len(doc: &Doc, index: usize) -> Option<usize> {
    let next = doc.tokens().get(index + 1).filter(|next| next.kind == Kind::Han && doc.touches_next(index))?;
    Some(doc.form_with_tail(next).1)
}

/// The form less one, two, then three letters.
fn stems(form: &[u8]) -> impl Iterator<Item = &[u8]> {
    let spare = spelling::char_count(form).saturating_sub(SHORTEST_STEM);
    let shorter = std::iter::successors(Some(form), |stem| Some(&stem[..spelling::last_char_start(stem)]));
    shorter.skip(1).take(spare.min(LONGEST_ENDING))
}

/// Tries the form with each letter but the first left out. Two forms one slip apart share such a
/// variant, or one is a variant of the other.
fn find_deletion(form: &[u8], variant: &mut Vec<u8>, mut find: impl FnMut(&[u8]) -> Option<u32>) -> Option<u32> {
    if spelling::char_count(form) < SHORTEST_MISTYPED {
        return None;
    }
    let mut start = 0;
    spelling::chars(form).find_map(|letter| {
        let (before, after) = (&form[..start], &form[start + letter.len()..]);
        start += letter.len();
        variant.clear();
        variant.extend_from_slice(before);
        variant.extend_from_slice(after);
        if before.is_empty() { None } else { find(variant) }
    })
}
