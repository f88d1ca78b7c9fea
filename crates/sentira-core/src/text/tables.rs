//! What text analysis knows of characters and fixed strings. A model carries its own copy, so
//! that a new Unicode version or a longer emoticon list never changes a saved model's scores.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::class;
use crate::storage::{Array, FormatError, Key, KeyTable, KeyTableBuilder, Sections};

const BLOCK: usize = 64;
const BLOCKS: usize = (char::MAX as usize + 1) / BLOCK;

/// What becomes of one character.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Folding {
    pub(super) utf8: [u8; 4],
    pub(super) len: u8,
    pub(super) class: u8,
    pub(super) action: u16,
}

pub(super) mod action {
    pub const KEEP: u16 = 0;
    pub const REPLACE: u16 = 1;
    pub const COMBINE: u16 = 2;
    pub const JOIN: u16 = 3;
}

impl Folding {
    /// An invisible character or a skin tone: it vanishes.
    pub const DROP: Self = Self { utf8: [0; 4], len: 0, class: 0, action: action::REPLACE };
    /// An accent: it composes with the letter before it, or else vanishes.
    pub const COMBINE: Self = Self { action: action::COMBINE, ..Self::DROP };
    /// The zero-width joiner: it vanishes, with the emoji that it joins to another.
    pub const JOIN: Self = Self { action: action::JOIN, ..Self::DROP };

    /// The character stays, with these [`class`] bits.
    pub fn keep(class: u8) -> Self {
        Self { class, action: action::KEEP, ..Self::DROP }
    }

    /// The character becomes `text`; `None` if that is over four bytes.
    pub fn replace(text: &str, class: u8) -> Option<Self> {
        let mut utf8 = [0; 4];
        utf8.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Self { utf8, len: text.len() as u8, class, action: action::REPLACE })
    }

    /// The tokeniser takes a folded text to be UTF-8.
    fn is_sound(&self) -> bool {
        self.len == 0 || self.utf8.get(..self.len.into()).is_some_and(|own| str::from_utf8(own).is_ok())
    }
}

/// The kinds of fixed string, each mapped to a character. Model files store these numbers.
#[derive(Clone, Copy)]
pub enum Pattern {
    /// An emoticon, to the emoji that means the same.
    Emoticon = 0,
    /// Two or more characters that begin or make an emoticon.
    EmoticonStart = 1,
    /// A letter and an accent, to the accented letter.
    Composition = 2,
    /// A letter, to the Latin one that it looks like.
    LatinLookalike = 3,
    /// A letter, to the Cyrillic one that it looks like.
    CyrillicLookalike = 4,
    /// An HTML tag's name, to a line break if it ends a sentence, `{` if it holds code, or else a space.
    Tag = 5,
    /// A top-level domain that marks a link by itself.
    Domain = 6,
    /// A word whose full stop ends no sentence.
    Abbreviation = 7,
}

/// A model's character table and fixed strings.
#[derive(Clone)]
pub struct TextTables {
    /// For each run of 64 code points, its block of `foldings`; runs that fold alike share one.
    blocks: Array<u16>,
    foldings: Array<[Folding; BLOCK]>,
    patterns: KeyTable,
    /// For each two-byte character, its plain letter in UTF-8, or zeros if it is foreign.
    alphabet: Array<[u8; 2]>,
}

impl TextTables {
    /// A function from a character to its folding, with the slices resolved once.
    #[inline]
    pub(super) fn foldings(&self) -> impl Fn(char) -> Folding + '_ {
        let (blocks, foldings) = (&*self.blocks, &*self.foldings);
        move |character| foldings[usize::from(blocks[character as usize / BLOCK])][character as usize % BLOCK]
    }

    /// A letter without its accent, padded with a zero; `None` if none of the model's languages has it.
    #[inline(always)]
    pub(crate) fn plain_letter(&self, letter: &[u8]) -> Option<[u8; 2]> {
        match *letter {
            [ascii] => Some([ascii, 0]),
            [first, second] => {
                let code = usize::from(first & 0x1f) << 6 | usize::from(second & 0x3f);
                self.alphabet.get(code).copied().filter(|plain| plain[0] != 0)
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn find(&self, pattern: Pattern, bytes: &[u8]) -> Option<char> {
        self.find_prefix(pattern, bytes, bytes.len())
    }

    #[inline]
    pub(super) fn find_prefix(&self, pattern: Pattern, bytes: &[u8], len: usize) -> Option<char> {
        self.patterns.get(Key::of_prefix(pattern as u8, bytes, len)).and_then(char::from_u32)
    }

    pub(crate) fn load(sections: &Sections) -> Result<Self, FormatError> {
        let tables = Self {
            blocks: sections.array("text.blocks")?,
            foldings: sections.array("text.foldings")?,
            patterns: sections.keys("text.patterns")?,
            alphabet: sections.array("text.alphabet")?,
        };
        let sound = tables.blocks.len() == BLOCKS
            && tables.blocks.iter().all(|&block| usize::from(block) < tables.foldings.len())
            && tables.foldings.as_flattened().iter().all(Folding::is_sound);
        sound.then_some(tables).ok_or(FormatError::Damaged("character table"))
    }

    pub(crate) fn store(&self, sections: &mut Sections) {
        sections.set_array("text.blocks", &self.blocks);
        sections.set_array("text.foldings", &self.foldings);
        sections.set_keys("text.patterns", &self.patterns);
        sections.set_array("text.alphabet", &self.alphabet);
    }
}

/// Makes [`TextTables`].
#[derive(Default)]
pub struct TextTablesBuilder {
    patterns: KeyTableBuilder,
    plain_letters: HashMap<u32, char>,
}

impl TextTablesBuilder {
    /// Adds a string, which must already be folded.
    pub fn insert(&mut self, pattern: Pattern, text: &str, value: char) {
        self.patterns.insert(Key::new(pattern as u8, text.as_bytes()), value.into());
        if matches!(pattern, Pattern::Emoticon) {
            for (start, character) in text.char_indices().skip(1) {
                self.insert(Pattern::EmoticonStart, &text[..start + character.len_utf8()], value);
            }
        }
    }

    /// Adds a letter of the model's languages, with its unaccented form. Both must be under U+0800.
    pub fn insert_letter(&mut self, letter: char, plain: char) {
        self.plain_letters.insert(letter.into(), plain);
    }

    /// Finishes the tables, asking `folding` about every character outside ASCII.
    pub fn build(&self, folding: impl Fn(char) -> Folding) -> TextTables {
        let folding = |code: usize| match char::from_u32(code as u32) {
            Some(ascii) if ascii.is_ascii() => {
                let utf8 = [class::fold_ascii(ascii as u8), 0, 0, 0];
                Folding { utf8, len: 1, class: class::of_ascii(ascii as u8), action: action::REPLACE }
            }
            Some(character) => folding(character),
            None => Folding::DROP,
        };
        let (mut blocks, mut foldings, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for run in 0..BLOCKS {
            let block: [Folding; BLOCK] = std::array::from_fn(|offset| folding(run * BLOCK + offset));
            blocks.push(*known.entry(block).or_insert_with(|| {
                foldings.push(block);
                foldings.len() as u16 - 1
            }));
        }
        let mut alphabet = vec![[0; 2]; 0x800];
        for (&code, plain) in &self.plain_letters {
            plain.encode_utf8(&mut alphabet[code as usize]);
        }
        TextTables {
            blocks: blocks.into(),
            foldings: foldings.into(),
            patterns: self.patterns.build(),
            alphabet: alphabet.into(),
        }
    }
}
