//! Rewrites a text into its normal form: entities decoded, case, width and Traditional characters
//! folded, accents composed, invisible characters dropped.

use super::{
    class,
    spelling::{char_len, last_char_start},
    tables::{Folding, Pattern, TextTables, action},
};

/// Spaces after the text, so that scans and hashes can read ahead with no test for the end.
const PADDING: usize = 32;
const CHUNK: usize = 16;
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

    /// Appends the ASCII that starts `input`, up to an ampersand, and returns its length.
    #[inline(always)]
    fn push_ascii(&mut self, input: &[u8]) -> usize {
        let chunk = input.first_chunk::<CHUNK>().copied().unwrap_or_else(|| {
            let mut chunk = [0x80; CHUNK];
            chunk[..input.len()].copy_from_slice(input);
            chunk
        });
        self.bytes[self.len..][..CHUNK].copy_from_slice(&chunk.map(class::fold_ascii));
        self.classes[self.len..][..CHUNK].copy_from_slice(&chunk.map(class::of_ascii));
        let stops = u128::from_le_bytes(chunk.map(|byte| u8::from(!byte.is_ascii() | (byte == b'&'))));
        // A branch, so that the next chunk's position does not wait for this chunk's bytes.
        let taken = if stops == 0 { CHUNK } else { first_stop(stops) };
        self.len += taken;
        taken
    }

    #[inline(always)]
    fn push(&mut self, character: char, folding: Folding) {
        let (mut utf8, mut len) = (folding.utf8, usize::from(folding.len));
        if folding.action == action::KEEP {
            len = character.encode_utf8(&mut utf8).len();
        }
        self.bytes[self.len..][..4].copy_from_slice(&utf8);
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

#[inline(never)]
fn first_stop(stops: u128) -> usize {
    stops.trailing_zeros() as usize / 8
}

pub(super) fn fold(tables: &TextTables, text: &str, normal: &mut Normal) {
    normal.len = 0;
    normal.shifts.clear();
    let folding_of = tables.foldings();
    let (mut rest, mut drift, mut joining) = (text, 0, false);
    let plain = |byte: &u8| byte.is_ascii() && *byte != b'&';
    loop {
        normal.reserve(PADDING);
        // A lone space between Russian words is quicker through the table.
        if rest.as_bytes().first_chunk::<2>().is_some_and(|pair| pair.iter().all(plain)) {
            rest = &rest[normal.push_ascii(rest.as_bytes())..];
            joining = false;
            continue;
        }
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
