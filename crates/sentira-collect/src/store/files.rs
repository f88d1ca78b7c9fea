//! The output's place on disk: the folder beside it, the lock, and replacing by rename.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::Error;

pub(super) struct Files {
    pub output: PathBuf,
    folder: PathBuf,
    is_new: bool,
    /// A file of its own, since the others are replaced. The system releases it if the process dies.
    _lock: File,
}

impl Files {
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if !["jsonl", "ndjson", "json"].iter().any(|known| extension == *known) || path.exists() && !path.is_file() {
            return Err(Error::NotJsonLines(path.to_owned()));
        }
        // A link shares its target's lock, and a rewrite must replace the target.
        let output = if path.is_symlink() { path.canonicalize().map_err(Error::io(path))? } else { path.to_owned() };
        let folder = output.with_added_extension("state");
        if !folder.is_dir() {
            if has_content(&output) {
                return Err(Error::Foreign(output));
            }
            // Another collector may have made it just now.
            fs::create_dir(&folder).or_else(|e| if folder.is_dir() { Ok(()) } else { Err(Error::io(&output)(e)) })?;
        }
        let lock = File::options().create(true).append(true).read(true).open(folder.join("lock"));
        let lock = lock.map_err(Error::io(&folder))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { is_new: !output.exists(), output, folder, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::Busy(output)),
            Err(TryLockError::Error(cause)) => Err(Error::io(&folder)(cause)),
        }
    }

    pub fn journal(&self) -> PathBuf {
        self.folder.join("journal")
    }

    /// Where a replacement is written. Having one name, it is not left to pile up by kills.
    pub fn draft(&self) -> PathBuf {
        self.folder.join("draft")
    }

    pub fn has_content(&self) -> bool {
        has_content(&self.output)
    }

    /// Opens the output for adding to its first `bytes`, less any half line after them.
    pub fn append_after(&self, bytes: u64) -> Result<File, Error> {
        let open = || {
            let file = File::options().create(true).write(true).truncate(false).open(&self.output)?;
            if file.metadata()?.len() > bytes {
                file.set_len(bytes)?;
            }
            File::options().append(true).open(&self.output)
        };
        open().map_err(Error::io(&self.output))
    }

    /// Puts the draft in the place of `target`.
    pub fn replace(&self, target: &Path) -> Result<(), Error> {
        if let Ok(old) = target.metadata() {
            fs::set_permissions(self.draft(), old.permissions()).map_err(Error::io(target))?;
        }
        fs::rename(self.draft(), target).map_err(Error::io(target))?;
        // Keeps renames in order through a power cut, on the systems that can sync a folder.
        let _ = File::open(target.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Removes what this run made.
    pub fn discard(self) -> Result<(), Error> {
        if self.is_new {
            for file in [&self.output, &self.journal(), &self.folder.join("lock")] {
                fs::remove_file(file).map_err(Error::io(file))?;
            }
            // It stays if it holds anything else.
            let _ = fs::remove_dir(&self.folder);
        }
        Ok(())
    }
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}
