//! A trained model's weights. A blend of linear classifiers is linear too, so however many a
//! recipe has, a text's terms are looked up once and its outputs are a sum over them.

mod decoder;
mod tree;
mod view;

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

pub(crate) use decoder::{Decision, Decoder, softmax};
pub(crate) use tree::{Child, NEVER, Tree};
pub(crate) use view::{Counting, LANES, RowAdder, View};

use crate::{
    features::{Bag, Lists, TermReader, Terms},
    network::SUMMARY,
    storage::{Array, FormatError, Key, KeyTable, Sections},
    text::Doc,
};

/// One kind of term in one field, with every classifier's view of it side by side in each row.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Block {
    pub field: usize,
    pub terms: Terms,
    pub views: Vec<View>,
    /// How many terms it has.
    pub len: usize,
}

impl Block {
    /// The key of a block's term in the table that all blocks share.
    #[inline]
    pub fn key(index: usize, term: Key) -> Key {
        term.offset(index as u64)
    }
}

/// What is small enough to be stored as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub blocks: Vec<Block>,
    /// For each field, each number of the network's summary and each output; empty if there is no network.
    pub summary: Vec<f32>,
    /// For each of an encoder's numbers and each output; empty if there is none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub encoded: Vec<f32>,
    pub bias: Vec<f32>,
}

#[derive(Clone)]
pub(crate) struct Linear {
    pub layout: Layout,
    pub lists: Lists,
    keys: KeyTable,
    /// Each block's rows in turn, then [`LANES`] zeros.
    rows: Array<f32>,
    /// For each block, where its rows start and how they are summed.
    adders: Vec<(usize, RowAdder)>,
}

/// The memory that scoring needs.
#[derive(Default)]
pub(crate) struct Scratch {
    reader: TermReader,
    /// For each term of the text, its id; beyond the block's length if it has none.
    found: Vec<u32>,
    bag: Bag,
    sums: Vec<f32>,
}

impl Linear {
    pub fn new(layout: Layout, lists: Lists, keys: KeyTable, rows: Array<f32>) -> Self {
        let adders = layout.blocks.iter().scan(0, |start, block| {
            let adder = RowAdder::new(&block.views, layout.bias.len());
            Some((std::mem::replace(start, *start + block.len * adder.stride), adder))
        });
        Self { adders: adders.collect(), layout, lists, keys, rows }
    }

    /// One with no terms.
    pub fn dense(lists: Lists, summary: Vec<f32>, bias: Vec<f32>) -> Self {
        let layout = Layout { blocks: Vec::new(), summary, encoded: Vec::new(), bias };
        Self::new(layout, lists, KeyTable::of(&[]), vec![0.0; LANES].into())
    }

    /// How many terms it has weights for.
    pub fn len(&self) -> usize {
        self.layout.blocks.iter().map(|block| block.len).sum()
    }

    /// Adds the terms of each field's tokens to `outputs`, and shows `each` every block as it is done.
    #[inline(always)]
    fn read(
        &self,
        doc: &Doc,
        fields: &[Range<usize>],
        scratch: &mut Scratch,
        outputs: &mut [f32],
        mut each: impl FnMut(&Block, &[f32], &Scratch),
    ) {
        let mut last: Option<&Block> = None;
        for (index, (block, (start, adder))) in self.layout.blocks.iter().zip(&self.adders).enumerate() {
            let Scratch { reader, found, bag, sums } = scratch;
            if !last
                .replace(block)
                .is_some_and(|last| last.field == block.field && last.terms.shares_items(&block.terms))
            {
                reader.read_items(&block.terms, &self.lists, doc, fields[block.field].clone());
            }
            self.keys.get_all(reader.keys(&block.terms).iter().map(|&term| Block::key(index, term)), found);
            bag.fill(found, block.len);
            adder.add(bag.iter(), &self.rows[*start..], sums, outputs);
            each(block, &self.rows[*start..], scratch);
        }
    }

    /// Adds the terms of each field's tokens to `outputs`.
    pub fn add_terms(&self, doc: &Doc, fields: &[Range<usize>], scratch: &mut Scratch, outputs: &mut [f32]) {
        dispatch!(Level::new(), _ => self.read(doc, fields, scratch, outputs, |_, _, _| {}));
    }

