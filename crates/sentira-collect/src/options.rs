//! What the caller asks for.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};

use crate::Error;

/// What to collect, and how much. It is not `Debug`, so that the token cannot reach a log.
#[derive(Clone)]
pub struct Options {
    /// A Jetstream server (`wss://`), or a Mastodon server, timeline, hashtag or profile (`https://`).
    pub url: String,
    /// The languages to keep, as two-letter codes. With none, every post is kept.
    pub languages: Vec<String>,
    /// The accounts to keep: DIDs on Bluesky, and `user` or `user@host` on Mastodon.
    pub accounts: Vec<String>,
    /// The earliest date to keep: a day in UTC, or an RFC 3339 time.
    pub since: Option<String>,
    /// How many posts the file should hold, with those of earlier runs.
    pub count: Option<u64>,
    /// How long this run may collect.
    pub duration: Option<Duration>,
    /// Whether to begin by asking Mastodon which of the file's posts have been deleted or edited.
    pub recheck: bool,
    /// Mastodon's access token.
    pub token: Option<String>,
    /// The wait after a first failure. It doubles with each one that follows, up to 128 times this.
    pub first_retry: Duration,
}

impl Options {
    /// Everything from `url`, with no bound.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            languages: Vec::new(),
            accounts: Vec::new(),
            since: None,
            count: None,
            duration: None,
            recheck: true,
            token: None,
            first_retry: Duration::from_millis(500),
        }
    }
}

/// Reads a length of time such as `90s`, `10m`, `1h30m` or `2d`.
///
/// # Errors
///
/// If it has no unit, or is negative.
pub fn parse_duration(text: &str) -> Result<Duration, Error> {
    text.parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()))
        .and_then(Duration::try_from)
        .map_err(|_| Error::value(text, "a length of time", "write it as 90s, 10m, 1h30m or 2d"))
}
