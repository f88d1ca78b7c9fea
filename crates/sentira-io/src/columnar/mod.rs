//! Parquet files, by way of Arrow's arrays.

mod read;
mod render;
mod splice;
mod write;

pub(crate) use read::{of_arrays, open};
pub(crate) use render::render;
pub(crate) use write::{Arrays, ParquetWriter};

/// The metadata that marks a column of strings as JSON.
const JSON_MARK: (&str, &str) = ("ARROW:extension:name", "arrow.json");
