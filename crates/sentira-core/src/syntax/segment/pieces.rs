//! Cuts a text into the smallest pieces that a token can be made of.

use std::ops::Range;

use compact_str::CompactString;

use crate::{
    storage::Key,
    syntax::{
        sentence::is_gap,
        spelling::{folded, is_address, shape},
    },
    text::{Doc, Kind, TextTables},
};

const LONGEST_HASHTAG: usize = 200;
const SPACES: [&str; 2] = ["&nbsp;", "&#160;"];

/// One of Sentira's tokens, or something that it passes over, such as a link.
pub(in crate::syntax) struct Piece {
    pub bytes: Range<usize>,
    pub form: CompactString,
    pub key: Key,
    pub shape: Key,
    /// Whether it is one letter of a script with no spaces.
    pub is_letter: bool,
    /// Whether it could be one token with the piece before: nothing lies between them, and neither is a link or a handle.
    pub touches: bool,
    pub starts_sentence: bool,
}

/// Whether it is Thai, Lao, Burmese, Khmer or kana, which like Chinese have no spaces between words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}')
}

/// Replaces `pieces` with those of `text`, which `doc` was made from. Only spaces and HTML tags are in none.
pub(in crate::syntax) fn cut(tables: &TextTables, text: &str, doc: &Doc, pieces: &mut Vec<Piece>) {
    pieces.clear();
    let mut cutter = Cutter { tables, text, pieces, spare: Doc::default(), starts_sentence: true };
    for tokens in tables.sentences(doc) {
        for index in tokens.clone() {
            let (token, bytes) = (&doc.tokens()[index], doc.span(text, index..index + 1));
            let end = cutter.end();
            let gap = end..bytes.start.max(end);
            // What comes before a sentence's first word is its own, unless a line ends after it.
            let own = if index == tokens.start {
                text[gap.clone()].rfind('\n').map_or(gap.start, |at| gap.start + at)
            } else {
                gap.end
            };
            cutter.push_gap(gap.start..own);
            cutter.starts_sentence |= index == tokens.start;
            cutter.push_gap(own..gap.end);
            cutter.push_token(gap.end..bytes.end.max(gap.end), token.kind, &String::from_utf8_lossy(doc.form(token)));
        }
    }
    cutter.push_gap(cutter.end()..text.len());
}

struct Cutter<'a> {
    tables: &'a TextTables,
    text: &'a str,
    pieces: &'a mut Vec<Piece>,
    spare: Doc,
    starts_sentence: bool,
}

impl Cutter<'_> {
    fn end(&self) -> usize {
        self.pieces.last().map_or(0, |last| last.bytes.end)
    }

    fn push(&mut self, bytes: Range<usize>, form: CompactString, is_letter: bool) {
        let (touches, starts_sentence) = (
            self.pieces
                .last()
                .is_some_and(|last| last.bytes.end == bytes.start && !is_address(&last.form) && !is_address(&form)),
            std::mem::take(&mut self.starts_sentence),
        );
        let (key, shape) = (Key::new(0, form.as_bytes()), shape(&self.text[bytes.clone()]));
        self.pieces.push(Piece { bytes, form, key, shape, is_letter, touches, starts_sentence });
    }

    fn push_token(&mut self, bytes: Range<usize>, kind: Kind, form: &str) {
        let touches = self.end() == bytes.start;
        let is_marked = |bytes: &Range<usize>| self.text[bytes.clone()].starts_with(['#', '＃']);
        match self.pieces.last_mut() {
            // A hashtag is one piece, as is a character that was folded into several tokens.
            Some(last)
                if bytes.is_empty()
                    || kind == Kind::Hashtag
                        && touches
                        && last.bytes.len() < LONGEST_HASHTAG
                        && is_marked(&last.bytes)
                        && !is_marked(&bytes) =>
            {
                last.bytes.end = last.bytes.end.max(bytes.end);
                last.form = if last.form == "#" { form.into() } else { std::mem::take(&mut last.form) + form };
                last.key = Key::new(0, last.form.as_bytes());
            }
            _ if self.text[bytes.clone()].contains(is_gap) => self.push_gap(bytes),
            // A treebank may split "10km" and keep "1st".
            _ if kind == Kind::Word
                && let Some(digits @ 1..) =
                    self.text[bytes.clone()].bytes().position(|byte| !byte.is_ascii_digit())
                && let Some((number, rest)) = form.split_at_checked(digits) =>
            {
                self.push(bytes.start..bytes.start + digits, number.into(), false);
                self.push(bytes.start + digits..bytes.end, rest.into(), false);
            }
            _ if !form.is_ascii() && form.contains(is_unspaced) => {
                for (at, letter) in self.text[bytes.clone()].char_indices() {
                    let start = bytes.start + at;
                    self.push(start..start + letter.len_utf8(), [letter].into_iter().collect(), true);
                }
            }
            _ => self.push(bytes, form.into(), kind == Kind::Han),
        }
    }

    /// Links, handles and whatever else lies between tokens.
    fn push_gap(&mut self, bytes: Range<usize>) {
        let mut rest = &self.text[bytes.clone()];
        loop {
            rest = rest.trim_start_matches(is_gap);
            let tag = rest
                .strip_prefix('<')
                .and_then(|inside| inside.find(['>', '<']).filter(|&end| inside[end..].starts_with('>')));
            let len = rest
                .char_indices()
                .skip(1)
                .find(|&(_, letter)| is_gap(letter) || letter == '<')
                .map_or(rest.len(), |(end, _)| end);
            // The colon after a handle is a word of its own.
            let len = len - usize::from(len > 2 && rest.starts_with('@') && rest[..len].ends_with(':'));
            let start = bytes.end - rest.len();
            match tag {
                _ if rest.is_empty() => return,
                _ if let Some(after) = SPACES.iter().find_map(|space| rest.strip_prefix(space)) => rest = after,
                Some(end) if !rest[..end].contains(['@', ':']) || rest[..end].contains('=') => rest = &rest[end + 2..],
                _ => {
                    let form = folded(self.tables, &rest[..len], &mut self.spare);
                    self.push(start..start + len, form, false);
                    rest = &rest[len..];
                }
            }
        }
    }
}
