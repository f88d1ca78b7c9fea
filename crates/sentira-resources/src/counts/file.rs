//! Counts as a file: a line of JSON, then a line for each term with its count for each label, then an empty line.

use std::io::{self, BufRead, Write};

use sentira_core::storage::Key;
use serde::{Deserialize, Serialize};

use super::{Counting, Counts, MAX_PHRASE};
use crate::{ResourceError, fail};

const VERSION: u32 = 1;
const LONGEST_LINE: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Head {
    sentira_counts: u32,
    #[serde(flatten)]
    counting: Counting,
    /// Each label's name and rows.
    labels: Vec<(String, u64)>,
}

impl Counts {
    /// Writes every count, for [`Self::read`] or [`Self::merge`].
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let (labels, counting) = (self.in_order(), self.counting.clone());
        let rows = labels.iter().map(|label| (label.name.clone(), label.rows)).collect();
        writeln!(out, "{}", serde_json::to_string(&Head { sentira_counts: VERSION, counting, labels: rows })?)?;
        for term in self.terms.all().filter(|&term| super::count_in(&labels, term) > 0) {
            out.write_all(self.terms.words(term).join(" ").as_bytes())?;
            labels.iter().try_for_each(|label| write!(out, "\t{}", label.count(term)))?;
            writeln!(out)?;
        }
        writeln!(out)
    }

    /// The counts in a file.
    pub fn read(file: impl BufRead) -> Result<Self, ResourceError> {
        let mut lines = Lines { file, line: String::new() };
        let head = lines.head()?;
        let mut counts = Self::new(head.counting.clone());
        counts.take_in(&head, lines).map(|()| counts)
    }

    /// Adds the counts in a file, which must have been made in the same way.
    pub fn merge(&mut self, file: impl BufRead) -> Result<(), ResourceError> {
        let mut lines = Lines { file, line: String::new() };
        let head = lines.head()?;
        if head.counting != self.counting {
            return fail("it was counted with another --phrases, --negators or --plain than the rest; count it again");
        }
        self.take_in(&head, lines)
    }

    fn take_in(&mut self, head: &Head, mut lines: Lines<impl BufRead>) -> Result<(), ResourceError> {
        let labels = head.labels.iter().map(|(name, _)| self.label(name)).collect::<Result<Vec<_>, _>>()?;
        labels.iter().zip(&head.labels).for_each(|(&label, (_, rows))| self.labels[label].rows += rows.min(&(1 << 40)));
        for number in 2.. {
            let line = lines.next()?;
            if line.is_empty() {
                break;
            }
            let (term, cells) = line.split_once('\t').unwrap_or_default();
            let counts = cells.split('\t').map(str::parse).collect::<Result<Vec<u32>, _>>().unwrap_or_default();
            if counts.len() != labels.len() || term.split(' ').count() > MAX_PHRASE {
                return fail(format!("line {number} is damaged; count that shard again"));
            }
            let words = term.split(' ').map(|word| self.terms.word(Key::new(0, word.as_bytes()), || word));
            let term = Vec::from_iter(words).into_iter().reduce(|start, word| self.terms.phrase(start, word));
            let term = term.expect("a split has a part");
            labels.iter().zip(counts).for_each(|(&label, count)| self.labels[label].add(term, count));
        }
        match lines.next() {
            Ok(_) => fail("it goes on after its end; name each shard's file, rather than joining them"),
            Err(_) => Ok(()),
        }
    }
}

struct Lines<R> {
    file: R,
    line: String,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Result<&str, ResourceError> {
        self.line.clear();
        io::Read::take(&mut self.file, LONGEST_LINE)
            .read_line(&mut self.line)
            .or_else(|cause| fail(cause.to_string()))?;
        let line = self.line.strip_suffix('\n').map(|line| line.trim_end_matches('\r'));
        line.map_or_else(|| fail("it is cut short; copy it again"), Ok)
    }

    fn head(&mut self) -> Result<Head, ResourceError> {
        match self.next().ok().and_then(|line| serde_json::from_str::<Head>(line).ok()) {
            Some(head) if head.sentira_counts > VERSION => fail("a later release wrote it; upgrade Sentira"),
            Some(head) if head.labels.iter().all(|&(_, rows)| rows > 0) => Ok(head),
            _ => fail("it holds no counts; make them with `sentira lexicon build -o NAME.counts`"),
        }
    }
}
