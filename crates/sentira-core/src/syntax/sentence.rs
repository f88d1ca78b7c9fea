//! A sentence and its tree, as Universal Dependencies has them.

use std::{borrow::Cow, fmt, ops::Range, str::FromStr};

pub use compact_str::CompactString;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Whether a character lies between words, and is no part of one.
pub(super) fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control()
}

/// With each accent and its letter as one character, as treebanks have them.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    // No combining mark is below U+0300, whose UTF-8 starts with this byte.
    if text.bytes().all(|byte| byte < 0xcc) || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// A universal part of speech.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Tag {
    Adj,
    Adp,
    Adv,
    Aux,
    Cconj,
    Det,
    Intj,
    Noun,
    Num,
    Part,
    Pron,
    Propn,
    Punct,
    Sconj,
    Sym,
    Verb,
    #[default]
    X,
}

impl Tag {
    /// Every tag, in order.
    pub const ALL: [Self; 17] = {
        use Tag::*;
        [Adj, Adp, Adv, Aux, Cconj, Det, Intj, Noun, Num, Part, Pron, Propn, Punct, Sconj, Sym, Verb, X]
    };

    /// Its name in CoNLL-U.
    pub fn as_str(self) -> &'static str {
        [
            "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
            "SCONJ", "SYM", "VERB", "X",
        ][self as usize]
    }
}

impl FromStr for Tag {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        // The first version of UD had one kind of conjunction fewer.
        let name = if name.eq_ignore_ascii_case("CONJ") { "CCONJ" } else { name };
        Self::ALL.into_iter().find(|tag| tag.as_str().eq_ignore_ascii_case(name)).ok_or(())
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// A syntactic word. What is not known of it is empty, or `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// As it was typed, with accents composed; or for a part of a contraction, as it is written alone.
    pub form: CompactString,
    /// Its dictionary form.
    pub lemma: CompactString,
    /// Its part of speech.
    pub tag: Option<Tag>,
    /// Such as `Number=Sing|Person=3`.
    pub features: CompactString,
    /// The number, from 1, of the word that it depends on; 0 for the root.
    pub head: Option<usize>,
    /// How it depends on that word, such as `nsubj` or `nmod:poss`.
    pub relation: CompactString,
    /// The bytes of its token in the sentence's text. The words of a contraction share them.
    pub span: Range<usize>,
    /// CoNLL-U's last column, less `SpaceAfter`.
    pub notes: CompactString,
}

impl Word {
    /// The value of a morphological feature, such as `Tense`.
    pub fn feature(&self, name: &str) -> Option<&str> {
        self.features.split('|').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Its relation with no subtype.
    pub fn universal_relation(&self) -> &str {
        self.relation.split(':').next().unwrap_or_default()
    }
}

/// A sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Its text.
    pub text: String,
    /// The byte at which that starts, in the text that was parsed.
    pub start: usize,
    /// Its words, in order.
    pub words: Vec<Word>,
    /// Its comments in CoNLL-U, without their `#`.
    pub comments: Vec<String>,
}

impl Sentence {
    /// The words of each token: one, or the parts of a contraction.
    pub fn tokens(&self) -> impl Iterator<Item = &[Word]> + Clone {
        self.words.chunk_by(|a, b| a.span == b.span)
    }

    /// Each word's head, if every word has one.
    pub fn heads(&self) -> Option<Vec<usize>> {
        self.words.iter().map(|word| word.head).collect()
    }

    /// Whether a comment says that it starts a paragraph or a document.
    pub fn starts_paragraph(&self) -> bool {
        self.comments.iter().any(|comment| comment.starts_with("newpar") || comment.starts_with("newdoc"))
    }
}
