//! What a run must know of the ones before it, as JSON Lines that are only added to.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::digest::{Key, Mark};
use super::files::Files;
use crate::Error;
use crate::post::Post;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    /// The URL and filters. Its name carries the journal's version.
    CollectionV1(String),
    /// The output begins like this.
    Written(Mark),
    /// Or else like this, if the draft has taken its place.
    Drafted(Mark),
    Position(String, Value),
    /// A post is to be replaced, or removed.
    Change {
        id: Key,
        post: Option<Post>,
        at: Option<i64>,
    },
    /// What is kept of a change once it is in the file.
    ChangedAt(Key, i64),
}

/// The sum of the entries.
#[derive(Default)]
pub(super) struct State {
    pub collection: String,
    pub marks: Vec<Mark>,
    pub positions: BTreeMap<String, Value>,
    pub pending: BTreeMap<Key, Option<Post>>,
    pub changed_at: HashMap<Key, i64>,
}

impl State {
    pub fn new(collection: String, mark: Mark) -> Self {
        Self { collection, marks: vec![mark], ..Self::default() }
    }

    /// `None` if there is no journal, or it is not one.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let bytes = fs::read(path).map_err(Error::io(path))?;
        let mut state = Self::default();
        // A kill may have cut the last line short.
        for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            let Ok(entry) = serde_json::from_slice(line) else { return Ok(None) };
            state.apply(entry);
        }
        Ok(Some(state).filter(|state| !state.marks.is_empty()))
    }

    fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::CollectionV1(collection) => self.collection = collection,
            Entry::Written(mark) => self.marks = vec![mark],
            Entry::Drafted(mark) => self.marks.push(mark),
            Entry::Position(name, position) => _ = self.positions.insert(name, position),
            Entry::Change { id, post, at } => {
                self.pending.insert(id, post);
                self.changed_at.extend(at.map(|at| (id, at)));
            }
            Entry::ChangedAt(id, at) => _ = self.changed_at.insert(id, at),
        }
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        std::iter::once(Entry::CollectionV1(self.collection.clone()))
            .chain(self.marks.iter().take(1).copied().map(Entry::Written))
            .chain(self.marks.iter().skip(1).copied().map(Entry::Drafted))
            .chain(self.positions.iter().map(|(name, position)| Entry::Position(name.clone(), position.clone())))
            .chain(self.pending.iter().map(|(&id, post)| Entry::Change { id, post: post.clone(), at: None }))
            .chain(self.changed_at.iter().map(|(&id, &at)| Entry::ChangedAt(id, at)))
    }
}

pub(super) struct Journal {
    pub state: State,
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Replaces the journal with the fewest entries that give `state`.
    pub fn create(files: &Files, state: State) -> Result<Self, Error> {
        let path = files.journal();
        let write_draft = || {
            let mut draft = BufWriter::new(File::create(files.draft())?);
            state.entries().try_for_each(|entry| write_entry(&mut draft, &entry))?;
            draft.into_inner()?.sync_data()
        };
        write_draft().map_err(Error::io(&path))?;
        files.replace(&path)?;
        Ok(Self { state, file: File::options().append(true).open(&path).map_err(Error::io(&path))?, path })
    }

    /// Starts again from an output that has every change in it.
    pub fn restart(&mut self, files: &Files, mark: Mark) -> Result<(), Error> {
        let state = State { marks: vec![mark], pending: BTreeMap::new(), ..std::mem::take(&mut self.state) };
        *self = Self::create(files, state)?;
        Ok(())
    }

    pub fn record(&mut self, entry: Entry) -> Result<(), Error> {
        write_entry(&mut self.file, &entry).map_err(Error::io(&self.path))?;
        self.state.apply(entry);
        Ok(())
    }

    pub fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(Error::io(&self.path))
    }
}

fn write_entry(file: &mut impl Write, entry: &Entry) -> io::Result<()> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    file.write_all(&line)
}
