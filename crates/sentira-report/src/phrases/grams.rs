//! The phrases of a sentence. Word order, endings and small words make no difference to a phrase, so
//! "flight was cancelled" and "cancelled my flights" are the same one.

use std::ops::Range;

use super::words::{Role, Word};

const MOST_WORDS: usize = 3;
/// This many stop words may lie between two that count.
const WIDEST_GAP: usize = 2;

/// The words of a phrase that count.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gram {
    stems: [u64; MOST_WORDS],
    len: u8,
    /// A bit for each word that says what it is about.
    content: u8,
    /// How many say more than that something is good or bad.
    pub telling: u8,
}

impl Gram {
    pub fn key(&self) -> u64 {
        self.stems.iter().fold(0, |key, stem| key.wrapping_add(*stem))
    }

    pub fn stems(&self) -> &[u64] {
        &self.stems[..usize::from(self.len)]
    }

    pub fn content(&self) -> impl Iterator<Item = u64> + Clone {
        (0..self.len).filter(|bit| self.content >> bit & 1 == 1).map(|index| self.stems[usize::from(index)])
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.stems().iter().all(|stem| other.stems().contains(stem))
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        let covers = |a: &Self, b: &Self| a.content().all(|stem| b.stems().contains(&stem));
        covers(self, other) && covers(other, self)
    }

    pub fn shares_two_words(&self, other: &Self) -> bool {
        self.shares_content(other) && self.stems().iter().filter(|stem| other.stems().contains(stem)).count() >= 2
    }

    pub fn shares_content(&self, other: &Self) -> bool {
        self.content().any(|stem| other.stems().contains(&stem))
    }
}

/// A word, and which of the model's words it is.
pub(super) type Placed = (Word, Range<usize>);

/// Calls `each` with every phrase, and the model's words that it covers.
#[inline]
pub(super) fn for_each_gram(words: &[Placed], mut each: impl FnMut(Gram, Range<usize>)) {
    let is_negator = |word: &Word| matches!(word.role, Role::Negator | Role::LateNegator);
    // The last two words that count, the nearer first.
    let mut before = [Role::Break; 2];
    for (start, (first, place)) in words.iter().enumerate().filter(|(_, (word, _))| word.role != Role::Stop) {
        // "Working" in "not working" is no phrase by itself, and "pas" in "ne marche pas" starts none.
        let is_skipped = match (first.role, before) {
            (Role::LateNegator, _) => before.contains(&Role::Negator),
            (Role::Negator, _) | (_, [Role::LateNegator, Role::Content]) => false,
            (_, [nearer, _]) => matches!(nearer, Role::Negator | Role::LateNegator),
        };
        before = [first.role, before[0]];
        if is_skipped {
            continue;
        }
        let (mut gram, mut gap) = (Gram::default(), 0);
        for (at, (word, last)) in words.iter().enumerate().skip(start) {
            match word.role {
                Role::Break => break,
                _ if word.role == Role::Stop || gram.stems().contains(&word.stem) => gap += 1,
                role => {
                    gram.stems[usize::from(gram.len)] = word.stem;
                    gram.content |= u8::from(role == Role::Content) << gram.len;
                    gram.telling += u8::from(role != Role::Verdict);
                    (gram.len, gap) = (gram.len + 1, 0);
                    // A number or a negator belongs to what follows it.
                    if gram.content != 0 && !matches!(role, Role::Number | Role::Negator) {
                        let closing =
                            words.get(at + 1).filter(|(next, _)| is_negator(first) && next.role == Role::LateNegator);
                        each(gram, place.start..closing.map_or(last.end, |(_, next)| next.end));
                    }
                }
            }
            if gap > WIDEST_GAP || usize::from(gram.len) == MOST_WORDS {
                break;
            }
        }
    }
}
