//! Which failures are tried again, and when.

use std::io::{self, ErrorKind};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::{HeaderMap, StatusCode};

use crate::error::excerpt;
use crate::run::{Run, Step};
use crate::{Error, Notice};

const MOST_TRIES: u32 = 12;
const MOST_DOUBLINGS: u32 = 7;
/// A server that asks for more than this is asked again then.
const LONGEST_WAIT: Duration = Duration::from_hours(1);

pub(crate) enum Failure {
    /// No connection was made. Until one has been, the likely cause is a wrong URL.
    Unreachable(String),
    /// The server is there, and may do better next time; it may say when.
    Passing(String, Option<Duration>),
    Lasting(Error),
}

impl Failure {
    pub fn from_io(error: &io::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof, WouldBlock};
        match error.kind() {
            BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => Self::dropped(),
            TimedOut | WouldBlock => Self::silent(),
            _ => Self::Unreachable(excerpt(&error.to_string())),
        }
    }

    pub fn dropped() -> Self {
        Self::Passing("the connection was dropped".into(), None)
    }

    pub fn silent() -> Self {
        Self::Passing("the server does not answer".into(), None)
    }

    /// The failure that a status stands for, if it is one that passes.
    pub fn from_status(status: StatusCode, headers: &HeaderMap) -> Option<Self> {
        let is_limit = status == StatusCode::TOO_MANY_REQUESTS;
        let wait = retry_after(headers).max(until_reset(headers).filter(|_| is_limit));
        (is_limit || status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT)
            .then(|| Self::Passing(format!("the server answered {status}"), wait))
    }
}

/// Counts one server's failures in a row.
pub(crate) struct Backoff {
    server: String,
    failures: u32,
    has_connected: bool,
}

impl Backoff {
    pub fn new(server: String) -> Self {
        Self { server, failures: 0, has_connected: false }
    }

    pub fn reset(&mut self) {
        self.failures = 0;
        self.has_connected = true;
    }

    /// Waits until it is time to try again, or halts if that is no use.
    pub fn endure(&mut self, failure: Failure, run: &mut Run) -> Step {
        let server = self.server.clone();
        let (cause, asked) = match failure {
            Failure::Lasting(error) => return Err(error.into()),
            Failure::Unreachable(cause) if !self.has_connected => {
                return Err(Error::Unreachable { server, cause }.into());
            }
            Failure::Unreachable(cause) => (cause, None),
            Failure::Passing(cause, asked) => (cause, asked),
        };
        let own = run.options.first_retry.saturating_mul(1 << self.failures.min(MOST_DOUBLINGS));
        self.has_connected = true;
        self.failures += 1;
        if self.failures == MOST_TRIES {
            return Err(Error::GaveUp { server, tries: MOST_TRIES, cause }.into());
        }
        let wait = own.max(asked.unwrap_or_default());
        (run.notify)(Notice::Retrying { cause, wait });
        run.sleep(wait)
    }
}

pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

/// The time until Mastodon's rate limit starts again.
pub(crate) fn until_reset(headers: &HeaderMap) -> Option<Duration> {
    let reset = header(headers, "x-ratelimit-reset")?;
    let reset = reset.parse().ok().or_else(|| Timestamp::from_second(reset.parse().ok()?).ok())?;
    until(reset, headers)
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let after = header(headers, "retry-after")?;
    match after.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds).min(LONGEST_WAIT)),
        Err(_) => until(http_date(after)?, headers),
    }
}

/// Measured on the server's clock, since ours may differ from it.
fn until(time: Timestamp, headers: &HeaderMap) -> Option<Duration> {
    let now = header(headers, "date").and_then(http_date).unwrap_or_else(Timestamp::now);
    Duration::try_from(time.duration_since(now)).ok().map(|wait| wait.min(LONGEST_WAIT))
}

fn http_date(text: &str) -> Option<Timestamp> {
    DateTimeParser::new().parse_timestamp(text).ok()
}
