//! The built-in parsers, and making others.

use std::sync::Arc;

use sentira_core::{
    features::Language,
    syntax::{Parser, ParserOptions, Sentence, TreebankError},
};

use crate::embedded::Embedded;

/// The built-in parser of a language. It is part of the program, and is checked on first use.
pub fn parser(language: Language) -> Option<&'static Arc<Parser>> {
    static ALL: Embedded<Parser> = Embedded::new(sentira_models::PARSERS);
    ALL.get(language, Parser::from_static)
}

/// Learns a parser from a treebank. `after_epoch` gets each pass's number and mean loss.
pub fn train_parser(
    treebank: &[Sentence],
    options: &ParserOptions,
    after_epoch: impl FnMut(usize, f32),
) -> Result<Parser, TreebankError> {
    Parser::train(crate::builtin().text_tables(), treebank, options, after_epoch)
}
