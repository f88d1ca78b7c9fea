//! The kinds of term.

use serde::{Deserialize, Serialize};

use super::{dgrams::Dgrams, negation::Negation, polar::FromLexicon};
use crate::text::Doc;

/// The longest n-gram.
pub const LONGEST_TERM: u8 = 8;

/// A kind of term. `sizes` are the lengths of its n-grams.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Terms {
    Words { sizes: Vec<u8>, negation: Negation, symbols: bool },
    Characters { sizes: Vec<u8> },
    Lemmas { sizes: Vec<u8>, negation: Negation, symbols: bool },
    Tags { sizes: Vec<u8>, symbols: bool },
    Dgrams(Dgrams),
    Lexicon(FromLexicon),
    Signals,
}

impl Terms {
    /// For d-grams, their numbers of wildcards.
    pub fn sizes(&self) -> &[u8] {
        match self {
            Self::Words { sizes, .. }
            | Self::Characters { sizes }
            | Self::Lemmas { sizes, .. }
            | Self::Tags { sizes, .. } => sizes,
            Self::Dgrams(dgrams) => &dgrams.wildcards,
            Self::Lexicon(_) | Self::Signals => &[1],
        }
    }

    pub fn needs_parse(&self) -> bool {
        match self {
            Self::Words { .. } | Self::Characters { .. } | Self::Signals => false,
            Self::Lexicon(kind) => kind.needs_parse(),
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
