use std::io;
use std::path::{Path, PathBuf};

/// The environment variable from which the caller should take [`Options::token`](crate::Options::token).
pub const TOKEN_VARIABLE: &str = "SENTIRA_MASTODON_TOKEN";

/// Why collecting could not start or go on. Each message says where, and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The URL names nothing to collect from. It is not repeated, since it may hold a secret.
    #[error("the URL {0}")]
    Url(&'static str),
    /// The URL holds a secret.
    #[error("the URL holds a user name, a password or a token; take it out, and put a token in {TOKEN_VARIABLE}")]
    SecretInUrl,
    /// The token may not be sent.
    #[error("{TOKEN_VARIABLE} {0}")]
    Token(&'static str),
    /// A language, account, date or length of time is not one.
    #[error("{value:?} is not {expected}; {remedy}")]
    Value {
        /// What was given.
        value: String,
        /// What it should be.
        expected: &'static str,
        /// How to write one.
        remedy: &'static str,
    },
    /// The output, or its state, could not be read or written.
    #[error("cannot use {file}: {cause}")]
    Io {
        /// Its name.
        file: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The output cannot hold a collection.
    #[error("{0}: posts are collected into a plain file of JSON Lines; name one that ends in .jsonl")]
    NotJsonLines(PathBuf),
    /// The output holds something else.
    #[error("{0} was not written by this command, or its .state folder is gone or damaged; name a new file")]
    Foreign(PathBuf),
    /// The output was collected, and then changed by something else.
    #[error("{0} has been changed since it was collected, so it cannot be added to; put it back, or name a new file")]
    Altered(PathBuf),
    /// The output came from another URL or filter.
    #[error("{file} was collected from {collection}; give the same URL and filters, or name a new file")]
    OtherCollection {
        /// Its name.
        file: PathBuf,
        /// Its URL and filters.
        collection: String,
    },
    /// Another collector has the output.
    #[error("{0} is in use by another collector; stop that one, or name a new file")]
    Busy(PathBuf),
    /// No connection could be made at the start.
    #[error("cannot reach {server}: {cause}; check the URL and the network")]
    Unreachable {
        /// Its origin.
        server: String,
        /// The system's reason.
        cause: String,
    },
    /// The server wants a token, or a better one.
    #[error("{server} refused access ({answer}); set {TOKEN_VARIABLE} to a valid user token with the read scope")]
    Refused {
        /// Its origin.
        server: String,
        /// What it said.
        answer: String,
    },
    /// The server does not answer as the service should.
    #[error("{server} {problem}")]
    Server {
        /// Its origin.
        server: String,
        /// The cause and the remedy.
        problem: String,
    },
    /// The server failed too many times in a row.
    #[error("gave up on {server} after {tries} tries: {cause}; run the same command later to carry on")]
    GaveUp {
        /// Its origin.
        server: String,
        /// How many.
        tries: u32,
        /// The last failure.
        cause: String,
    },
}

impl Error {
    pub(crate) fn value(value: &str, expected: &'static str, remedy: &'static str) -> Self {
        Self::Value { value: value.to_owned(), expected, remedy }
    }

    pub(crate) fn io(file: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { file: file.to_owned(), cause }
    }
}

/// Text of any length and origin, made fit for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    let ellipsis = text.chars().nth(LONGEST).map(|_| '…');
    text.chars().take(LONGEST).filter(|c| !c.is_control()).chain(ellipsis).collect()
}
