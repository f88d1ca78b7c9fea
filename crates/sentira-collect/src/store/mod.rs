//! The output file, kept so that a kill at any moment loses nothing and repeats nothing.
//!
//! A new post is appended at once. A deletion or an edit goes into the journal at once, and into the file
//! when that is next rewritten. A position is noted only after the posts before it are on disk, so a
//! resumed run may see a post again, which the index knows, but never passes one over.

mod digest;
mod files;
mod index;
mod journal;
mod lines;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::error::excerpt;
use crate::post::Post;
use digest::{Key, Tally, key};
use files::Files;
use index::Index;
use journal::{Entry, Journal, State};

/// The file is rewritten when this many changes wait, and an eighth of its posts besides: work stays linear.
const FEWEST_CHANGES: usize = 1000;

pub(crate) struct Store {
    output: File,
    journal: Journal,
    tally: Tally,
    index: Index,
    files: Files,
    pub added: u64,
    pub edited: u64,
    pub removed: u64,
}

impl Store {
    /// Opens the file of a `collection` (its URL and filters), and mends what a kill left behind.
    pub fn open(path: &Path, collection: String) -> Result<Self, Error> {
        let files = Files::claim(path)?;
        let saved = if files.output.exists() { State::read(&files.journal())? } else { None };
        let (state, mut index, tally) = if files.has_content() {
            let state = saved.ok_or_else(|| Error::Foreign(files.output.clone()))?;
            if state.collection != collection {
                return Err(Error::OtherCollection { file: files.output, collection: excerpt(&state.collection) });
            }
            let (index, tally) = lines::verify(&files.output, &state.marks)?;
            (state, index, tally)
        } else {
            // A file that someone has removed or emptied starts again; one that has found no post yet goes on.
            let empty = Tally::new();
            let saved = saved.filter(|state| state.collection == collection && state.marks.contains(&empty.mark()));
            (saved.unwrap_or_else(|| State::new(collection, empty.mark())), Index::default(), empty)
        };
        for (&id, change) in &state.pending {
            match change {
                Some(post) => index.insert(post, &post.to_line()),
                None => index.remove(id),
            }
        }
        let journal = Journal::create(&files, state)?;
        let output = files.append_after(tally.bytes)?;
        let mut store = Self { output, journal, tally, index, files, added: 0, edited: 0, removed: 0 };
        store.compact()?;
        Ok(store)
    }

    pub fn total(&self) -> u64 {
        self.index.len() as u64
    }

    /// The ids of the file's lines, which are its posts until one is removed.
    pub fn ids(&self) -> Result<Vec<String>, Error> {
        lines::ids(&self.files.output)
    }

    /// Adds or replaces a post. `at` is the time of the event, for a service that replays them.
    pub fn put(&mut self, post: Post, at: Option<i64>) -> Result<(), Error> {
        let (id, line) = (key(&post.id), post.to_line());
        if self.is_replay(id, at) || self.index.has_line(id, &line) {
            return Ok(());
        }
        let is_edit = self.index.has(id);
        *(if is_edit { &mut self.edited } else { &mut self.added }) += 1;
        self.index.insert(&post, &line);
        // A post that comes back takes the place of its old line, if that is still there.
        if is_edit || self.journal.state.pending.contains_key(&id) {
            return self.change(id, Some(post), at);
        }
        self.tally.add(&line);
        self.output.write_all(&line).map_err(Error::io(&self.files.output))
    }

    pub fn remove(&mut self, id: &str, at: Option<i64>) -> Result<(), Error> {
        self.remove_key(key(id), at)
    }

    pub fn remove_account(&mut self, account: &str, at: Option<i64>) -> Result<(), Error> {
        self.index.posts_of(account).into_iter().try_for_each(|id| self.remove_key(id, at))
    }

    fn remove_key(&mut self, id: Key, at: Option<i64>) -> Result<(), Error> {
        if self.is_replay(id, at) || !self.index.has(id) {
            return Ok(());
        }
        self.index.remove(id);
        self.removed += 1;
        self.change(id, None, at)
    }

    /// An event from before a post's last change would undo it.
    fn is_replay(&self, id: Key, at: Option<i64>) -> bool {
        at.zip(self.journal.state.changed_at.get(&id)).is_some_and(|(at, &changed)| at < changed)
    }

    fn change(&mut self, id: Key, post: Option<Post>, at: Option<i64>) -> Result<(), Error> {
        self.journal.record(Entry::Change { id, post, at })?;
        let is_due = self.journal.state.pending.len() > FEWEST_CHANGES + self.index.len() / 8;
        if is_due { self.compact() } else { Ok(()) }
    }

    pub fn position<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.journal.state.positions.get(name)?).ok()
    }

    /// Notes that everything up to `position` has been dealt with.
    pub fn note(&mut self, name: &str, position: impl Serialize) -> Result<(), Error> {
        let mark = self.tally.mark();
        if self.journal.state.marks != [mark] {
            self.output.sync_data().map_err(Error::io(&self.files.output))?;
            self.journal.record(Entry::Written(mark))?;
        }
        self.journal.record(Entry::Position(name.to_owned(), serde_json::json!(position)))
    }

    /// Carries the waiting changes into the file, and starts a short journal.
    pub fn compact(&mut self) -> Result<(), Error> {
        if self.journal.state.pending.is_empty() {
            self.output.sync_data().map_err(Error::io(&self.files.output))?;
        } else {
            self.tally = lines::rewrite(&self.files.output, &self.files.draft(), &self.journal.state.pending)?;
            // After a kill on either side of the rename, the journal knows the file that is there.
            self.journal.record(Entry::Drafted(self.tally.mark()))?;
            self.journal.sync()?;
            self.files.replace(&self.files.output)?;
            self.output = self.files.append_after(self.tally.bytes)?;
        }
        self.journal.restart(&self.files, self.tally.mark())
    }

    /// Closes after a failure. A run that never got going, as with a wrong URL, leaves no files behind.
    pub fn abandon(mut self) -> Result<(), Error> {
        if self.tally.bytes == 0 && self.journal.state.positions.is_empty() {
            drop((self.output, self.journal));
            return self.files.discard();
        }
        self.compact()
    }
}
