//! Scores every row, and notes which phrases it has. Only those that recur in a sample are looked
//! for, so memory does not grow with the number of different phrases.

use std::{cmp::Reverse, ops::Range};

use rayon::prelude::*;
use sentira_core::text::Kind;

use super::{
    compounds::{Compounds, Neighbours},
    grams::{Gram, for_each_gram},
    reader::Reader,
    words::Role,
};
use crate::{
    scoring::{Scoring, Verdict},
    side::Side,
};

const SAMPLE_BYTES: usize = 16 << 20;
const MOST_CHINESE_ROWS: usize = 20_000;
const MOST_CANDIDATES: usize = 200_000;
/// With more groups than this, their names are not worth looking for in the texts.
const MOST_NAMES: usize = 2000;

/// A candidate, and the side of the sentence that it is in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mention(u32);

impl Mention {
    pub fn candidate(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn side(self) -> Side {
        Side::ALL[self.0 as usize & 3]
    }
}

pub(crate) struct Index<'a> {
    pub scoring: &'a Scoring<'a>,
    pub verdicts: Vec<Verdict>,
    /// `None` for one that only names a group.
    pub(super) candidates: Vec<Option<Gram>>,
    /// How many phrases each row has on each side.
    pub(super) sizes: Vec<[u32; 3]>,
    pub(super) compounds: Compounds,
    mentions: Vec<Mention>,
    ends: Vec<usize>,
}

/// A run of rows for each thread, since each builds up a lexicon of its own.
fn parts(rows: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let count = rayon::current_num_threads().min(rows.div_ceil(500)).max(1);
    (0..count).into_par_iter().map(move |part| rows * part / count..rows * (part + 1) / count)
}

impl<'a> Index<'a> {
    /// `names` are the groups': to name a product is not to praise it.
    pub fn new(scoring: &'a Scoring<'a>, names: &[&String]) -> Self {
        let sample = sample(scoring);
        let compounds = compounds(scoring, &sample);
        let keys = recurring_keys(scoring, &compounds, &sample);
        let numbers: foldhash::HashMap<u64, u32> = keys.iter().copied().zip(0..).collect();
        let empty = || Self {
            scoring,
            verdicts: Vec::new(),
            candidates: vec![None; keys.len()],
            sizes: Vec::new(),
            compounds: compounds.clone(),
            mentions: Vec::new(),
            ends: Vec::new(),
        };
        let mut index =
            parts(scoring.rows.len()).map(|rows| empty().with_rows(rows, &numbers)).reduce(empty, Self::join);

        let mut reader = Reader::new(scoring, &compounds);
        let names = names.iter().filter(|_| names.len() <= MOST_NAMES);
        let named: Vec<_> = names.map(|name| reader.stems_of_name(name)).collect();
        let in_any: foldhash::HashSet<_> = named.iter().flatten().collect();
        let is_name = |gram: &mut Gram| {
            gram.content().all(|stem| in_any.contains(&stem))
                && named.iter().any(|stems| gram.content().all(|stem| stems.contains(&stem)))
        };
        index.candidates.iter_mut().for_each(|candidate| _ = candidate.take_if(is_name));
        index
    }

    fn with_rows(mut self, rows: Range<usize>, numbers: &foldhash::HashMap<u64, u32>) -> Self {
        let (mut reader, mut own) = (Reader::new(self.scoring, &self.compounds), Vec::new());
        for row in rows {
            let mut sizes = [0; 3];
            self.verdicts.push(reader.read_row(row, |sentence| {
                for_each_gram(sentence.words, |gram, _| {
                    sizes[sentence.side as usize] += 1;
                    if let Some(&number) = numbers.get(&gram.key()) {
                        self.candidates[number as usize].get_or_insert(gram);
                        own.push(Mention(number << 2 | sentence.side as u32));
                    }
                });
            }));
            own.sort_unstable();
            own.dedup();
            self.mentions.append(&mut own);
            self.ends.push(self.mentions.len());
            self.sizes.push(sizes);
        }
        drop(reader);
        self
    }

    fn join(mut self, later: Self) -> Self {
        if self.verdicts.is_empty() {
            return later;
        }
        self.ends.extend(later.ends.iter().map(|end| self.mentions.len() + end));
        self.mentions.extend(later.mentions);
        self.verdicts.extend(later.verdicts);
        self.sizes.extend(later.sizes);
        self.candidates.iter_mut().zip(later.candidates).for_each(|(own, later)| *own = own.or(later));
        self
    }

    pub(super) fn mentions(&self, row: usize) -> &[Mention] {
        &self.mentions[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }
}

fn sample(scoring: &Scoring) -> Vec<usize> {
    let bytes: usize = scoring.rows.texts.iter().flat_map(|column| &column.cells).map(String::len).sum();
    let (share, mut rng) = (SAMPLE_BYTES as f64 / bytes as f64, fastrand::Rng::with_seed(0));
    (0..scoring.rows.len()).filter(|_| rng.f64() < share).collect()
}

fn compounds(scoring: &Scoring, sample: &[usize]) -> Compounds {
    let none = Compounds::new();
    let (mut reader, mut neighbours) = (Reader::new(scoring, &none), Neighbours::default());
    let has_han =
        |row: usize| scoring.rows.texts_of(row).iter().any(|text| text.contains(|own| ('一'..='鿿').contains(&own)));
    for &row in sample.iter().filter(|&&row| has_han(row)).take(MOST_CHINESE_ROWS) {
        reader.read_row(row, |sentence| {
            let (forms, mut before): (Vec<_>, _) = (sentence.typed.iter().collect(), None);
            for (word, place) in sentence.words {
                let is_free = word.role == Role::Content && forms[place.start].0 == Kind::Han;
                let form = is_free.then(|| forms[place.start].1);
                form.into_iter().for_each(|form| neighbours.add(before, form));
                before = form;
            }
        });
    }
    neighbours.compounds()
}

/// The keys that are in most rows of a sample, and in two at least.
fn recurring_keys(scoring: &Scoring, compounds: &Compounds, sample: &[usize]) -> Vec<u64> {
    let keys_of = |part: Range<usize>| {
        let (mut reader, mut keys, mut own) = (Reader::new(scoring, compounds), Vec::new(), Vec::new());
        for &row in &sample[part] {
            reader.read_row(row, |sentence| for_each_gram(sentence.words, |gram, _| own.push(gram.key())));
            own.sort_unstable();
            own.dedup();
            keys.append(&mut own);
        }
        keys
    };
    let mut keys: Vec<u64> = parts(sample.len()).flat_map_iter(keys_of).collect();
    keys.par_sort_unstable();
    let runs = keys.chunk_by(u64::eq).filter(|run| run.len() > 1);
    let mut counted: Vec<_> = runs.map(|run| (Reverse(run.len()), run[0])).collect();
    counted.sort_unstable();
    counted.into_iter().take(MOST_CANDIDATES).map(|(_, key)| key).collect()
}
