//! One run's bounds. Every wait goes through here, so that none outlasts the time or the stop flag.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::filter::Filter;
use crate::store::Store;
use crate::{Ending, Error, Notice, Options, Summary};

/// The longest that a wait goes without looking at the bounds.
const TICK: Duration = Duration::from_millis(25);
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

/// What cuts the work short. A bound travels as an error does, so that `?` honours it.
pub(crate) enum Halt {
    Ended(Ending),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Step<T = ()> = Result<T, Halt>;

pub(crate) struct Run<'a> {
    pub options: &'a Options,
    pub filter: Filter,
    pub store: Store,
    pub malformed: u64,
    pub notify: &'a mut dyn FnMut(Notice),
    stop: &'a AtomicBool,
    started: Instant,
    reported: Instant,
}

impl<'a> Run<'a> {
    pub fn new(
        options: &'a Options,
        filter: Filter,
        store: Store,
        stop: &'a AtomicBool,
        notify: &'a mut dyn FnMut(Notice),
    ) -> Self {
        let now = Instant::now();
        Self { options, filter, store, malformed: 0, notify, stop, started: now, reported: now }
    }

    /// Does the work, and leaves the file in order however that ends.
    pub fn perform(mut self, work: impl FnOnce(&mut Self) -> Step) -> Result<Summary, Error> {
        let ending = match work(&mut self) {
            Ok(()) => Ending::Exhausted,
            Err(Halt::Ended(ending)) => ending,
            // A failed write may have left half a line, which the next run mends as it would after a kill.
            Err(Halt::Failed(error @ Error::Io { .. })) => return Err(error),
            Err(Halt::Failed(error)) => {
                self.store.abandon()?;
                return Err(error);
            }
        };
        self.store.compact()?;
        let Store { added, edited, removed, .. } = self.store;
        Ok(Summary { total: self.store.total(), added, edited, removed, malformed: self.malformed, ending })
    }

    /// Halts if the file is full.
    pub fn need_more(&self) -> Step {
        let is_full = self.options.count.is_some_and(|count| self.store.total() >= count);
        if is_full { Err(Halt::Ended(Ending::Count)) } else { Ok(()) }
    }

    /// Halts if the time is up or the flag is set.
    pub fn proceed(&mut self) -> Step {
        if self.reported.elapsed() >= PROGRESS_EVERY {
            self.reported = Instant::now();
            (self.notify)(Notice::Progress(self.store.total()));
        }
        if self.stop.load(Ordering::Relaxed) {
            Err(Halt::Ended(Ending::Stopped))
        } else if self.options.duration.is_some_and(|duration| self.started.elapsed() >= duration) {
            Err(Halt::Ended(Ending::Time))
        } else {
            Ok(())
        }
    }

    pub fn is_half_over(&self) -> bool {
        self.options.duration.is_some_and(|duration| self.started.elapsed() >= duration / 2)
    }

    pub fn sleep(&mut self, wait: Duration) -> Step {
        let start = Instant::now();
        while let Some(left) = wait.checked_sub(start.elapsed()) {
            self.proceed()?;
            thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    /// The next thing from another thread, or `None` if that has ended.
    pub fn receive<T>(&mut self, receiver: &Receiver<T>) -> Step<Option<T>> {
        loop {
            self.proceed()?;
            match receiver.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                received => return Ok(received.ok()),
            }
        }
    }

    /// Makes a blocking call on a thread of its own, which a halt leaves to finish or time out.
    pub fn wait_for<T: Send + 'static>(&mut self, call: impl FnOnce() -> T + Send + 'static) -> Step<T> {
        self.proceed()?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(call()));
        Ok(self.receive(&receiver)?.expect("the call answers unless it has panicked"))
    }
}
