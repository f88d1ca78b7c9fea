//! Rewrites a text into its normal form: entities decoded, case, width and Traditional characters
//! folded, accents composed, invisible characters dropped.

use super::{
    class,
    spelling::{char_len, last_char_start},
    tables::{Folding, Pattern, TextTables, action},
};

/// Spaces after the text, so that scans and hashes can read ahead with no test for the end.
const PADDING: usize = 32;
const LONGEST_ENTITY: usize = 16;

/// A folded text.
#[derive(Default)]
pub(super) struct Normal {
    /// The text is `bytes[..len]`; spaces follow it, then leftovers of earlier texts.
    pub bytes: Vec<u8>,
    /// For each byte, the class of its character.
    pub classes: Vec<u8>,
    pub len: usize,
    /// Pairs of offsets, here and in the original, at each point where the two drift apart.
    shifts: Vec<(u32, u32)>,
}

impl Normal {
    /// The byte offset in the original text of an offset in this one.
    pub fn original_offset(&self, offset: u32) -> usize {
        let after = self.shifts.partition_point(|&(here, _)| here <= offset);
        let (here, there) = after.checked_sub(1).map_or((0, 0), |index| self.shifts[index]);
        let limit = self.shifts.get(after).map_or(u32::MAX, |&(_, next)| next);
        (there + (offset - here)).min(limit) as usize
    }

    /// Whether the character at `offset` has any of these class bits.
    #[inline(always)]
    pub fn is(&self, offset: usize, classes: u8) -> bool {
        self.classes[offset] & classes != 0
    }

    /// Whether the character before `offset` has any of these class bits.
    #[inline(always)]
    pub fn follows(&self, offset: usize, classes: u8) -> bool {
        offset > 0 && self.is(offset - 1, classes)
    }

    /// The first offset from `start` that is the text's end or fails the test.
    #[inline(always)]
    pub fn skip_while(&self, start: usize, test: impl Fn(usize) -> bool) -> usize {
        (start..self.len).find(|&offset| !test(offset)).unwrap_or(self.len.max(start))
    }

    /// Where the character at `offset` ends.
    #[inline(always)]
    pub fn char_end(&self, offset: usize) -> usize {
        offset + char_len(self.bytes[offset])
    }

    #[inline(always)]
    fn reserve(&mut self, room: usize) {
        if self.bytes.len() < self.len + room {
            self.bytes.resize(self.len + room + 1024, 0);
            self.classes.resize(self.bytes.len(), 0);
        }
    }

    /// Kept out of line, where the compiler can see that the slices are apart and vectorise them.
    #[inline(never)]
    fn push_ascii(&mut self, ascii: &[u8]) {
        self.reserve(ascii.len());
        let span = self.len..self.len + ascii.len();
        self.bytes[span.clone()].iter_mut().zip(ascii).for_each(|(folded, &byte)| *folded = class::fold_ascii(byte));
        self.classes[span].iter_mut().zip(ascii).for_each(|(bits, &byte)| *bits = class::of_ascii(byte));
        self.len += ascii.len();
    }

    #[inline(always)]
    fn push(&mut self, character: char, folding: Folding) {
        let place = &mut self.bytes[self.len..][..4];
        let len = if folding.action == action::KEEP {
            character.encode_utf8(place).len()
        } else {
            place.copy_from_slice(&folding.utf8);
            folding.len.into()
        };
        self.classes[self.len..][..4].copy_from_slice(&[folding.class; 4]);
        self.len += len;
    }

    fn combine(&mut self, tables: &TextTables, accent: char) {
        if !self.follows(self.len, class::LETTER) {
            return;
        }
        let (start, end) = (last_char_start(&self.bytes[..self.len]), self.len);
        self.push(accent, Folding::keep(0));
        let composed = tables.find(Pattern::Composition, &self.bytes[start..self.len]);
        self.len = end;
        if let Some(letter) = composed {
            self.len = start;
            self.push(letter, Folding::keep(self.classes[start]));
            while self.shifts.pop_if(|(here, _)| *here as usize > start).is_some() {}
        }
    }
}

/// How many of the first bytes are ASCII and no ampersand, counted in whole words of eight.
#[inline(always)]
fn plain_len(bytes: &[u8]) -> usize {
    const EACH: u64 = u64::MAX / 255;
    let is_plain = |word: &[u8; 8]| {
        let word = u64::from_le_bytes(*word);
        // Only an ampersand becomes zero, and only a zero borrows into its top bit.
        (word | (word ^ (EACH * u64::from(b'&'))).wrapping_sub(EACH)) & (EACH * 0x80) == 0
    };
    let len = 8 * bytes.as_chunks().0.iter().take_while(|word| is_plain(word)).count();
    if bytes.len() - len < 8 && bytes.last_chunk().is_some_and(is_plain) { bytes.len() } else { len }
}

pub(super) fn fold(tables: &TextTables, text: &str, normal: &mut Normal) {
    normal.len = 0;
    normal.shifts.clear();
    let folding_of = tables.foldings();
    let (mut rest, mut drift, mut joining) = (text, 0, false);
    loop {
        if rest.as_bytes().first().is_some_and(u8::is_ascii)
            && let len @ 1.. = plain_len(rest.as_bytes())
        {
            normal.push_ascii(&rest.as_bytes()[..len]);
            (rest, joining) = (&rest[len..], false);
        }
        normal.reserve(PADDING);
        let mut characters = rest.chars();
        let Some(mut character) = characters.next() else { break };
        rest = characters.as_str();
        if character == '&' {
            (character, rest) = decode_entity(rest);
        }
        let folding = folding_of(character);
        if folding.action == action::COMBINE {
            normal.combine(tables, character);
        } else if !(joining && folding.class == class::EMOJI) {
            normal.push(character, folding);
        }
        joining = folding.action == action::JOIN && normal.follows(normal.len, class::EMOJI);

        let read = text.len() - rest.len();
        if read.wrapping_sub(normal.len) != drift {
            drift = read.wrapping_sub(normal.len);
            normal.shifts.pop_if(|(here, _)| *here as usize == normal.len);
            normal.shifts.push((normal.len as u32, read as u32));
        }
    }
    normal.bytes[normal.len..][..PADDING].fill(b' ');
    normal.classes[normal.len..][..PADDING].fill(class::SPACE);
}

/// Reads what follows an ampersand. Text that was escaped twice (`&amp;quot;`) is decoded twice.
#[cold]
fn decode_entity(mut rest: &str) -> (char, &str) {
    while let Some(after) = rest.strip_prefix("amp;") {
        rest = after;
    }
    let name_len =
        rest.bytes().take(LONGEST_ENTITY).take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
    if rest.as_bytes().get(name_len) != Some(&b';') {
        return ('&', rest);
    }
    let mut entity = [b'&'; LONGEST_ENTITY + 2];
    entity[1..=name_len + 1].copy_from_slice(&rest.as_bytes()[..=name_len]);
    let entity = str::from_utf8(&entity[..name_len + 2]).unwrap_or_default();
    let decoded = html_escape::decode_html_entities(entity);
    match decoded.chars().next() {
        Some(character) if decoded != entity => (character, &rest[name_len + 1..]),
        _ => ('&', rest),
    }
}
