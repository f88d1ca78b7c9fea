//! What the caller is told, during a run and after it.

use std::fmt;
use std::time::Duration;

/// What a run did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The posts in the file now.
    pub total: u64,
    /// The posts that this run added.
    pub added: u64,
    /// The posts that it replaced with an edit.
    pub edited: u64,
    /// The posts that it removed.
    pub removed: u64,
    /// The events and statuses that it could not read.
    pub malformed: u64,
    /// Why it ended.
    pub ending: Ending,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The file holds as many posts as were wanted.
    Count,
    /// The time is up.
    Time,
    /// The stop flag was set.
    Stopped,
    /// The timeline has no more.
    Exhausted,
}

/// Something that happened along the way. It displays as a line for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The file holds this many posts. It comes about once a second.
    Progress(u64),
    /// This many posts of earlier runs are about to be checked for deletions and edits.
    Rechecking(u64),
    /// The server would not say whether the post with this id is still there.
    Unchecked(String),
    /// A request or a connection failed.
    Retrying {
        /// Why.
        cause: String,
        /// The time until the next try.
        wait: Duration,
    },
    /// The rate limit is used up for this long.
    RateLimited(Duration),
    /// The Mastodon server does not have this account, so it is passed over.
    NoSuchAccount(String),
    /// A timeline's pages led back to one that had been read, so it was left there.
    PagesRepeat,
    /// Jetstream is asked for events from this long ago, which it may no longer have.
    PossibleGap(Duration),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Progress(posts) => write!(f, "{posts} posts"),
            Self::Unchecked(id) => {
                write!(f, "the post {} could not be checked, and is kept for now", crate::error::excerpt(id))
            }
            Self::Rechecking(posts) => write!(f, "checking {posts} earlier posts for deletions and edits"),
            Self::Retrying { cause, wait } => write!(f, "{cause}; trying again in {:.1} s", wait.as_secs_f64()),
            Self::RateLimited(wait) => write!(f, "waiting {:.1} s for the server's rate limit", wait.as_secs_f64()),
            Self::NoSuchAccount(account) => write!(f, "the server has no account {account}"),
            Self::PagesRepeat => write!(f, "the server repeats a page, so the timeline is taken to end there"),
            Self::PossibleGap(age) => write!(
                f,
                "starting {} hours back; posts and deletions older than the server keeps will be missed",
                age.as_secs() / 3600
            ),
        }
    }
}
