//! Hashes that are saved. They are SHA-256, cut short: TLS brings it anyway, and no author can aim at another's.

use ring::digest::{Context, Digest, SHA256, digest};
use serde::{Deserialize, Serialize};

/// Stands for an id, an account or a line. Among five million, two are alike less than once in a million files.
pub(super) type Key = u64;

pub(super) fn key(bytes: impl AsRef<[u8]>) -> Key {
    shorten(digest(&SHA256, bytes.as_ref()))
}

fn shorten(digest: Digest) -> Key {
    digest.as_ref().iter().take(8).fold(0, |key, &byte| key << 8 | Key::from(byte))
}

/// How a file began when it was this long.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub bytes: u64,
    hash: Key,
}

/// The length and hash of a file that is growing.
pub(super) struct Tally {
    pub bytes: u64,
    hash: Context,
}

impl Tally {
    pub fn new() -> Self {
        Self { bytes: 0, hash: Context::new(&SHA256) }
    }

    pub fn add(&mut self, line: &[u8]) {
        self.bytes += line.len() as u64;
        self.hash.update(line);
    }

    pub fn mark(&self) -> Mark {
        Mark { bytes: self.bytes, hash: shorten(self.hash.clone().finish()) }
    }
}
