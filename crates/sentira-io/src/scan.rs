//! Streams some of a table's columns through workers, and hands what they make to one consumer, in order.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::{
    batch::Batch,
    error::{Error, RowError},
    options::OtherColumn,
    table::Table,
    wanted::Wanted,
};

/// Each worker has about this many batches between two waits for the others.
const BATCHES_A_WORKER: usize = 8;

/// What a finished scan met.
#[derive(Debug, Default)]
pub struct Scanned {
    /// How many rows there were, good or bad.
    pub rows: u64,
    /// How many could not be read, and were passed over.
    pub bad_rows: u64,
    /// The first of those.
    pub first_bad_row: Option<RowError>,
}

/// What a worker made of a batch.
struct Part<T> {
    made: T,
    bad_rows: Vec<RowError>,
    present: Vec<bool>,
}

impl Table {
    /// Calls `read` with each row's texts and then its `others`, on rayon's current thread pool. It adds to a
    /// value that starts anew with each batch of rows, and `take` is given those in the table's order.
    pub fn scan<W: Send, T: Default + Send, E: From<Error> + Send>(
        self,
        others: &[OtherColumn],
        keep_going: bool,
        worker: impl Fn() -> W,
        read: impl Fn(&mut W, &[&str], &mut T) + Sync,
        mut take: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<Scanned, E> {
        let Self { layout, mut records, .. } = self;
        let wanted = Wanted::new(&layout, others, keep_going)?;
        let workers = Vec::from_iter((0..rayon::current_num_threads()).map(|_| Mutex::new(worker())));
        let work = |worker: &Mutex<W>, batch: &mut Batch| {
            let mut worker = worker.lock().unwrap_or_else(PoisonError::into_inner);
            let mut part = Part { made: T::default(), bad_rows: Vec::new(), present: vec![false; others.len()] };
            wanted.for_each_row(batch, &mut part.present, |row| match row {
                Ok(cells) => read(&mut worker, cells, &mut part.made),
                Err(bad) => part.bad_rows.push(bad),
            })?;
            Ok(part)
        };
        let (round, mut has_ended) = (BATCHES_A_WORKER * workers.len(), false);
        let (mut scanned, mut present) = (Scanned::default(), vec![false; others.len()]);
        let (mut batches, mut parts) = (Vec::new(), Vec::<Result<Part<T>, Error>>::new());
        // A failure to read waits its turn behind any fault in the rows before it.
        let mut read_whole = Ok(());
        while !(has_ended && batches.is_empty() && parts.is_empty()) {
            // One thread reads ahead and another consumes, and each then joins the workers.
            let mut read_ahead = || {
                let mut next = Vec::new();
                while next.len() < round && !has_ended {
                    let mut batch = Batch::default();
                    read_whole = records.next_batch(&mut batch);
                    has_ended = read_whole.is_err() || batch.records.is_empty();
                    next.extend((!has_ended).then_some(batch));
                }
                next
            };
            let consume = || {
                parts.drain(..).try_for_each(|part| {
                    let Part { made, bad_rows, present: own } = part?;
                    present.iter_mut().zip(own).for_each(|(ever, now)| *ever |= now);
                    scanned.bad_rows += bad_rows.len() as u64;
                    scanned.first_bad_row = scanned.first_bad_row.take().or(bad_rows.into_iter().next());
                    take(made)
                })
            };
            let own = || &workers[rayon::current_thread_index().unwrap_or(0) % workers.len()];
            let work_all = || batches.par_iter_mut().with_max_len(1).map(|batch| work(own(), batch)).collect();
            let (taken, (next, made)) = rayon::join(consume, || rayon::join(&mut read_ahead, work_all));
            taken?;
            (batches, parts) = (next, made);
        }
        read_whole.and_then(|()| wanted.check_present(&present))?;
        Ok(Scanned { rows: records.rows, ..scanned })
    }
}
