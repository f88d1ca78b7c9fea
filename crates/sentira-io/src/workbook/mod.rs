//! Excel workbooks.

mod cells;
mod read;
mod write;

pub(crate) use read::open;
pub(crate) use write::SheetWriter;

const MOST_COLUMNS: usize = 16_384;
