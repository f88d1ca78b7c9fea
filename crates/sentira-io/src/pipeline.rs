//! Streams a table through workers. Each in turn takes a batch, annotates it, and leaves it to be
//! written in order by whichever finds the writer free; so one thread means just one.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    thread,
};

use crate::{
    added::Added,
    batch::{BATCH_BYTES, Batch},
    chain::Chain,
    columnar::render,
    encode::{Encoder, Fields},
    error::{Error, RowError},
    format::Format,
    layout::Layout,
    output::Output,
    row::Row,
    table::Table,
    writer::{Packed, Packing, Writer},
};

/// A batch this small means that the input is arriving slowly, or has ended.
const TRICKLE_BYTES: usize = 4096;
/// Workers run this many batches ahead of the writer, which for Parquet works in bursts.
const MOST_WAITING: u64 = 16;
const BAD_ROWS_KEPT: usize = 5;

/// Gives a row its added fields.
pub trait Annotator {
    /// Gives each added field a value. There is a text for each text column, and none for a bad row.
    /// An error says what is wrong with the row, and ends the run.
    fn annotate(&mut self, texts: &[&str], fields: &mut Fields) -> Result<(), String>;

    /// Sees the texts of the next rows that it will be given, less the bad ones, if it cares to. An error ends the run.
    fn preview(&mut self, _rows: &mut dyn Iterator<Item = Vec<String>>) -> Result<(), String> {
        Ok(())
    }
}

/// How to annotate a table.
#[derive(Clone, Debug)]
pub struct Job {
    /// The added fields.
    pub added: Vec<Added>,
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
    /// The share of the file that has been read, unless it is a pipe or there are several.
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
    records: Chain,
    batches: u64,
    stopped: bool,
}

/// A batch that is ready to write.
struct Done {
    rows: Packed,
    totals: Totals,
    result: Result<(), Error>,
}

struct Writing {
    /// Absent while a worker is writing with it.
    writer: Option<Writer>,
    /// How many batches have been written, and those that wait, by number.
    batches: u64,
    waiting: BTreeMap<u64, Done>,
    totals: Totals,
    /// The first in the input's order; nothing is written after it.
    error: Option<Error>,
}

struct Run<'a> {
    layout: &'a Layout,
    encoder: Encoder<'a>,
    job: &'a Job,
    packing: Packing,
    is_one_file: bool,
    progress: &'a (dyn Fn(Progress) + Sync),
    reading: Mutex<Reading>,
    writing: Mutex<Writing>,
    turn: Condvar,
}

