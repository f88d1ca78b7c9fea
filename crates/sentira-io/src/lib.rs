//! Tables in and out. [`Table`] opens text lines, CSV, TSV, JSON, xlsx, Parquet or a folder and finds the text column;
//! [`annotate`] streams its rows through workers to an [`Output`], in order, with added fields,
//! [`Table::scan`] streams some of its columns to a consumer, and [`Table::load`] reads them into memory.
//!
//! This crate knows nothing of sentiment.

mod added;
mod batch;
mod chain;
mod columnar;
mod columns;
mod compression;
mod conllu;
mod contain;
mod decoding;
mod delimited;
mod encode;
mod error;
mod escape;
mod folder;
mod format;
mod frame;
mod head;
mod header;
mod json;
mod kind;
mod layout;
mod load;
mod notes;
mod opening;
mod options;
mod output;
mod pipeline;
mod posts;
mod records;
mod results;
mod rewrite;
mod row;
mod scan;
mod source;
mod table;
mod wanted;
mod whole;
mod workbook;
mod writer;

pub use added::{Added, Shape};
pub use batch::MAX_ROW_BYTES;
pub use columnar::with_parts;
pub use conllu::CONLLU_COLUMNS;
pub use decoding::decode;
pub use encode::Fields;
pub use error::{Error, Fault, RowError};
pub use escape::{printable, write_json_string, write_number};
pub use format::Format;
pub use frame::{Frame, with_cells};
pub use json::text_of;
pub use load::Loaded;
pub use options::{OtherColumn, ReadOptions};
pub use output::Output;
pub use pipeline::{Annotator, Job, Progress, Totals, annotate};
pub use results::{Results, Written};
pub use row::Value;
pub use scan::Scanned;
pub use table::Table;
pub use whole::{open_text, read_text};
pub use writer::{TableWriter, save_table};
