//! Where each token stands with respect to a text's target.

use std::ops::Range;

use crate::text::{Doc, Kind};

/// A model of targets reads this many tokens to each side of one.
pub const REACH: usize = 48;
/// The least distance of each band.
const BANDS: [usize; 8] = [1, 2, 3, 4, 5, 7, 10, 15];
/// Between a token and the target there is no punctuation, one mark, several, or the end of a sentence.
const BREAKS: usize = 4;
/// How many places there are. The target's own is the first.
pub const PLACES: usize = 1 + 2 * BREAKS * BANDS.len();

/// A token's side of the target, its distance, and the punctuation between them.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub is_after: bool,
    pub distance: usize,
    pub breaks: usize,
}

impl Place {
    pub fn number(self) -> u8 {
        let band = BANDS.partition_point(|&least| least <= self.distance);
        (if band == 0 { 0 } else { band + BANDS.len() * (2 * self.breaks + usize::from(self.is_after)) }) as u8
    }
}

/// Calls `each` with the target's tokens and then those within reach of it, as far as they are among `tokens`.
#[inline]
pub(crate) fn for_each_place(doc: &Doc, tokens: Range<usize>, mut each: impl FnMut(usize, Place)) {
    let Some(Range { start, end }) = doc.focus.clone() else { return };
    let own = (start..end).filter(|token| tokens.contains(token));
    own.for_each(|token| each(token, Place { is_after: false, distance: 0, breaks: 0 }));
    for is_after in [false, true] {
        let mut breaks = 0;
        for distance in 1..=REACH {
            let token = if is_after { end + distance - 1 } else { start.wrapping_sub(distance) };
            if !tokens.contains(&token) {
                break;
            }
            if doc.tokens().get(token + usize::from(!is_after)).is_some_and(|own| own.starts_line()) {
                breaks = BREAKS - 1;
            }
            each(token, Place { is_after, distance, breaks });
            let own = &doc.tokens()[token];
            breaks = match doc.form(own) {
                _ if own.kind != Kind::Symbol || doc.is_hyphen(token) => breaks,
                [b'.' | b'!' | b'?'] => BREAKS - 1,
                b"\"" | b"'" | b"/" | b"&" | b"$" | b"%" => breaks,
                _ => breaks.max((breaks + 1).min(BREAKS - 2)),
            };
        }
    }
}

/// Replaces `places` with the number of each unit's place: that of its nearest token. There are none with no target.
pub fn place_units(doc: &Doc, units: &[super::Unit], places: &mut Vec<u8>) {
    places.clear();
    let (Some(focus), Some(first), Some(last)) = (&doc.focus, units.first(), units.last()) else { return };
    let tokens = first.tokens().start..last.tokens().end;
    places.resize(tokens.len(), Place { is_after: true, distance: REACH, breaks: BREAKS - 1 }.number());
    for_each_place(doc, tokens.clone(), |token, place| places[token - tokens.start] = place.number());
    for unit in units {
        let own = unit.tokens();
        places.push(places[focus.start.clamp(own.start, own.end - 1) - tokens.start]);
    }
    places.drain(..tokens.len());
}
