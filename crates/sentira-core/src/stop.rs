//! Stops long work from another thread.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// A request to stop. A thread that watches it unwinds at its next text, sentence or pass over the rows.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

struct Stopped;

thread_local! {
    static WATCHED: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

impl Stop {
    /// Makes the request.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Makes this thread watch it from now on.
    pub fn watch(&self) {
        WATCHED.set(Some(self.clone()));
    }

    /// Does work that may be stopped, on this thread or on those that it waits for. `None` if it was.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
        let caught = catch_unwind(AssertUnwindSafe(work));
        caught.map_err(|payload| payload.downcast::<Stopped>().unwrap_or_else(|other| resume_unwind(other))).ok()
    }
}

/// Unwinds if this thread watches a request that has been made.
#[inline]
pub fn check() {
    if WATCHED.with_borrow(|own| own.as_ref().is_some_and(|own| own.0.load(Ordering::Relaxed))) {
        // Unlike a panic, this prints nothing.
        resume_unwind(Box::new(Stopped));
    }
}
