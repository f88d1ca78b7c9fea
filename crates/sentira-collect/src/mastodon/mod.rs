//! Mastodon's timelines: pages of statuses, newest first.

mod client;
mod html;
mod recheck;
mod status;
mod target;
mod timeline;

use std::collections::VecDeque;

use crate::Error;
use crate::run::{Run, Step};
pub(crate) use client::Client;
pub(crate) use target::Target;
use timeline::{Timeline, Turn};

pub(crate) fn collect(target: &Target, mut client: Client, run: &mut Run) -> Step {
    if run.options.recheck {
        recheck::recheck(&mut client, run)?;
    }
    // Accounts take turns, from where the last run left off, so that the first does not fill the file.
    let mut timelines: Vec<_> = target.feeds.iter().map(|feed| Timeline::new(feed, &target.query, run)).collect();
    timelines.sort_by_key(Timeline::pages);
    let mut is_any_known = timelines.iter().any(|timeline| timeline.pages() > 0);
    let mut queue = VecDeque::from(timelines);
    while let Some(mut timeline) = queue.pop_front() {
        run.need_more()?;
        let turn = timeline.read_page(&mut client, run)?;
        is_any_known |= turn != Turn::NoSuchAccount;
        if turn == Turn::More {
            queue.push_back(timeline);
        }
    }
    if !is_any_known {
        let problem = "has no such account; check the URL, and write an account as user or user@host".into();
        return Err(Error::Server { server: client.server, problem }.into());
    }
    run.need_more()
}
