//! Hugging Face's cache, laid out as its own libraries do, so that each model is stored once.

mod download;

use std::{
    cell::OnceCell,
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use crate::error::{Result, require};
pub(crate) use download::hex;
use download::{Download, Failure};

const PARTIAL: &str = "sentira-";
/// A download that has not grown for this long was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

/// Where `hf:` names are looked for.
#[derive(Clone)]
pub struct Hub {
    /// The server's URL.
    pub endpoint: String,
    /// The folder that holds each model's.
    pub cache: PathBuf,
    /// For private and gated models. It goes to the endpoint alone.
    pub token: Option<String>,
    /// If nothing may be downloaded: why not, and what to do.
    pub offline: Option<String>,
    /// How long to wait for an answer, or for more of one.
    pub patience: Duration,
    /// Is told a file's name and size as its download starts.
    pub on_download: fn(&str, Option<u64>),
}

impl Hub {
    /// As the `HF_` variables say.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|own| !own.trim().is_empty());
        let is_set = |name| text(name).is_some_and(|own| ["1", "on", "yes", "true"].contains(&&*own.to_lowercase()));
        let user = env::home_dir().unwrap_or_default();
        let path = |name| {
            text(name).map(|own| Path::new(&own).strip_prefix("~").map_or(own.clone().into(), |rest| user.join(rest)))
        };
        let home = path("HF_HOME")
            .unwrap_or_else(|| path("XDG_CACHE_HOME").unwrap_or(user.join(".cache")).join("huggingface"));
        let saved = || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or(home.join("token"))).ok();
        let token = text("HF_TOKEN").or_else(saved).filter(|_| !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"));
        let offline = ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().find(|&name| is_set(name));
        let patience = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|own| own.parse::<u16>().ok());
        Self {
            endpoint: text("HF_ENDPOINT")
                .as_deref()
                .unwrap_or("https://huggingface.co")
                .trim_end_matches('/')
                .to_owned(),
            cache: path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")).unwrap_or(home.join("hub")),
            token: token.map(|own| own.trim().to_owned()).filter(|own| !own.is_empty()),
            offline: offline
                .map(|name| format!("{name} forbids downloads; unset it, or name a folder that holds the model")),
            patience: Duration::from_secs(patience.unwrap_or(30).into()),
            on_download: |_, _| {},
        }
    }
}

/// One revision of one model. What is in the cache is never asked for again, so results do not change between runs.
pub(crate) struct Repository<'a> {
    hub: &'a Hub,
    name: String,
    revision: String,
    folder: PathBuf,
    commit: OnceCell<String>,
    /// Why the server could not be reached. It is tried only once.
    unreachable: OnceCell<String>,
}

fn is_hash(text: &str, len: usize) -> bool {
    text.len() == len && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether it has at most this many parts, each safe in a path and in a URL.
fn is_plain(name: &str, parts: usize) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first != '.')
            && part.len() <= 96
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    name.split('/').count() <= parts && name.split('/').all(is_part)
}

impl<'a> Repository<'a> {
    pub fn new(hub: &'a Hub, name: &str) -> Result<Self> {
        let (name, revision) = name.split_once('@').unwrap_or((name, "main"));
        require(is_plain(name, 2) && is_plain(revision, 4), || {
            "that is no model's name; write hf:OWNER/NAME, and perhaps @REVISION after it".into()
        })?;
        let folder = hub.cache.join(format!("models--{}", name.replace('/', "--")));
        let known = fs::read_to_string(folder.join("refs").join(revision)).unwrap_or(revision.to_owned());
        let commit = if is_hash(known.trim(), 40) { known.trim().to_owned().into() } else { OnceCell::new() };
        Ok(Self {
            hub,
            name: name.to_owned(),
            revision: revision.to_owned(),
            folder,
            commit,
            unreachable: OnceCell::new(),
        })
    }

    pub fn lasting_name(&self) -> String {
        format!("{}@{}", self.name, self.commit.get().unwrap_or(&self.revision))
    }

    pub fn why_not_asked(&self) -> Option<&String> {
        self.hub.offline.as_ref().or(self.unreachable.get())
    }

    /// Where a file is, or where its absence is noted.
    fn place(&self, kind: &str, file: &str) -> Option<PathBuf> {
        Some(self.folder.join(kind).join(self.commit.get()?).join(file))
    }

    /// Whether the cache has a file, or a note that there is none.
    pub fn knows_of(&self, file: &str) -> bool {
        ["snapshots", ".no_exist"].iter().any(|kind| self.place(kind, file).is_some_and(|path| path.is_file()))
    }

    /// `None` if the model has no such file, or if it is not in the cache and cannot be asked for.
    pub fn file(&self, file: &str) -> Result<Option<PathBuf>> {
        if !self.knows_of(file) && self.why_not_asked().is_none() {
            let revision = self.commit.get().unwrap_or(&self.revision).replace('/', "%2F");
            match download::ask(self.hub, &format!("{}/{}", self.hub.endpoint, self.name), &revision, file) {
                Ok(Some(download)) => self.store(download, file)?,
                // The note only saves asking again, so a cache that cannot be written does without.
                Ok(None) => _ = self.place(".no_exist", file).map(|path| write_whole(&path, "")),
                Err(Failure::Unreachable(why)) => _ = self.unreachable.set(why),
                Err(Failure::Refused(why)) => return Err(why),
            }
        }
        Ok(self.place("snapshots", file).filter(|path| path.is_file()))
    }

    fn store(&self, download: Download, file: &str) -> Result<()> {
        let (commit, blobs) = (self.commit.get_or_init(|| download.commit.clone()), self.folder.join("blobs"));
        let unwritable = |error: io::Error| {
            format!(
                "cannot write to {}: {error}; make room there, or name another folder with HF_HUB_CACHE",
                self.hub.cache.display()
            )
        };
        remove_abandoned(&blobs);
        let mut partial = partial_in(&blobs).map_err(unwritable)?;
        let blob = download.save(partial.as_file_mut(), self.hub.patience).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => unwritable(error),
            _ => format!("the download of {file} failed ({error}); run the command again"),
        })?;
        let snapshot = self.folder.join("snapshots").join(commit);
        let place = || {
            fs::create_dir_all(&snapshot)?;
            partial.persist(blobs.join(&blob))?;
            link(&blob, &snapshot.join(file))?;
            if self.revision == *commit {
                Ok(())
            } else {
                write_whole(&self.folder.join("refs").join(&self.revision), commit)
            }
        };
        place().map_err(unwritable)
    }
}

fn partial_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(folder)?;
    // Unlike a temporary file's, its permissions are the usual ones, since users share caches.
    tempfile::Builder::new().prefix(PARTIAL).suffix(".incomplete").make_in(folder, |path| fs::File::create_new(path))
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|own| own.modified()).ok().and_then(|own| own.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) && age > Some(ABANDONED) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let mut partial = partial_in(path.parent().unwrap_or(path))?;
    partial.write_all(text.as_bytes())?;
    Ok(partial.persist(path).map(drop)?)
}

fn link(blob: &str, path: &Path) -> io::Result<()> {
    let target = Path::new("../../blobs").join(blob);
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(&target, path);
    #[cfg(not(unix))]
    let made = fs::hard_link(path.with_file_name(&target), path);
    // Another process may have got there first.
    made.or_else(|error| if path.is_file() { Ok(()) } else { Err(error) })
}
