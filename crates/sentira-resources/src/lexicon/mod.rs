//! Reads, builds, translates, checks and writes lexicons.

mod build;
mod categories;
mod compare;
mod correlation;
mod dictionary;
mod extract;
mod merge;
mod project;
mod read;
mod sheet;
mod witness;

pub use build::{BuildOptions, build, median_threshold, sides_of};
pub use categories::{read_categories, read_topics};
pub use compare::{Agreement, Comparison, Pair};
pub use dictionary::Dictionary;
pub use extract::{ExtractOptions, Salient, extract};
pub use merge::merge;
pub use project::{Candidate, Coverage, Projection, Route};
pub use read::{Malformed, Read, read};
pub use sentira_core::lexicon::{Categories, Entry, Lexicon, Role, STRONG};
pub use sheet::{Cell, Sheet};
