//! What one of Jetstream's messages means for the file.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::filter::Filter;
use crate::post::{Post, parse_time};

pub(super) const POSTS: &str = "app.bsky.feed.post";

pub(super) struct Event {
    pub time: i64,
    pub action: Action,
}

pub(super) enum Action {
    Put(Post),
    Remove(String),
    RemoveAccount(String),
    Nothing,
}

#[derive(Deserialize)]
struct Message<'a> {
    did: String,
    time_us: i64,
    kind: Option<String>,
    #[serde(borrow)]
    commit: Option<Commit<'a>>,
    account: Option<Account>,
}

#[derive(Deserialize)]
struct Commit<'a> {
    operation: String,
    collection: String,
    rkey: String,
    /// Its shape depends on the collection.
    #[serde(borrow)]
    record: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    text: String,
    created_at: Option<String>,
    langs: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Account {
    active: bool,
    status: Option<String>,
}

impl Event {
    /// `None` if the message is malformed.
    pub fn parse(message: &[u8], filter: &Filter) -> Option<Self> {
        let Message { did, time_us, kind, commit, account } = serde_json::from_slice(message).ok()?;
        let received = Timestamp::from_microsecond(time_us).ok().filter(|_| time_us >= 0)?;
        let action = match (commit, account) {
            (Some(commit), _) if commit.collection == POSTS => commit.action(did, received, filter)?,
            (_, Some(account)) if account.is_withdrawn() => Action::RemoveAccount(did),
            (None, None) if matches!(kind.as_deref(), Some("commit" | "account")) => return None,
            _ => Action::Nothing,
        };
        Some(Self { time: time_us, action })
    }
}

impl Commit<'_> {
    fn action(self, did: String, received: Timestamp, filter: &Filter) -> Option<Action> {
        let id = format!("at://{did}/{POSTS}/{}", self.rkey);
        match self.operation.as_str() {
            "create" | "update" => {}
            "delete" => return Some(Action::Remove(id)),
            _ => return None,
        }
        let record: Record = serde_json::from_str(self.record?.get()).ok()?;
        let post = Post {
            id,
            text: record.text,
            language: filter.choose_language(&record.langs.unwrap_or_default()),
            // The author's own program writes the date, and some write it wrongly.
            date: record.created_at.as_deref().and_then(parse_time).unwrap_or(received),
            url: format!("https://bsky.app/profile/{did}/post/{}", self.rkey),
            account: did,
        };
        // An edit can take a post out of the filter.
        Some(if filter.keeps(&post) { Action::Put(post) } else { Action::Remove(post.id) })
    }
}

impl Account {
    /// The two exceptions are troubles between servers, not a decision of the author or a moderator.
    fn is_withdrawn(&self) -> bool {
        !self.active && !matches!(self.status.as_deref(), Some("desynchronized" | "throttled"))
    }
}
