use std::io;

/// Why a table could not be read or written. Each message says where, and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    #[error("cannot read {file}: {cause}")]
    Read {
        /// Its name.
        file: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// The output could not be written.
    #[error("cannot write {file}: {cause}")]
    Write {
        /// Its name.
        file: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file as a whole does not suit the options.
    #[error("{file}: {problem}")]
    File {
        /// Its name.
        file: String,
        /// The cause and the remedy.
        problem: String,
    },
    /// One row is bad.
    #[error("{0}, or pass --keep-going to mark such rows and carry on")]
    Row(RowError),
}

impl Error {
    pub(crate) fn file(file: &str, problem: impl Into<String>) -> Self {
        Self::File { file: file.to_owned(), problem: problem.into() }
    }

    /// Whether the program that was reading the output has gone, which is no failure.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// A bad row, and where it is.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}, row {row}{}: {fault}", if row == line { String::new() } else { format!(" (line {line})") })]
pub struct RowError {
    /// The file's name.
    pub file: String,
    /// Counted from 1, after any header.
    pub row: u64,
    /// The line that it starts on.
    pub line: u64,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with a row.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It is not UTF-8, from this byte of the row.
    #[error("invalid UTF-8 at byte {0}; save the file as UTF-8 or name its encoding (such as --encoding windows-1252)")]
    Encoding(usize),
    /// It is not valid in the encoding that was named.
    #[error("it has bytes that are not valid in that encoding; name another with --encoding")]
    WrongEncoding,
    /// It holds a zero byte.
    #[error("it holds a zero byte, so it is binary or UTF-16; save the file as UTF-8 or pass --encoding utf-16le")]
    ZeroByte,
    /// It has this many cells, and the header that many.
    #[error("it has {0} cells but the header has {1}; put quotes around a cell that holds the separator")]
    TooManyCells(usize, usize),
    /// A cell opens with a quote that nothing closes.
    #[error("a cell opens with a quote that is never closed; close it and double any quote inside")]
    OpenQuote,
    /// It is over [`MAX_ROW_BYTES`](crate::MAX_ROW_BYTES).
    #[error("it is over the limit of 64 MiB for a row; split it")]
    TooLong,
    /// It is not a JSON object.
    #[error("it is not a JSON object ({0}); write one object on each line")]
    Json(String),
    /// Its text field holds this kind of JSON value.
    #[error("the field taken for its text holds {0}; name a string with --text, such as --text post.body")]
    NotText(&'static str),
}