    /// Calls `each` with the number of each term of the text, and what it adds to the only output.
    pub fn values(&self, doc: &Doc, fields: &[Range<usize>], scratch: &mut Scratch, mut each: impl FnMut(usize, f32)) {
        let mut first = 0;
        self.read(doc, fields, scratch, &mut [0.0], |block, rows, Scratch { bag, sums, .. }| {
            let (factors, shrinkage) = (block.views[0].counting.factors(), block.views[0].shrinkage(sums[0]));
            for (id, count) in bag.iter().map(|(id, count)| (id as usize, usize::from(count))) {
                each(first + id, shrinkage * factors[count] * rows[2 * id + 1]);
            }
            first += block.len;
        });
    }

    /// Adds a field's summary, or one word's share of it, to `outputs`.
    #[inline]
    pub fn add_summary(&self, field: usize, summary: &[f32; SUMMARY], outputs: &mut [f32]) {
        add_dense(summary, self.layout.summary.get(field * SUMMARY * outputs.len()..).unwrap_or_default(), outputs);
    }

    /// Adds to each token's pull what its terms add to the outputs, measured along `direction`.
    /// A term's part is shared equally among its occurrences and their tokens.
    pub fn pull(
        &self,
        doc: &Doc,
        fields: &[Range<usize>],
        scratch: &mut Scratch,
        direction: &[f64],
        pulls: &mut [f64],
    ) {
        let line = 1 + direction.len();
        self.read(
            doc,
            fields,
            scratch,
            &mut vec![0.0; direction.len()],
            |block, rows, Scratch { reader, found, bag, sums }| {
                let views = block.views.iter().zip(sums.chunks(line));
                let views: Vec<_> =
                    views.map(|(view, sums)| (view.shrinkage(sums[0]), view.counting.factors())).collect();
                let mut found = found.iter();
                reader.for_each_place(&block.terms, doc, |tokens| {
                    let Some(&id) = found.next().filter(|&&id| (id as usize) < block.len) else { return };
                    let (count, lines) = (bag.count(id), rows[id as usize * views.len() * line..].chunks(line));
                    let pull = |((shrinkage, factors), line): (&(f32, &[f32; 256]), &[f32])| {
                        f64::from(shrinkage * factors[usize::from(count)]) * along(direction, &line[1..])
                    };
                    let share =
                        views.iter().zip(lines).map(pull).sum::<f64>() / (usize::from(count) * tokens.len()) as f64;
                    tokens.iter().for_each(|&token| pulls[token] += share);
                });
            },
        );
    }

    pub fn load(sections: &Sections, lists: Lists, fields: usize, outputs: usize) -> Result<Self, FormatError> {
        let (layout, rows): (Layout, Array<f32>) = (sections.json("linear.layout")?, sections.array("linear.rows")?);
        let size = |block: &Block| {
            let is_sound = block.field < fields && block.terms.is_sound() && block.len > 0;
            block.len.checked_mul(block.views.len() * (1 + outputs)).filter(|&size| is_sound && size > 0)
        };
        let total = layout.blocks.iter().try_fold(LANES, |total, block| total.checked_add(size(block)?));
        let is_sound = total == Some(rows.len())
            && layout.bias.len() == outputs
            && [0, fields * SUMMARY * outputs].contains(&layout.summary.len());
        let keys = sections.keys("linear.keys")?;
        is_sound.then(|| Self::new(layout, lists, keys, rows)).ok_or(FormatError::Damaged("linear.layout"))
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_json("linear.layout", &self.layout);
        sections.set_keys("linear.keys", &self.keys);
        sections.set_array("linear.rows", &self.rows);
    }
}

/// Adds `values` times a matrix, which has a row for each of them, to `outputs`.
#[inline]
pub(crate) fn add_dense(values: &[f32], matrix: &[f32], outputs: &mut [f32]) {
    for (value, row) in values.iter().zip(matrix.chunks_exact(outputs.len())) {
        outputs.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
    }
}

/// The dot product, over the length of `direction`.
pub(crate) fn along(direction: &[f64], outputs: &[f32]) -> f64 {
    direction.iter().zip(outputs).map(|(slope, &output)| slope * f64::from(output)).sum()
}