/// Writes every row of `table` to `output` with its added fields, and returns each thread's annotator.
pub fn annotate<A: Annotator + Send>(
    mut table: Table,
    output: Output,
    job: &Job,
    annotator: impl Fn() -> A + Sync,
    progress: impl Fn(Progress) + Sync,
) -> Result<(Vec<A>, Totals), Error> {
    // Columns must be named before the first row is written.
    if !matches!(output.format, Format::JsonLines | Format::Json | Format::Conllu) {
        table.survey()?;
    }
    let Table { layout, records, .. } = table;
    let encoder = Encoder::new(&layout, &job.added, output.format, !job.exact)
        .map_err(|problem| Error::file(&layout.name, problem))?;
    let (writer, packing) = Writer::start(output, &encoder)?;
    let is_one_file = records.later.is_empty();
    let reading = Mutex::new(Reading { records, batches: 0, stopped: false });
    let writing = Mutex::new(Writing {
        writer: Some(writer),
        waiting: BTreeMap::new(),
        batches: 0,
        totals: Totals::default(),
        error: None,
    });
    let run = Run {
        layout: &layout,
        encoder,
        job,
        packing,
        is_one_file,
        progress: &progress,
        reading,
        writing,
        turn: Condvar::new(),
    };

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
    let Writing { writer, totals, error, .. } = run.writing.into_inner().unwrap_or_else(PoisonError::into_inner);
    error.map_or(Ok(()), Err)?;
    writer.map_or(Ok(()), Writer::finish)?;
    Ok((annotators, Totals { blank_rows, ..totals }))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Run<'_> {
    fn work<A: Annotator>(&self, mut annotator: A) -> A {
        let _release = ReleaseOnPanic(self);
        let (mut batch, mut usual_len) = (Batch::default(), 0);
        loop {
            let mut reading = lock(&self.reading);
            if reading.stopped || lock(&self.writing).error.is_some() {
                return annotator;
            }
            let read = reading.records.next_batch(&mut batch);
            reading.stopped = read.is_err() || batch.records.is_empty();
            let number = reading.batches;
            reading.batches += 1;
            let share = reading.records.current.share_read().filter(|_| self.is_one_file);
            (self.progress)(Progress { rows: reading.records.rows, share });
            // On a slow pipe nobody else may start a read, or an error here would wait for the next line.
            let held = (batch.arrays.is_none() && batch.bytes.len() < TRICKLE_BYTES).then_some(reading);

            let (mut rows, mut totals) = (Packed::with_capacity(usual_len), Totals::default());
            let annotated =
                read.and_then(|()| self.annotate_batch(&mut batch, &mut annotator, &mut rows.bytes, &mut totals));
            usual_len = (rows.bytes.len() * 5 / 4).min(16 * BATCH_BYTES);
            // The rows before a bad one are still written, where they can be.
            let packed = self.packing.pack(&mut rows, batch.arrays.as_ref(), number == 0);
            let result = annotated.and(packed.map_err(|problem| Error::file(&batch.file, problem)));
            let is_alone = held.is_some() || batch.bytes.len() > 16 * BATCH_BYTES;
            self.hand_in(number, Done { rows, totals, result }, if is_alone { 0 } else { MOST_WAITING });
        }
    }

    fn annotate_batch(
        &self,
        batch: &mut Batch,
        annotator: &mut impl Annotator,
        out: &mut Vec<u8>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        render(batch, self.layout, |column| column < self.encoder.own_columns())
            .map_err(|problem| Error::file(&batch.file, problem))?;
        let (mut row, columns) = (Row::default(), self.layout.text_columns.len());
        let texts_of = |record| {
            row.decode(self.layout, batch, record).ok()?;
            Some((0..columns).map(|field| row.text(self.layout, field).to_owned()).collect())
        };
        annotator
            .preview(&mut batch.records.iter().filter_map(texts_of))
            .map_err(|problem| Error::file(&batch.file, problem))?;
        for (record, number) in batch.records.iter().zip(batch.rows_before + 1..) {
            let texts: &[&str] = match row.decode(self.layout, batch, record) {
                Ok(()) if columns == 1 => &[row.text(self.layout, 0)],
                Ok(()) => &(0..columns).map(|field| row.text(self.layout, field)).collect::<Vec<_>>(),
                Err(fault) => {
                    let bad = RowError { file: batch.file.clone(), row: record.row, line: record.line, fault };
                    if !self.job.keep_going {
                        return Err(Error::Row(bad));
                    }
                    totals.first_bad_rows.extend((totals.first_bad_rows.len() < BAD_ROWS_KEPT).then_some(bad));
                    &[]
                }
            };
            let written = self.encoder.write_row(out, &row, number, |fields| annotator.annotate(texts, fields));
            totals.guarded_cells +=
                written.map_err(|problem| Error::file(&format!("{}, row {}", batch.file, record.row), problem))?;
        }
        Ok(())
    }

    /// Leaves a batch, writes any that are due, and returns once no more than `lead` are unwritten up to it.
    fn hand_in(&self, number: u64, done: Done, lead: u64) {
        let mut writing = lock(&self.writing);
        writing.waiting.insert(number, done);
        while writing.error.is_none()
            && writing.waiting.contains_key(&writing.batches)
            && let Some(mut writer) = writing.writer.take()
            && let Some((_, Done { rows, totals, result })) = writing.waiting.pop_first()
        {
            drop(writing);
            let written = writer.write(&rows).and(result);
            writing = lock(&self.writing);
            (writing.writer, writing.error) = (Some(writer), writing.error.take().or(written.err()));
            writing.batches += 1;
            writing.totals.guarded_cells += totals.guarded_cells;
            writing.totals.first_bad_rows.extend(totals.first_bad_rows);
            writing.totals.first_bad_rows.truncate(BAD_ROWS_KEPT);
            self.turn.notify_all();
        }
        drop(self.turn.wait_while(writing, |writing| writing.batches + lead <= number && writing.error.is_none()));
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
