//! Tables that are used straight from a model file's bytes.

mod array;
mod file;
mod keys;

pub use array::Array;
pub use file::{FORMAT_VERSION, FormatError, Sections};
pub use keys::{Key, KeyTable, KeyTableBuilder};
