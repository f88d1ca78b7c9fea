//! Which posts are kept.

use std::collections::BTreeSet;
use std::fmt;

use jiff::Timestamp;

use crate::post::{Post, language_code, parse_time};
use crate::{Error, Options};

/// An empty set keeps everything.
pub(crate) struct Filter {
    languages: BTreeSet<String>,
    /// Filled in by the service, which knows how its accounts are written.
    pub accounts: BTreeSet<String>,
    pub since: Option<Timestamp>,
}

impl Filter {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let language = |tag: &String| {
            language_code(tag).ok_or_else(|| Error::value(tag, "a language", "give two-letter codes, such as en,fr"))
        };
        let date = |text: &str| {
            parse_time(text)
                .or_else(|| parse_time(&format!("{text}T00:00:00Z")))
                .ok_or_else(|| Error::value(text, "a date", "write it as 2026-03-01 or 2026-03-01T17:30:00Z"))
        };
        Ok(Self {
            languages: options.languages.iter().map(language).collect::<Result<_, _>>()?,
            accounts: BTreeSet::new(),
            since: options.since.as_deref().map(date).transpose()?,
        })
    }

    pub fn keeps(&self, post: &Post) -> bool {
        !post.text.trim().is_empty()
            && (self.languages.is_empty() || post.language.as_ref().is_some_and(|code| self.languages.contains(code)))
            && (self.accounts.is_empty()
                || self.accounts.contains(&post.account)
                || self.accounts.contains(&post.account.to_lowercase()))
            && !self.is_too_old(post.date)
    }

    pub fn is_too_old(&self, date: Timestamp) -> bool {
        self.since.is_some_and(|since| date < since)
    }

    /// The first of a post's languages that is wanted.
    pub fn choose_language(&self, tags: &[String]) -> Option<String> {
        let mut codes = tags.iter().filter_map(|tag| language_code(tag));
        codes.find(|code| self.languages.is_empty() || self.languages.contains(code))
    }
}

/// As options to follow a URL. Saved files are known by this text, so it must not change.
impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.languages.iter().try_for_each(|code| write!(f, " --lang {code}"))?;
        self.since.iter().try_for_each(|since| write!(f, " --since {since}"))?;
        self.accounts.iter().try_for_each(|account| write!(f, " --account {account}"))
    }
}
