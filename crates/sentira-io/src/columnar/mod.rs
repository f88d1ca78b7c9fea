//! Parquet files, by way of Arrow's arrays.

mod parts;
mod read;
mod render;
mod splice;
mod write;

use std::io::{BufWriter, Write};

pub use parts::with_parts;
pub(crate) use parts::{common_field, conformed};
pub(crate) use read::{of_arrays, open};
pub(crate) use render::render;
pub(crate) use write::{Arrays, ParquetWriter};

/// Where a library that writes by itself does so.
pub(crate) type Pipe = BufWriter<Box<dyn Write + Send>>;

/// The metadata that marks a column of strings as JSON.
const JSON_MARK: (&str, &str) = ("ARROW:extension:name", "arrow.json");
