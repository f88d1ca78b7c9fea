//! Turns what people type into tokens that are spans of the original.
//!
//! Folding first rewrites the text into a normal form, with a class for every byte; the tokeniser
//! then works on that form alone. Everything that they know of characters and emoticons comes from
//! a model's [`TextTables`].

pub mod class;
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

pub use doc::{Doc, Kind, MAX_TEXT_BYTES, Token};
pub use fields::Fields;
pub use tables::{Folding, Pattern, TextTables, TextTablesBuilder};
pub(crate) use trees::{Branch, Trees};

impl TextTables {
    /// Tokenises `text` into `doc`, reusing its memory.
    ///
    /// # Panics
    /// If the text is longer than [`MAX_TEXT_BYTES`].
    pub fn tokenize(&self, text: &str, doc: &mut Doc) {
        assert!(text.len() <= MAX_TEXT_BYTES, "the text is too long to tokenise");
        doc.trees.clear();
        fold::fold(self, text, &mut doc.normal);
        tokenizer::tokenize(self, doc);
    }
}
