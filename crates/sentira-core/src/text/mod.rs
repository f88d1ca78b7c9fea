//! Turns what people type into tokens that are spans of the original.
//!
//! Folding first rewrites the text into a normal form, with a class for every byte; the tokeniser
//! then works on that form alone. Everything that they know of characters and emoticons comes from
//! a model's [`TextTables`].

pub mod class;
mod code;
mod context;
mod doc;
mod fields;
mod fold;
mod lookalikes;
mod markup;
mod run;
mod sentences;
pub mod spelling;
mod tables;
mod tokenizer;
mod trees;

use std::ops::Range;

pub use code::Language;
pub use context::{Context, Focus};
pub use doc::{Doc, Kind, MAX_TEXT_BYTES, Token};
pub use fields::Fields;
pub use tables::{Folding, Pattern, TextTables, TextTablesBuilder};
pub(crate) use trees::{Branch, Trees};

const LONGEST_TERM_BYTES: usize = 1000;

impl TextTables {
    /// Tokenises `text` into `doc`, reusing its memory.
    ///
    /// # Panics
    /// If the text is longer than [`MAX_TEXT_BYTES`].
    pub fn tokenize(&self, text: &str, doc: &mut Doc) {
        assert!(text.len() <= MAX_TEXT_BYTES, "the text is too long to tokenise");
        doc.trees.clear();
        (doc.language, doc.focus) = (None, None);
        doc.position.set(None);
        fold::fold(self, text, &mut doc.normal);
        tokenizer::tokenize(self, doc);
    }

    /// What the spellings of one word or phrase from a list share.
    pub fn identity(&self, term: &str, doc: &mut Doc) -> Vec<u8> {
        let tokens =
            self.tokenize_term(term, doc).filter(|&index| !doc.is_hyphen(index)).map(|index| &doc.tokens[index]);
        tokens
            .flat_map(|token| [if token.kind == Kind::Hashtag { b"#" } else { b" " }, doc.form(token)])
            .flatten()
            .copied()
            .collect()
    }

    /// Tokenises a word or phrase from a list as it would be within a text, and returns its tokens.
    pub fn tokenize_term(&self, term: &str, doc: &mut Doc) -> Range<usize> {
        let term = term[..term.floor_char_boundary(LONGEST_TERM_BYTES)].trim();
        // "L'" is a word only before another, and "'s" only after one.
        let elides = term.strip_suffix(['\'', '’']).is_some_and(|rest| rest.ends_with(char::is_alphabetic));
        let is_clitic = term.strip_prefix(['\'', '’']).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        if !elides && !is_clitic {
            self.tokenize(term, doc);
            return 0..doc.tokens.len();
        }
        self.tokenize(&[if is_clitic { "aa" } else { "" }, term, if elides { "aa" } else { "" }].concat(), doc);
        let end = doc.tokens.len().saturating_sub(elides.into());
        usize::from(is_clitic).min(end)..end
    }
}
