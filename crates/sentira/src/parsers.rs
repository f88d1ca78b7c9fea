//! The built-in parsers, and making others.

use std::sync::{Arc, LazyLock, OnceLock};

use sentira_core::{
    features::Language,
    syntax::{Parser, ParserOptions, Sentence, TreebankError},
};
use sentira_models::PARSERS;

/// The built-in parser of a language. It is part of the program, and is checked on first use.
pub fn parser(language: Language) -> Option<&'static Arc<Parser>> {
    static OPENED: LazyLock<Vec<OnceLock<Arc<Parser>>>> = LazyLock::new(|| vec![OnceLock::new(); PARSERS.len()]);
    let index = PARSERS.iter().position(|&(own, _)| own == language.as_str())?;
    Some(
        OPENED[index].get_or_init(|| Parser::from_static(PARSERS[index].1).expect("a built-in parser is sound").into()),
    )
}

/// Learns a parser from a treebank. `after_epoch` gets each pass's number and mean loss.
pub fn train_parser(
    treebank: &[Sentence],
    options: &ParserOptions,
    after_epoch: impl FnMut(usize, f32),
) -> Result<Parser, TreebankError> {
    Parser::train(crate::builtin().text_tables(), treebank, options, after_epoch)
}
