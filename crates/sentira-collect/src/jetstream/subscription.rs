//! What Jetstream is asked for.

use std::fmt;

use serde_json::json;

use super::event::POSTS;
use super::socket::{MAX_MESSAGE_BYTES, Request};
use crate::Error;
use crate::address::{Address, pair, with_query};
use crate::filter::Filter;

/// More would make a URL that proxies refuse, so they go in a first message.
const MOST_DIDS_IN_URL: usize = 100;
/// Jetstream's limit. With more, everything is asked for and filtered here.
const MOST_DIDS: usize = 10_000;

pub(crate) struct Subscription {
    /// With only the parameters that are not set here.
    pub address: Address,
    /// The earliest cursor.
    pub start: Option<i64>,
}

impl Subscription {
    /// Adds the accounts, and those that the URL names, to the `filter`.
    pub fn new(mut address: Address, accounts: &[String], filter: &mut Filter) -> Result<Self, Error> {
        if address.path.starts_with("/api/v1/streaming") {
            return Err(Error::Url("is Mastodon's streaming API; give the server as https://HOST"));
        }
        if address.path.is_empty() {
            address.path = "/subscribe".into();
        }
        let mut start = filter.since.map(|since| since.as_microsecond().max(0));
        for (name, value) in std::mem::take(&mut address.query) {
            match name.as_str() {
                "wantedDids" => _ = filter.accounts.insert(did(&value)?),
                "cursor" => {
                    let cursor =
                        value.parse().map_err(|_| Error::Url("has a cursor that is no number; use --since"))?;
                    start = start.max(Some(cursor));
                }
                "wantedCollections" | "compress" | "requireHello" | "maxMessageSizeBytes" => {}
                _ => address.query.push((name, value)),
            }
        }
        for account in accounts {
            filter.accounts.insert(did(account)?);
        }
        Ok(Self { address, start })
    }

    pub(super) fn request(&self, cursor: Option<i64>, filter: &Filter) -> Request {
        let Self { address, .. } = self;
        let mut query = address.query.clone();
        query.extend([pair("wantedCollections", POSTS), pair("maxMessageSizeBytes", MAX_MESSAGE_BYTES)]);
        query.extend(cursor.map(|cursor| pair("cursor", cursor)));
        let mut hello = None;
        if filter.accounts.len() <= MOST_DIDS_IN_URL {
            query.extend(filter.accounts.iter().map(|did| pair("wantedDids", did)));
        } else if filter.accounts.len() <= MOST_DIDS {
            query.push(pair("requireHello", true));
            let payload = json!({
                "wantedCollections": [POSTS], "wantedDids": filter.accounts, "maxMessageSizeBytes": MAX_MESSAGE_BYTES,
            });
            hello = Some(json!({ "type": "options_update", "payload": payload }).to_string());
        }
        Request {
            server: address.origin(),
            endpoint: (address.bare_host().to_owned(), address.port),
            is_encrypted: address.is_encrypted(),
            path: with_query(&address.path, &query),
            hello,
        }
    }
}

/// Saved files are known by this text, so it must not change.
impl fmt::Display for Subscription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = self.address.query.clone();
        query.extend(self.start.map(|start| pair("cursor", start)));
        write!(f, "{}{}", self.address.origin(), with_query(&self.address.path, &query))
    }
}

/// Events carry no handles, and resolving one would mean asking a server that the user did not name.
fn did(account: &str) -> Result<String, Error> {
    let did = account.trim().trim_start_matches('@');
    let is_part =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "._%-".contains(c));
    if did.starts_with("did:") && did.split(':').count() >= 3 && did.split(':').all(is_part) {
        Ok(did.to_owned())
    } else {
        Err(Error::value(account, "a DID", "Jetstream knows an account as did:plc:… or did:web:…, not by its handle"))
    }
}
