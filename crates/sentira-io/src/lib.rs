//! Tables in and out. [`Table`] opens text lines, CSV, TSV or JSON Lines and finds the text column;
//! [`annotate`] streams its rows through workers to an [`Output`], in order, with added fields.
//!
//! This crate knows nothing of sentiment.

mod columns;
mod delimited;
mod encode;
mod error;
mod format;
mod header;
mod json;
mod output;
mod pipeline;
mod records;
mod row;
mod source;
mod table;

pub use encode::{Fields, printable, write_json_string, write_number};
pub use error::{Error, Fault, RowError};
pub use format::Format;
pub use output::Output;
pub use pipeline::{Annotator, Job, Progress, Totals, annotate};
pub use records::MAX_ROW_BYTES;
pub use table::{ReadOptions, Table};
