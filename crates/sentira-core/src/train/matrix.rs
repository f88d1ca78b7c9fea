//! How often each term occurs in each row. It holds nothing that depends on labels or on which rows
//! are trained on, so one matrix serves every fold.

use std::cmp::Reverse;

use crate::{
    features::{Bag, Lists, TermReader, Terms},
    storage::Key,
    text::Fields,
};

/// One kind of term in one field.
pub(crate) struct Matrix {
    pub field: usize,
    pub terms: Terms,
    /// Each term's key, commonest first so that the weights most used lie together.
    pub keys: Vec<Key>,
    starts: Vec<usize>,
    ids: Vec<u32>,
    counts: Vec<u8>,
}

impl Matrix {
    /// Terms in fewer than `min_rows` of all the rows can reach that in no fold, and are left out.
    pub fn new(
        read_row: impl Fn(usize, &mut Fields),
        rows: usize,
        lists: &Lists,
        (field, terms): (usize, Terms),
        min_rows: u32,
    ) -> Self {
        let (mut fields, mut reader, mut bag) = (Fields::default(), TermReader::default(), Bag::default());
        let (mut dictionary, mut found) = (Dictionary::default(), Vec::new());
        let (mut starts, mut ids, mut counts) = (vec![0], Vec::new(), Vec::new());
        for row in 0..rows {
            read_row(row, &mut fields);
            dictionary.number(reader.read(&terms, lists, fields.doc(), fields.tokens()[field].clone()), &mut found);
            bag.fill(&found, dictionary.keys.len());
            ids.extend(bag.iter().map(|(id, _)| id));
            counts.extend(bag.iter().map(|(_, count)| count));
            starts.push(ids.len());
        }
        let mut matrix = Self { field, terms, keys: dictionary.keys, starts, ids, counts };
        drop(dictionary.slots);
        matrix.renumber(min_rows);
        matrix
    }

    fn renumber(&mut self, min_rows: u32) {
        let mut rows = vec![0u32; self.keys.len()];
        self.ids.iter().for_each(|&id| rows[id as usize] += 1);
        let mut kept: Vec<_> = (0..rows.len() as u32).filter(|&id| rows[id as usize] >= min_rows).collect();
        // Only the rough order matters, and a stable sort on few values is quick.
        kept.sort_by_key(|&id| Reverse(rows[id as usize].ilog2()));
        let mut new_ids = rows;
        new_ids.fill(u32::MAX);
        kept.iter().zip(0..).for_each(|(&old, new)| new_ids[old as usize] = new);
        self.keys = kept.iter().map(|&id| self.keys[id as usize]).collect();
        let (mut read, mut written) = (0, 0);
        for end in &mut self.starts[1..] {
            for entry in read..*end {
                (self.ids[written], self.counts[written]) = (new_ids[self.ids[entry] as usize], self.counts[entry]);
                written += usize::from(self.ids[written] != u32::MAX);
            }
            (read, *end) = (*end, written);
        }
        self.ids.truncate(written);
        self.counts.truncate(written);
        self.ids.shrink_to_fit();
    }

    /// A row's terms with their counts.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (u32, u8)> + Clone {
        let entries = self.starts[row]..self.starts[row + 1];
        self.ids[entries.clone()].iter().copied().zip(self.counts[entries].iter().copied())
    }

    /// Each of these terms as people would write it, from the first row that has it.
    pub fn names(&self, read_row: impl Fn(usize, &mut Fields), lists: &Lists, ids: &[u32]) -> Vec<String> {
        let mut first_rows = vec![0; self.keys.len()];
        for row in (0..self.starts.len() - 1).rev() {
            self.row(row).for_each(|(id, _)| first_rows[id as usize] = row as u32);
        }
        let (mut fields, mut reader) = (Fields::default(), TermReader::default());
        let (mut order, mut names) = (Vec::from_iter(0..ids.len()), vec![String::new(); ids.len()]);
        let first_row = |&index: &usize| first_rows[ids[index] as usize] as usize;
        order.sort_by_key(first_row);
        for in_row in order.chunk_by(|a, b| first_row(a) == first_row(b)) {
            read_row(first_row(&in_row[0]), &mut fields);
            let tokens = fields.tokens()[self.field].clone();
            reader.read(&self.terms, lists, fields.doc(), tokens.clone());
            for &index in in_row {
                let name =
                    reader.name(&self.terms, lists, fields.doc(), tokens.clone(), self.keys[ids[index] as usize]);
                names[index] = name.expect("the row has the term");
            }
        }
        names
    }
}

/// Numbers keys as they come. It is not a library's map so that a whole text's cache misses can overlap.
#[derive(Default)]
struct Dictionary {
    keys: Vec<Key>,
    /// A key's bits and its id plus one, or zeros.
    slots: Vec<(u64, u32)>,
}

impl Dictionary {
    fn number(&mut self, keys: &[Key], ids: &mut Vec<u32>) {
        if 3 * (self.keys.len() + keys.len()) >= 2 * self.slots.len() {
            self.grow(keys.len());
        }
        ids.clear();
        ids.extend(keys.iter().map(|key| {
            let (bits, id) = self.slots[key.bucket(self.slots.len())];
            id & u32::from(bits == key.bits()).wrapping_neg()
        }));
        for (id, &key) in ids.iter_mut().zip(keys) {
            if *id == 0 {
                let slot = find(&mut self.slots, key);
                if slot.1 == 0 {
                    self.keys.push(key);
                    *slot = (key.bits(), self.keys.len() as u32);
                }
                *id = slot.1;
            }
            *id -= 1;
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let old = std::mem::replace(&mut self.slots, vec![(0, 0); (3 * (self.keys.len() + more)).max(1 << 10)]);
        // Slots are in the order of their keys' buckets, so this writes straight through memory.
        for (bits, id) in old.into_iter().filter(|&(_, id)| id != 0) {
            *find(&mut self.slots, Key::from_bits(bits)) = (bits, id);
        }
    }
}

/// The slot that has the key, or the empty one where it belongs.
#[inline]
fn find(slots: &mut [(u64, u32)], key: Key) -> &mut (u64, u32) {
    let mut index = key.bucket(slots.len());
    while slots[index].1 != 0 && slots[index].0 != key.bits() {
        index = if index + 1 == slots.len() { 0 } else { index + 1 };
    }
    &mut slots[index]
}
