//! Sentences, words, tags, lemmas and dependency trees, as Universal Dependencies has them.

mod conllu;
mod inventory;
mod lemma;
mod net;
mod parser;
mod parsing;
mod score;
mod segment;
mod sentence;
mod spelling;
mod train;
mod tree;

pub use conllu::{ConlluError, ConlluReader, read_conllu};
pub use parser::{Parser, ParserCard, ParserOptions, TreebankError};
pub use parsing::Parsing;
pub use score::ParseScores;
pub use sentence::{CompactString, Sentence, Tag, Word};
pub(crate) use spelling::{folded, is_address};
