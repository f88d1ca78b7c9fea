//! Decides which touching pieces are one token: in "e-mail", in "U.S.", and all through Chinese.

use super::pieces::Piece;
use crate::storage::Key;

/// The most pieces in a known token that is looked for.
pub(super) const LONGEST: usize = 6;

/// The key of the token that these pieces make.
pub(super) fn key_of(pieces: &[Piece]) -> Key {
    pieces.iter().fold(Key::default(), |key, piece| key.then(piece.key))
}

/// For a place between pieces, the longest known tokens that end there, start there and cross it.
#[derive(Clone, Copy, Default)]
pub(super) struct Matches([u8; 3]);

/// Replaces `matches` with those before each piece, and after the last.
pub(super) fn find_known(pieces: &[Piece], is_known: impl Fn(Key) -> bool, matches: &mut Vec<Matches>) {
    matches.clear();
    matches.resize(pieces.len() + 1, Matches::default());
    for (start, first) in pieces.iter().enumerate() {
        let mut key = Key::default().then(first.key);
        for (piece, len) in pieces[start + 1..].iter().take_while(|piece| piece.touches).zip(2..=LONGEST) {
            key = key.then(piece.key);
            if is_known(key) {
                for (place, own) in matches[start..=start + len].iter_mut().enumerate() {
                    let kind = if place == len {
                        0
                    } else if place == 0 {
                        1
                    } else {
                        2
                    };
                    own.0[kind] = own.0[kind].max(len as u8);
                }
            }
        }
    }
}

/// What bears on whether the piece `at` joins the token that began at `start`. There are `matches` for each dictionary.
pub(super) fn cues(pieces: &[Piece], start: usize, at: usize, matches: &[Vec<Matches>; 2], out: &mut Vec<Key>) {
    let piece = |offset: isize| at.checked_add_signed(offset).and_then(|index| pieces.get(index));
    // A space beside a neighbour is a part of what it is.
    let spaced =
        |offset: isize| u64::from(piece(if offset < 0 { offset + 1 } else { offset }).is_some_and(|own| !own.touches));
    let of = |part: fn(&Piece) -> Key| {
        [-3, -2, -1, 0, 1, 2].map(|offset| piece(offset).map(part).unwrap_or_default().offset(spaced(offset)))
    };
    let ([a, b, c, d, e, f], [_, shape_b, shape_c, shape_d, shape_e, _]) = (of(|own| own.key), of(|own| own.shape));
    let so_far = Key::of_number((at - start).min(4) as u64);
    let pair = shape_c.then(shape_d);
    out.clear();
    out.extend([pair, shape_b.then(pair), pair.then(shape_e), shape_b.then(pair).then(shape_e), so_far.then(pair)]);
    out.extend([
        a,
        b,
        c,
        d,
        e,
        f,
        b.then(c),
        c.then(d),
        d.then(e),
        b.then(c).then(d),
        c.then(d).then(e),
        b.then(d),
        c.then(e),
    ]);
    out.extend([
        c.then(shape_d),
        shape_c.then(d),
        so_far.then(c),
        so_far.then(d),
        key_of(&pieces[start.max(at.saturating_sub(LONGEST))..at]),
    ]);
    for matches in matches {
        let code =
            |at: usize| Key::of_number(matches[at].0.iter().fold(0, |code, &len| code * 8 + u64::from(len.min(4))));
        let here = code(at).then(Key::of_number(pieces[at].is_letter.into()));
        out.extend([
            here,
            here.then(so_far),
            here.then(c),
            here.then(d),
            here.then(code(at - 1)),
            here.then(code(at + 1)),
        ]);
    }
    out.iter_mut().zip(0..).for_each(|(cue, kind)| *cue = cue.offset(kind << 8));
}
