//! Tables that are used straight from a model file's bytes.

mod array;
mod file;
mod filter;
mod keys;

pub use array::Array;
pub(crate) use file::open;
pub use file::{FORMAT_VERSION, FormatError, MAX_FILE_BYTES, OpenError, Sections};
pub use filter::KeyFilter;
pub use keys::{Key, KeyTable, KeyTableBuilder};
