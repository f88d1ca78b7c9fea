//! Scores rows that are in memory, for Python and the server.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use sentira_io::{Added, Annotator, Results};

use crate::analysis::{Analysis, Worker};

/// A worker's memory grows with its longest text, so one that has met a longer than this is not kept.
const LONG_TEXT: usize = 1 << 16;
const MOST_ROWS: usize = 1 << 14;
/// With this many shares to a thread, none waits long for the others.
const SHARES: usize = 16;
/// Scoring this much takes about a tenth of a millisecond, and parsing it ten times that.
const QUICK_BYTES: usize = 2048;

self_cell::self_cell! {
    struct Seated {
        owner: Arc<Analysis>,
        #[not_covariant]
        dependent: Worker,
    }
}

/// An analysis that any thread may use, with workers that are kept from one call to the next.
pub struct Engine {
    analysis: Arc<Analysis>,
    /// How it writes rows.
    pub results: Results,
    /// How many cells a row has.
    pub width: usize,
    idle: Mutex<Vec<Seated>>,
}

impl Engine {
    pub(crate) fn new(analysis: Analysis, width: usize, results: fn(&[Added]) -> Results) -> Self {
        Self { results: results(&analysis.added()), analysis: analysis.into(), width, idle: Mutex::default() }
    }

    /// Whether this many bytes are scored too soon for it to be worth leaving the thread.
    pub fn is_quick(&self, bytes: usize) -> bool {
        let Analysis { model, lists, translation, .. } = &*self.analysis;
        let parses = lists.aspects || model.needs_parse();
        !translation.is_wanted() && !self.is_slow() && bytes <= if parses { QUICK_BYTES / 10 } else { QUICK_BYTES }
    }

    /// Whether it runs a transformer, which uses rayon's threads however few the rows.
    pub fn is_slow(&self) -> bool {
        self.analysis.model.is_slow()
    }

    /// How many of these rows a thread of rayon's should take at a time.
    pub fn share(&self, rows: usize) -> usize {
        // A translator is started for each, and a transformer divides them again.
        let shares = if self.analysis.translation.is_wanted() || self.is_slow() { 1 } else { SHARES };
        rows.div_ceil(shares * rayon::current_num_threads()).clamp(1, MOST_ROWS)
    }

    /// The results of rows whose cells come end to end, by this thread.
    pub fn score(&self, cells: &[&str]) -> Result<Vec<u8>> {
        self.score_while(cells, &|_| true)
    }

    /// `has_room` is told how many bytes each row's results take. Once it says no, the rest are left out.
    fn score_while(&self, cells: &[&str], has_room: &impl Fn(usize) -> bool) -> Result<Vec<u8>> {
        // Waiting could last for ever in a process that was forked while another thread held the lock.
        let idle = || (0..1000).find_map(|_| self.idle.try_lock().ok());
        let kept = idle().and_then(|mut idle| idle.pop());
        let mut seated = kept.unwrap_or_else(|| Seated::new(self.analysis.clone(), |analysis| analysis.worker()));
        let (rows, mut out) = (cells.chunks(self.width), Vec::with_capacity(160 * cells.len()));
        let scored = seated.with_dependent_mut(|_, worker| {
            worker.preview(&mut rows.clone().map(|row| row.iter().map(|&cell| cell.to_owned()).collect()))?;
            let mut written = 0;
            for row in rows {
                self.results.write_row(&mut out, |fields| worker.annotate(row, fields))?;
                if !has_room(out.len() - std::mem::replace(&mut written, out.len())) {
                    break;
                }
            }
            Ok::<_, String>(())
        });
        if let Some(mut idle) = cells.iter().all(|cell| cell.len() <= LONG_TEXT).then(idle).flatten() {
            idle.push(seated);
        }
        scored.map(|()| out).map_err(|problem| anyhow!(problem))
    }

    /// The same by rayon's threads, in parts.
    pub fn score_in_parts(&self, cells: &[&str], has_room: impl Fn(usize) -> bool + Sync) -> Result<Vec<Vec<u8>>> {
        let share = self.width * self.share(cells.len() / self.width);
        cells.par_chunks(share).with_max_len(1).map(|own| self.score_while(own, &has_room)).collect()
    }
}
