//! Streams a table through workers. Each in turn takes a batch, annotates it, and writes it when
//! those before it are written; so memory is one batch a thread, and one thread means just one.

use std::{
    io::Write,
    num::NonZeroUsize,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    thread,
};

use flate2::{Compression, write::GzEncoder};

use crate::{
    encode::{Encoder, Fields},
    error::{Error, RowError},
    output::Output,
    records::{Batch, Records},
    row::Row,
    source::share_read,
    table::{Layout, Table},
};

/// A batch this small means that the input is arriving slowly, or has ended.
const TRICKLE_BYTES: usize = 4096;
const BAD_ROWS_KEPT: usize = 5;

/// Gives a row its added fields.
pub trait Annotator {
    /// Gives each added field a value. There is a text for each text column, and none for a bad row.
    fn annotate(&mut self, texts: &[&str], fields: &mut Fields);
}

/// How to annotate a table.
#[derive(Clone, Debug)]
pub struct Job {
    /// The names of the added fields.
    pub added: Vec<String>,
    /// How many workers to run.
    pub threads: NonZeroUsize,
    /// Whether a bad row is passed on, instead of ending the run.
    pub keep_going: bool,
    /// Whether to leave unguarded the cells that a spreadsheet would run as formulas.
    pub exact: bool,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Rows read.
    pub rows: u64,
    /// The share of the file that has been read, unless it is a pipe.
    pub share: Option<f64>,
}

/// What a finished run met.
#[derive(Debug, Default)]
pub struct Totals {
    /// Rows with nothing in any of their columns, which were left out.
    pub blank_rows: u64,
    /// Cells that were given a leading apostrophe.
    pub guarded_cells: u64,
    /// The first few bad rows.
    pub first_bad_rows: Vec<RowError>,
}

struct Reading {
    records: Records,
    batches: u64,
    stopped: bool,
}

struct Writing {
    output: Output,
    batches: u64,
    totals: Totals,
    /// The first in the input's order; nothing is written after it.
    error: Option<Error>,
}

struct Run<'a> {
    layout: &'a Layout,
    encoder: Encoder<'a>,
    job: &'a Job,
    gzip: bool,
    progress: &'a (dyn Fn(Progress) + Sync),
    reading: Mutex<Reading>,
    writing: Mutex<Writing>,
    turn: Condvar,
}

/// Writes every row of `table` to `output` with its added fields, and returns each thread's annotator.
pub fn annotate<A: Annotator + Send>(
    table: Table,
    mut output: Output,
    job: &Job,
    annotator: impl Fn() -> A + Sync,
    progress: impl Fn(Progress) + Sync,
) -> Result<(Vec<A>, Totals), Error> {
    let Table { layout, records, .. } = table;
    let encoder = Encoder::new(&layout, &job.added, output.format, !job.exact)
        .map_err(|problem| Error::file(&layout.name, problem))?;
    let gzip = output.gzip;
    output.write(&if gzip { compressed(&encoder.header()) } else { encoder.header() })?;
    let reading = Mutex::new(Reading { records, batches: 0, stopped: false });
    let writing = Mutex::new(Writing { output, batches: 0, totals: Totals::default(), error: None });
    let run = Run { layout: &layout, encoder, job, gzip, progress: &progress, reading, writing, turn: Condvar::new() };

    let annotators = thread::scope(|scope| {
        let work = || run.work(annotator());
        // If the system gives fewer threads, those do the work.
        let helpers: Vec<_> =
            (1..job.threads.get()).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = work();
        let joined =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([own]).collect()
    });
    let blank_rows = lock(&run.reading).records.blank_rows;
    let Writing { output, totals, error, .. } = run.writing.into_inner().unwrap_or_else(PoisonError::into_inner);
    error.map_or_else(|| output.finish(), Err)?;
    Ok((annotators, Totals { blank_rows, ..totals }))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A gzip file may be many members end to end, so each worker compresses its own batch.
fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

impl Run<'_> {
    fn work<A: Annotator>(&self, mut annotator: A) -> A {
        let _release = ReleaseOnPanic(self);
        let (mut batch, mut out) = (Batch::default(), Vec::new());
        loop {
            let mut reading = lock(&self.reading);
            if reading.stopped || lock(&self.writing).error.is_some() {
                return annotator;
            }
            let read = reading.records.next_batch(&mut batch);
            reading.stopped = read.is_err() || batch.records.is_empty();
            let number = reading.batches;
            reading.batches += 1;
            let file = reading.records.source.file.as_ref();
            (self.progress)(Progress {
                rows: reading.records.rows,
                share: file.and_then(|file| share_read(file.as_file())),
            });
            // On a slow pipe nobody else may start a read, or an error here would wait for the next line.
            let _held = (batch.bytes.len() < TRICKLE_BYTES).then_some(reading);

            out.clear();
            let mut totals = Totals::default();
            let annotated = read.and_then(|()| self.annotate_batch(&batch, &mut annotator, &mut out, &mut totals));
            if self.gzip && !out.is_empty() {
                out = compressed(&out);
            }
            self.write_in_turn(number, &out, totals, annotated);
        }
    }

    fn annotate_batch(
        &self,
        batch: &Batch,
        annotator: &mut impl Annotator,
        out: &mut Vec<u8>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let (mut row, columns) = (Row::default(), self.layout.text_columns.len());
        for record in &batch.records {
            let texts: &[&str] = match row.decode(self.layout, batch, record) {
                Ok(()) if columns == 1 => &[row.text(self.layout, 0)],
                Ok(()) => &(0..columns).map(|field| row.text(self.layout, field)).collect::<Vec<_>>(),
                Err(fault) => {
                    let bad = RowError { file: self.layout.name.clone(), row: record.row, line: record.line, fault };
                    if !self.job.keep_going {
                        return Err(Error::Row(bad));
                    }
                    totals.first_bad_rows.extend((totals.first_bad_rows.len() < BAD_ROWS_KEPT).then_some(bad));
                    &[]
                }
            };
            let written = self.encoder.write_row(out, &row, |fields| annotator.annotate(texts, fields));
            totals.guarded_cells += written
                .map_err(|problem| Error::file(&format!("{}, row {}", self.layout.name, record.row), problem))?;
        }
        Ok(())
    }

    fn write_in_turn(&self, number: u64, out: &[u8], totals: Totals, annotated: Result<(), Error>) {
        let waiting = |writing: &mut Writing| writing.batches != number && writing.error.is_none();
        let mut writing = self.turn.wait_while(lock(&self.writing), waiting).unwrap_or_else(PoisonError::into_inner);
        if writing.error.is_none() {
            writing.error = writing.output.write(out).and(annotated).err();
            writing.batches += 1;
            writing.totals.guarded_cells += totals.guarded_cells;
            writing.totals.first_bad_rows.extend(totals.first_bad_rows);
            writing.totals.first_bad_rows.truncate(BAD_ROWS_KEPT);
        }
        self.turn.notify_all();
    }
}

/// If an annotator panics, the other workers must not wait for its batch for ever.
struct ReleaseOnPanic<'r, 'a>(&'r Run<'a>);

impl Drop for ReleaseOnPanic<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.0.writing).error = Some(Error::file(&self.0.layout.name, "a worker failed"));
            self.0.turn.notify_all();
        }
    }
}
