//! What stands in for the process's streams and signals, when Python or the server runs a command.

use std::{
    cell::RefCell,
    ffi::OsString,
    num::NonZeroUsize,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result};
use clap::{
    Args, FromArgMatches,
    builder::{PossibleValuesParser, TypedValueParser},
};
use rayon::{ThreadPool, ThreadPoolBuilder};
use sentira::Stop;
use sentira_io::Frame;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

/// A command's standard input, and what it prints.
#[derive(Default)]
pub struct Console {
    /// What is read if no file is named.
    pub(crate) frame: Option<Frame>,
    /// Ends the work early.
    pub stop: Stop,
    /// Results, and then notes.
    printed: Mutex<[String; 2]>,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Console>>> = const { RefCell::new(None) };
}

impl Console {
    /// One whose input is this.
    pub fn new(frame: Option<Frame>) -> Arc<Self> {
        Arc::new(Self { frame, ..Self::default() })
    }

    /// Does work with it, on threads that end with the work, and so are never missing from a forked process.
    /// Zero threads is one for each core.
    pub fn run<T: Send>(self: &Arc<Self>, threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = pool(Some(self.clone()), threads)?;
        Stop::catch(|| pool.install(work)).context("it was stopped")?
    }

    /// What would have gone to standard output, and to standard error.
    pub fn printed(&self) -> [String; 2] {
        std::mem::take(&mut self.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// This thread's, if it has one.
    pub(crate) fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    pub(crate) fn print(&self, is_note: bool, text: &str) {
        self.printed.lock().unwrap_or_else(PoisonError::into_inner)[usize::from(is_note)].push_str(text);
    }
}

pub fn threads_or_cores(threads: Option<u16>) -> NonZeroUsize {
    let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    threads.and_then(|own| NonZeroUsize::new(own.into())).unwrap_or_else(cores)
}

pub fn pool(console: Option<Arc<Console>>, threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).start_handler(move |_| {
        console.iter().for_each(|own| own.stop.watch());
        CURRENT.set(console.clone());
    });
    builder.build().context("cannot start the threads; ask for fewer with --threads")
}

/// Reads one command's options.
pub fn parse<T: Args + FromArgMatches>(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<T> {
    let command = T::augment_args(clap::Command::new("sentira").no_binary_name(true));
    Ok(T::from_arg_matches(&command.try_get_matches_from(arguments)?)?)
}

/// Reads an option's value as serde reads the same name in a file.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names.iter().copied())
        .try_map(|name| T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)))
}
