//! Paging through one timeline: back to its end, then forward through what has been posted since.

use std::collections::HashSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::client::{Answer, Client, is_gone};
use super::status::{self, Raw, id_of};
use super::target::Feed;
use crate::Notice;
use crate::address::{Query, pair};
use crate::run::{Run, Step};

/// The most that Mastodon gives.
const PAGE_SIZE: usize = 40;

#[derive(PartialEq)]
pub(super) enum Turn {
    More,
    Finished,
    NoSuchAccount,
}

/// The stretch that has been read, which has no holes. Ids are opaque: they are only handed back.
#[derive(Default, Serialize, Deserialize)]
struct Position {
    path: Option<String>,
    oldest: Option<String>,
    newest: Option<String>,
    pages: u64,
}

pub(super) struct Timeline<'a> {
    /// The path, or the account.
    name: &'a str,
    is_account: bool,
    query: &'a Query,
    position: Position,
    is_going_back: bool,
    /// The cursors given in this direction, and the ids that its pages ended on. Either coming again is a loop.
    cursors: HashSet<String>,
    ends: HashSet<String>,
}

impl<'a> Timeline<'a> {
    pub fn new(feed: &'a Feed, query: &'a Query, run: &Run) -> Self {
        let (name, path) = match feed {
            Feed::Path(path) => (path, Some(path.clone())),
            Feed::Account(name) => (name, None),
        };
        Self {
            name,
            is_account: path.is_none(),
            query,
            position: run
                .store
                .position(&format!("timeline {name}"))
                .unwrap_or(Position { path, ..Position::default() }),
            is_going_back: true,
            cursors: HashSet::new(),
            ends: HashSet::new(),
        }
    }

    pub fn pages(&self) -> u64 {
        self.position.pages
    }

    pub fn read_page(&mut self, client: &mut Client, run: &mut Run) -> Step<Turn> {
        let Some(answer) = self.fetch(client, run)? else {
            (run.notify)(Notice::NoSuchAccount(self.name.to_owned()));
            return Ok(Turn::NoSuchAccount);
        };
        let mut page: Vec<Raw> = client.read(&answer)?;
        if self.position.newest.is_none() {
            self.position.newest = page.iter().find_map(id_of);
        }
        if !self.is_going_back {
            page.reverse();
        }
        let has_more = self.take(&page, &answer, run)?;
        self.position.pages += 1;
        run.store.note(&format!("timeline {}", self.name), &self.position)?;
        if has_more {
            return Ok(Turn::More);
        }
        (self.cursors, self.ends) = Default::default();
        let turns_round = std::mem::take(&mut self.is_going_back) && self.position.newest.is_some();
        Ok(if turns_round { Turn::More } else { Turn::Finished })
    }

    /// `None` if the account does not exist.
    fn fetch(&mut self, client: &mut Client, run: &mut Run) -> Step<Option<Answer>> {
        if self.position.path.is_none() {
            let answer = client.get("/api/v1/accounts/lookup", &[pair("acct", self.name)], run)?;
            let id = if is_gone(&answer) { None } else { id_of(&client.read(&answer)?) };
            self.position.path = id.map(|id| format!("/api/v1/accounts/{}/statuses", segment(&id)));
        }
        let Some(path) = self.position.path.clone() else { return Ok(None) };
        let mut query = self.query.clone();
        query.push(pair("limit", PAGE_SIZE));
        query.extend(self.is_account.then(|| pair("exclude_reblogs", true)));
        let (parameter, _) = self.direction();
        if let Some(cursor) = self.cursor().clone() {
            query.retain(|(name, _)| name != parameter);
            query.push(pair(parameter, cursor));
        }
        let answer = client.get(&path, &query, run)?;
        Ok(Some(answer).filter(|answer| !(self.is_account && is_gone(answer))))
    }

    /// Applies a page's statuses and moves past them. Says whether to go on in this direction.
    fn take(&mut self, page: &[Raw], answer: &Answer, run: &mut Run) -> Step<bool> {
        let (mut end, mut latest) = (None, None);
        for raw in page {
            if run.need_more().is_err() {
                return Ok(true);
            }
            latest = latest.max(status::apply(raw, run)?);
            end = id_of(raw).or(end);
            if end.is_some() {
                self.cursor().clone_from(&end);
            }
        }
        // A late arrival from another server is out of order, so one old status does not end the search.
        if self.is_going_back && latest.is_some_and(|latest| run.filter.is_too_old(latest)) {
            return Ok(false);
        }
        let Some(next) = linked_cursor(answer, self.direction()).or(end.clone()) else { return Ok(false) };
        if !self.cursors.insert(next.clone()) || end.is_some_and(|end| !self.ends.insert(end)) {
            (run.notify)(Notice::PagesRepeat);
            return Ok(false);
        }
        *self.cursor() = Some(next);
        Ok(true)
    }

    /// The parameter that holds the cursor, and the relation of the link that has the next one.
    fn direction(&self) -> (&'static str, &'static str) {
        if self.is_going_back { ("max_id", "next") } else { ("min_id", "prev") }
    }

    fn cursor(&mut self) -> &mut Option<String> {
        if self.is_going_back { &mut self.position.oldest } else { &mut self.position.newest }
    }
}

/// Only the cursor is taken from a link, so that it cannot lead to another server or timeline.
fn linked_cursor(answer: &Answer, (parameter, relation): (&str, &str)) -> Option<String> {
    let headers = answer.headers().get_all("link").iter().filter_map(|header| header.to_str().ok());
    let mut links = headers.flat_map(|header| header.split('<')).filter_map(|link| link.split_once('>'));
    let (url, _) = links.find(|(_, about)| about.replace('"', "").contains(&format!("rel={relation}")))?;
    let mut query = form_urlencoded::parse(url.split_once('?')?.1.as_bytes());
    query.find(|(name, _)| name == parameter).map(|(_, cursor)| cursor.into_owned())
}

/// An id as a part of a path.
pub(super) fn segment(id: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(id, RESERVED).to_string()
}
