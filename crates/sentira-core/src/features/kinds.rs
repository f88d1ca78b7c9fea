//! The kinds of term.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{dgrams::Dgrams, marks::Marks, negation::Negation, polar::FromLexicon};
use crate::text::Doc;

/// The longest n-gram.
pub const LONGEST_TERM: u8 = 8;

/// A kind of term. `sizes` are the lengths of its n-grams.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Terms {
    Words {
        sizes: Vec<u8>,
        negation: Negation,
        symbols: bool,
    },
    Characters {
        sizes: Vec<u8>,
    },
    Lemmas {
        sizes: Vec<u8>,
        negation: Negation,
        symbols: bool,
    },
    Tags {
        sizes: Vec<u8>,
        symbols: bool,
    },
    Dgrams(Dgrams),
    Lexicon(FromLexicon),
    Signals,
    Marks(Marks),
    /// The same within this many tokens of the target.
    Near(u8, Box<Terms>),
}

impl Terms {
    /// The kind itself, whatever its window.
    #[inline]
    pub fn kind(&self) -> &Self {
        if let Self::Near(_, terms) = self { terms } else { self }
    }

    /// Those of some tokens that it reads.
    #[inline]
    pub(super) fn window(&self, doc: &Doc, tokens: Range<usize>) -> Range<usize> {
        let (&Self::Near(reach, _), Some(focus)) = (self, &doc.focus) else { return tokens };
        let inside = |token: usize| token.clamp(tokens.start, tokens.end);
        inside(focus.start.saturating_sub(reach.into()))..inside(focus.end + usize::from(reach))
    }

    /// Whether it is one that a recipe could give.
    pub fn is_sound(&self) -> bool {
        !matches!(self.kind(), Self::Near(..)) && self.sizes().iter().all(|&size| size <= LONGEST_TERM)
    }

    /// For d-grams, their numbers of wildcards.
    pub fn sizes(&self) -> &[u8] {
        match self {
            Self::Words { sizes, .. }
            | Self::Characters { sizes }
            | Self::Lemmas { sizes, .. }
            | Self::Tags { sizes, .. } => sizes,
            Self::Dgrams(dgrams) => &dgrams.wildcards,
            Self::Lexicon(_) | Self::Signals | Self::Marks(_) => &[1],
            Self::Near(_, terms) => terms.sizes(),
        }
    }

    pub fn needs_parse(&self) -> bool {
        match self {
            Self::Words { .. } | Self::Characters { .. } | Self::Signals => false,
            Self::Lexicon(kind) => kind.needs_parse(),
            Self::Marks(marks) => matches!(marks, Marks::Arcs(_)),
            Self::Near(_, terms) => terms.needs_parse(),
            _ => true,
        }
    }

    /// Whether the two are n-grams of the same words or characters.
    #[inline]
    pub fn shares_items(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Words { negation, symbols, .. }, Self::Words { negation: other, symbols: others, .. }) => {
                (negation, symbols) == (other, others)
            }
            (Self::Near(reach, own), Self::Near(others, other)) => reach == others && own.shares_items(other),
            _ => matches!((self, other), (Self::Characters { .. }, Self::Characters { .. })),
        }
    }

    /// An item of an n-gram, as it is written.
    pub(super) fn spelling<'a>(&self, doc: &'a Doc, item: usize) -> &'a [u8] {
        match self {
            Self::Lemmas { .. } => doc.trees.get(item).lemma.as_bytes(),
            Self::Tags { .. } => doc.trees.get(item).tag.as_bytes(),
            _ => doc.form(&doc.tokens()[item]),
        }
    }
}
