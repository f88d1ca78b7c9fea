//! Cuts each label to the size of the smallest. The rows wait in a temporary file until all have been counted.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
};

const ROWS_AT_ONCE: usize = 4096;

/// A label's index, and the row's cells.
pub type Row = (usize, Vec<String>);

pub struct Spool(BufWriter<File>);

impl Spool {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self(BufWriter::new(file)))
    }

    pub fn push(&mut self, row: &Row) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, row)?;
        self.0.write_all(b"\n")
    }

    /// Gives `write` a random `wanted` of each label's rows, in their order. `counts` are how many each has.
    pub fn sample<const N: usize>(
        self,
        mut counts: [u64; N],
        (wanted, seed): (u64, u64),
        mut write: impl FnMut(&[Row]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut file = self.0.into_inner()?;
        file.rewind()?;
        let (mut rng, mut wanted, mut rows) = (fastrand::Rng::with_seed(seed), [wanted; N], Vec::new());
        for line in BufReader::new(file).lines() {
            let row @ (label, _): Row = serde_json::from_str(&line?)?;
            // Knuth's selection sampling.
            if rng.u64(..counts[label]) < wanted[label] {
                wanted[label] -= 1;
                rows.push(row);
            }
            counts[label] -= 1;
            if rows.len() == ROWS_AT_ONCE {
                write(&std::mem::take(&mut rows))?;
            }
        }
        write(&rows)
    }
}
