//! Which posts are held, in a few words each.

use std::collections::HashMap;

use super::digest::{Key, key};
use crate::post::Post;

#[derive(Default)]
pub(super) struct Index {
    lines: HashMap<Key, Key>,
    /// It still lists posts that have been removed, since finding one in a long list is not worth the time.
    accounts: HashMap<Key, Vec<Key>>,
}

impl Index {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn has(&self, id: Key) -> bool {
        self.lines.contains_key(&id)
    }

    pub fn has_line(&self, id: Key, line: &[u8]) -> bool {
        self.lines.get(&id).is_some_and(|&held| held == key(line))
    }

    pub fn insert(&mut self, post: &Post, line: &[u8]) {
        let id = key(&post.id);
        if self.lines.insert(id, key(line)).is_none() {
            self.accounts.entry(key(&post.account)).or_default().push(id);
        }
    }

    pub fn remove(&mut self, id: Key) {
        self.lines.remove(&id);
    }

    pub fn posts_of(&self, account: &str) -> Vec<Key> {
        self.accounts.get(&key(account)).cloned().unwrap_or_default()
    }
}
