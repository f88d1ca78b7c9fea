//! Which timelines a URL and a list of accounts stand for.

use std::collections::BTreeSet;
use std::fmt;

use percent_encoding::percent_decode_str;

use crate::Error;
use crate::address::{Address, Query, pair, with_query};
use crate::filter::Filter;

const PUBLIC: &str = "/api/v1/timelines/public";

pub(super) enum Feed {
    Path(String),
    /// Its path has to be looked up.
    Account(String),
}

pub(crate) struct Target {
    server: String,
    pub(super) feeds: Vec<Feed>,
    pub(super) query: Query,
}

impl Target {
    /// With a bare server or a profile the accounts' own timelines are read; otherwise they join the `filter`.
    pub fn new(address: &Address, accounts: &[String], filter: &mut Filter) -> Result<Self, Error> {
        let account = |name: &str| account(name, &address.host);
        let mut accounts = accounts.iter().map(|name| account(name)).collect::<Result<BTreeSet<_>, _>>()?;
        let mut query = address.query.clone();
        let segments: Vec<_> = address.path.split('/').skip(1).collect();
        let path = match segments[..] {
            [] | ["about" | "explore"] => accounts.is_empty().then(|| PUBLIC.to_owned()),
            ["public"] => Some(PUBLIC.to_owned()),
            ["public", side @ ("local" | "remote")] => {
                query.push(pair(side, true));
                Some(PUBLIC.to_owned())
            }
            ["tags", tag] => Some(format!("/api/v1/timelines/tag/{tag}")),
            ["api", "v1", "timelines", _, ..] | ["api", "v1", "accounts", _, "statuses"] => Some(address.path.clone()),
            [.., "subscribe"] => return Err(Error::Url("looks like Jetstream's; start it with wss://")),
            [name] | ["users", name] if segments.len() == 2 || name.starts_with('@') || name.starts_with("%40") => {
                accounts.insert(account(&percent_decode_str(name).decode_utf8_lossy())?);
                None
            }
            _ => return Err(Error::Url("names no timeline; give https://HOST, alone or with /tags/TAG or /@USER")),
        };
        query.retain(|(name, _)| name != "limit");
        // Both are lower bounds, but `min_id` would turn the paging round.
        query.iter_mut().filter(|(name, _)| name == "min_id").for_each(|(name, _)| *name = "since_id".into());
        query.sort();
        let feeds = match path {
            Some(path) => {
                filter.accounts = accounts;
                vec![Feed::Path(path)]
            }
            None => accounts.into_iter().map(Feed::Account).collect(),
        };
        Ok(Self { server: address.origin(), feeds, query })
    }
}

/// Saved files are known by this text, so it must not change.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if let [Feed::Path(path)] = &self.feeds[..] { path } else { "" };
        write!(f, "{}{}", self.server, with_query(path, &self.query))?;
        self.feeds.iter().try_for_each(|feed| match feed {
            Feed::Account(name) => write!(f, " --account {name}"),
            Feed::Path(_) => Ok(()),
        })
    }
}

/// An account as the server at `host` writes it, in lower case: its own have no host.
fn account(name: &str, host: &str) -> Result<String, Error> {
    let full = name.trim().trim_start_matches('@').to_lowercase();
    if full.is_empty() || full.starts_with("did:") || full.contains(|c: char| c == '/' || c.is_whitespace()) {
        return Err(Error::value(name, "a Mastodon account", "write it as user or user@host"));
    }
    Ok(full.strip_suffix(&format!("@{host}")).unwrap_or(&full).to_owned())
}
