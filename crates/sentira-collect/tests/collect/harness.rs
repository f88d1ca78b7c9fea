//! An output file in a folder of its own, and runs on it.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use sentira_collect::{Error, Notice, Options, Summary, collect};
use serde_json::Value;
use tempfile::TempDir;

/// Quick retries, and a time bound that only a failing test reaches.
pub fn options(url: &str) -> Options {
    Options { duration: Some(Duration::from_secs(20)), first_retry: Duration::from_micros(100), ..Options::new(url) }
}

pub fn up_to(count: u64, url: &str) -> Options {
    Options { count: Some(count), ..options(url) }
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

pub struct Output {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl Output {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: folder.path().join("posts.jsonl"), folder }
    }

    pub fn journal(&self) -> PathBuf {
        self.folder.path().join("posts.jsonl.state/journal")
    }

    pub fn collect(&self, options: &Options) -> Result<Summary, Error> {
        collect(options, &self.path, &AtomicBool::new(false), |_| {})
    }

    /// The message of a run that must fail.
    pub fn refusal(&self, options: &Options) -> String {
        self.collect(options).unwrap_err().to_string()
    }

    pub fn notices(&self, options: &Options) -> (Summary, Vec<Notice>) {
        let mut notices = Vec::new();
        let summary = collect(options, &self.path, &AtomicBool::new(false), |notice| notices.push(notice)).unwrap();
        notices.retain(|notice| !matches!(notice, Notice::Progress(_) | Notice::PossibleGap(_)));
        (summary, notices)
    }

    /// Ends a run at its first retry without letting it tidy up, and shows `on_notice` what comes before.
    pub fn die_at_retry(&self, options: &Options, mut on_notice: impl FnMut(&Notice)) {
        let die = |notice| {
            on_notice(&notice);
            if matches!(notice, Notice::Retrying { .. }) {
                resume_unwind(Box::new(()));
            }
        };
        let ended = catch_unwind(AssertUnwindSafe(|| collect(options, &self.path, &AtomicBool::new(false), die)));
        assert!(ended.unwrap_err().is::<()>());
    }

    pub fn posts(&self) -> Vec<Value> {
        fs::read_to_string(&self.path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn column(&self, field: &str) -> Vec<String> {
        self.posts().iter().map(|post| post[field].as_str().unwrap_or("null").to_owned()).collect()
    }

    pub fn texts(&self) -> Vec<String> {
        self.column("text")
    }
}
