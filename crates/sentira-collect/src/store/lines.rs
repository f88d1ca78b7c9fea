//! Passes over the whole output.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use super::digest::{Key, Mark, Tally, key};
use super::index::Index;
use crate::Error;
use crate::post::Post;

const BUFFER_BYTES: usize = 1 << 16;

/// Indexes a file that begins as one of the `marks` says, and has only posts after that.
pub(super) fn verify(path: &Path, marks: &[Mark]) -> Result<(Index, Tally), Error> {
    let is_marked = |tally: &Tally| marks.iter().any(|mark| mark.bytes == tally.bytes && *mark == tally.mark());
    let (mut index, mut tally) = (Index::default(), Tally::new());
    let mut is_known = is_marked(&tally);
    for_each_post(path, |post, line| {
        index.insert(&post, line);
        tally.add(line);
        is_known |= is_marked(&tally);
        Ok(())
    })?;
    if is_known { Ok((index, tally)) } else { Err(Error::Altered(path.to_owned())) }
}

pub(super) fn ids(path: &Path) -> Result<Vec<String>, Error> {
    let mut ids = Vec::new();
    for_each_post(path, |post, _| {
        ids.push(post.id);
        Ok(())
    })?;
    Ok(ids)
}

/// Copies the file to `draft` with the changes made. Making them a second time changes nothing more.
pub(super) fn rewrite(path: &Path, draft: &Path, changes: &BTreeMap<Key, Option<Post>>) -> Result<Tally, Error> {
    let mut copy = BufWriter::with_capacity(BUFFER_BYTES, File::create(draft).map_err(Error::io(draft))?);
    let mut tally = Tally::new();
    let mut write = |line: &[u8]| {
        tally.add(line);
        copy.write_all(line).map_err(Error::io(draft))
    };
    let mut changes: BTreeMap<_, _> = changes.iter().collect();
    for_each_post(path, |post, line| match changes.remove(&key(&post.id)) {
        None => write(line),
        Some(Some(edited)) => write(&edited.to_line()),
        Some(None) => Ok(()),
    })?;
    // A power cut can keep an edit and lose the line that it was for.
    changes.into_values().flatten().try_for_each(|post| write(&post.to_line()))?;
    copy.flush().and_then(|()| copy.get_ref().sync_data()).map_err(Error::io(draft))?;
    Ok(tally)
}

/// Visits each whole line. A last one that is the start of a post is what a kill leaves, and is passed over.
fn for_each_post(path: &Path, mut visit: impl FnMut(Post, &[u8]) -> Result<(), Error>) -> Result<(), Error> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(Error::io(path))?);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line).map_err(Error::io(path))? > 0 {
        match (serde_json::from_slice(&line), line.ends_with(b"\n")) {
            (Ok(post), true) => visit(post, &line)?,
            (Ok(_), false) => {}
            (Err(error), false) if error.is_eof() && line.starts_with(b"{") => {}
            (Err(_), _) => return Err(Error::Altered(path.to_owned())),
        }
        line.clear();
    }
    Ok(())
}
