//! Whole runs, against mock servers that each test starts on 127.0.0.1.

mod files;
mod harness;
mod jetstream;
mod kills;
mod mastodon;
mod mock;
mod requests;
