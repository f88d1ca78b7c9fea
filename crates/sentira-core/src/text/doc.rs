use std::{cell::Cell, ops::Range};

use super::{Language, class, fold::Normal, trees::Trees};

/// The longest text that is analysed: 64 MiB.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// What a token is. Links, handles and HTML tags make no token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Letters, perhaps with digits or an apostrophe.
    Word,
    /// A part of a hashtag, which may still be several words run together.
    Hashtag,
    /// One Chinese character.
    Han,
    /// Digits, perhaps with separators.
    Number,
    /// An emoji or an emoticon.
    Emoji,
    /// A run of one punctuation mark or symbol.
    Symbol,
}

/// A span of a text.
#[derive(Clone, Copy)]
pub struct Token {
    // Offsets in the normal form.
    pub(super) start: u32,
    pub(super) end: u32,
    // The form is in the normal form too, or past its end if it had to be rewritten.
    pub(super) form_start: u32,
    pub(super) form_len: u32,
    /// What it is.
    pub kind: Kind,
    /// Whether it is a word typed in capitals.
    pub shouted: bool,
    pub(super) starts_line: bool,
}

impl Token {
    /// Whether a line break comes just before it.
    #[inline]
    pub fn starts_line(&self) -> bool {
        self.starts_line
    }
}

/// A tokenised text. Reuse one for many texts, and nothing is allocated for each.
#[derive(Default)]
pub struct Doc {
    pub(super) normal: Normal,
    pub(super) tokens: Vec<Token>,
    pub(super) rewritten: Vec<u8>,
    /// Where its links are in the normal form.
    pub(super) links: Vec<Range<u32>>,
    /// Empty until it is parsed.
    pub(crate) trees: Trees,
    pub(super) language: Option<Language>,
    /// The tokens of its target. One that is a handle or a link has a place, and none.
    pub(crate) focus: Option<Range<usize>>,
    /// Which sentence of its document is being read.
    pub(crate) position: Cell<Option<u32>>,
}

impl Doc {
    /// The tokens, in order.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Its language, if a stage has needed that and it is a built-in one.
    #[inline]
    pub fn language(&self) -> Option<Language> {
        self.language
    }

    /// A token's normal form, in UTF-8.
    #[inline]
    pub fn form(&self, token: &Token) -> &[u8] {
        let (bytes, len) = self.form_with_tail(token);
        &bytes[..len]
    }

    /// Bytes that start with a token's form, and its length: what a key is quickest made from.
    #[inline(always)]
    pub(crate) fn form_with_tail(&self, token: &Token) -> (&[u8], usize) {
        let start = token.form_start as usize;
        let bytes = match start.checked_sub(self.normal.len) {
            None => &self.normal.bytes[start..],
            Some(start) => &self.rewritten[start..],
        };
        (bytes, token.form_len as usize)
    }

    /// Whether it is only what people, spreadsheets and data frames write for "no answer".
    #[inline]
    pub fn is_placeholder(&self) -> bool {
        const PLACEHOLDERS: [&str; 14] = [
            "-", "--", ".", "n/a", "na", "nan", "none", "null", "#n/a", "#ref!", "#value!", "#name?", "#div/0!",
            "#error!",
        ];
        let is_short =
            |first: &&Token| self.tokens.len() <= 5 && self.tokens[self.tokens.len() - 1].end - first.start < 8;
        self.tokens.first().filter(is_short).is_some_and(|first| {
            let mark = (first.kind == Kind::Hashtag).then_some(&b'#');
            let bytes = || mark.into_iter().chain(self.tokens.iter().flat_map(|token| self.form(token)));
            PLACEHOLDERS.iter().any(|own| bytes().eq(own.as_bytes()))
        })
    }

    /// Whether a token is a hyphen within a word, as in "well-made".
    #[inline]
    pub fn is_hyphen(&self, index: usize) -> bool {
        let is_word = |index: usize| !matches!(self.tokens[index].kind, Kind::Symbol | Kind::Emoji);
        self.form(&self.tokens[index]) == b"-"
            && index > 0
            && [index - 1, index].into_iter().all(|own| self.touches_next(own))
            && is_word(index - 1)
            && is_word(index + 1)
    }

    /// Whether a token starts a line, or is a mark that usually ends a sentence.
    #[inline]
    pub fn parts_sentences(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        token.starts_line || token.kind == Kind::Symbol && matches!(self.form(token), [b'.' | b'!' | b'?', ..])
    }

    /// How many of the letters of some tokens' words are capitals, and how many there are.
    pub(crate) fn count_capitals(&self, tokens: Range<usize>) -> (usize, usize) {
        let words = self.tokens[tokens].iter().filter(|token| matches!(token.kind, Kind::Word | Kind::Hashtag));
        let starts = words
            .flat_map(|token| token.start as usize..token.end as usize)
            .filter(|&at| self.normal.bytes[at] & 0xc0 != 0x80);
        let letters = starts.filter(|&at| self.normal.is(at, class::LETTER));
        letters.fold((0, 0), |(capitals, all), at| (capitals + usize::from(self.normal.is(at, class::UPPER)), all + 1))
    }

    /// Takes the words in these bytes of its text to be in capitals.
    pub(super) fn shout(&mut self, bytes: Range<usize>) {
        let before = |offset| self.tokens.partition_point(|token| self.normal.original_offset(token.start) < offset);
        let tokens = before(bytes.start)..before(bytes.end);
        for token in &mut self.tokens[tokens] {
            token.shouted = token.end - token.start > 2;
            self.normal.classes[token.start as usize..token.end as usize]
                .iter_mut()
                .for_each(|own| *own |= class::UPPER);
        }
    }

    /// Whether a token starts with a capital, and is not all capitals.
    #[inline]
    pub(crate) fn is_capitalised(&self, token: &Token) -> bool {
        !token.shouted && self.normal.is(token.start as usize, class::UPPER)
    }

    /// Whether nothing, not even a space, lies between a token and the next.
    #[inline]
    pub fn touches_next(&self, index: usize) -> bool {
        self.tokens.get(index + 1).is_some_and(|next| next.start == self.tokens[index].end)
    }

    /// A mark for the handle or link that was passed over before this token, or after the last one.
    #[inline]
    pub(crate) fn mark_before(&self, index: usize) -> &'static [u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.tokens[before].end as usize);
        let gap =
            &self.normal.bytes[start..self.tokens.get(index).map_or(self.normal.len, |token| token.start as usize)];
        match gap.trim_ascii() {
            [] | [b'<', ..] => b"",
            gap if gap.contains(&b'@') => b"@ ",
            gap if gap.starts_with(b"http") || gap.contains(&b'.') => "🔗 ".as_bytes(),
            _ => b"",
        }
    }

    /// Whether a run of tokens runs straight into a handle or an address, as "amig" does in "amig@s".
    #[inline]
    pub(crate) fn touches_markup(&self, tokens: Range<usize>) -> bool {
        self.normal.bytes[self.tokens[tokens.end - 1].end as usize] == b'@'
    }

    /// The bytes of `text`, which this was made from, that a non-empty run of tokens covers.
    pub fn span(&self, text: &str, tokens: Range<usize>) -> Range<usize> {
        self.original(text, self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end)
    }

    /// The same for each of its links.
    pub(crate) fn links(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.links.iter().map(|link| self.original(text, link.clone()))
    }

    fn original(&self, text: &str, span: Range<u32>) -> Range<usize> {
        let original = |offset| text.floor_char_boundary(self.normal.original_offset(offset));
        original(span.start)..original(span.end)
    }
}
