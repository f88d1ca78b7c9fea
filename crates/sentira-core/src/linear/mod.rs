//! A trained model's weights. A blend of linear classifiers is linear too, so however many a
//! recipe has, a text's terms are looked up once and its outputs are a sum over them.

mod decoder;
mod view;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub(crate) use decoder::{Decision, Decoder, softmax};
pub(crate) use view::{Counting, View};

use crate::{
    features::{Bag, LONGEST_TERM, Negators, TermReader, Terms},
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
    pub bias: Vec<f32>,
}

#[derive(Clone)]
pub(crate) struct Linear {
    pub layout: Layout,
    pub negators: Negators,
    pub keys: KeyTable,
    /// Each block's rows in turn.
    pub rows: Array<f32>,
}

/// The memory that scoring needs.
#[derive(Default)]
pub(crate) struct Scratch {
    reader: TermReader,
    /// For each term of the text, its id, or the block's length if it has none.
    found: Vec<u32>,
    known: Vec<u32>,
    bag: Bag,
}

impl Linear {
    pub fn outputs(&self) -> usize {
        self.layout.bias.len()
    }

    /// How many terms it has weights for.
    pub fn len(&self) -> usize {
        self.layout.blocks.iter().map(|block| block.len).sum()
    }

    /// Each block with its index, its rows and their stride.
    fn blocks(&self) -> impl Iterator<Item = (usize, &Block, &[f32], usize)> {
        let mut rest = &*self.rows;
        self.layout.blocks.iter().enumerate().map(move |(index, block)| {
            let (stride, rows);
            stride = block.views.len() * (1 + self.outputs());
            (rows, rest) = rest.split_at(block.len * stride);
            (index, block, rows, stride)
        })
    }

    #[inline]
    fn look_up(&self, index: usize, block: &Block, doc: &Doc, tokens: Range<usize>, scratch: &mut Scratch) {
        let Scratch { reader, found, known, bag } = scratch;
        let keys = reader.read(&block.terms, &self.negators, doc, tokens);
        found.clear();
        found.extend(keys.iter().map(|&term| self.keys.get(Block::key(index, term)).unwrap_or(u32::MAX)));
        known.resize(found.len(), 0);
        let mut count = 0;
        for &id in &*found {
            known[count] = id;
            count += usize::from((id as usize) < block.len);
        }
        bag.fill(&known[..count], block.len);
    }

    /// Adds the terms of each field's tokens to `outputs`.
    #[inline]
    pub fn add_terms(&self, doc: &Doc, fields: &[Range<usize>], scratch: &mut Scratch, outputs: &mut [f32]) {
        for (index, block, rows, stride) in self.blocks() {
            self.look_up(index, block, doc, fields[block.field].clone(), scratch);
            for (view, start) in block.views.iter().zip((0..rows.len()).step_by(1 + outputs.len())) {
                view.add(scratch.bag.iter(), (&rows[start..], stride), outputs);
            }
        }
    }

    /// Adds a field's summary, or one word's share of it, to `outputs`.
    #[inline]
    pub fn add_summary(&self, field: usize, summary: &[f32; SUMMARY], outputs: &mut [f32]) {
        add_dense(summary, &self.layout.summary[field * SUMMARY * outputs.len()..], outputs);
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
        let mut outputs = vec![0.0; self.outputs()];
        for (index, block, rows, stride) in self.blocks() {
            self.look_up(index, block, doc, fields[block.field].clone(), scratch);
            for (view, start) in block.views.iter().zip((0..rows.len()).step_by(1 + outputs.len())) {
                let shrinkage = view.add(scratch.bag.iter(), (&rows[start..], stride), &mut outputs);
                let known = || scratch.found.iter().zip(scratch.reader.tokens(&block.terms));
                for (&id, tokens) in known().filter(|&(&id, _)| (id as usize) < block.len) {
                    let count = scratch.bag.count(id);
                    let factor = shrinkage * view.counting.factors()[usize::from(count)] / f32::from(count);
                    let pull = f64::from(factor) * along(direction, &rows[id as usize * stride + start + 1..]);
                    let share = pull / tokens.len() as f64;
                    pulls[tokens].iter_mut().for_each(|pull| *pull += share);
                }
            }
        }
    }

    pub fn load(sections: &Sections, negators: Negators, fields: usize, outputs: usize) -> Result<Self, FormatError> {
        let (layout, rows): (Layout, Array<f32>) = (sections.json("linear.layout")?, sections.array("linear.rows")?);
        let size = |block: &Block| {
            let is_size = |size: &u8| *size <= LONGEST_TERM;
            let is_sound = block.field < fields && block.terms.sizes().iter().all(is_size) && !block.views.is_empty();
            block.len.checked_mul(block.views.len() * (1 + outputs)).filter(|_| is_sound)
        };
        let total = layout.blocks.iter().try_fold(0usize, |total, block| total.checked_add(size(block)?));
        let is_sound = total.is_some_and(|total| total <= rows.len())
            && layout.bias.len() == outputs
            && [0, fields * SUMMARY * outputs].contains(&layout.summary.len());
        let linear = Self { layout, negators, keys: sections.keys("linear.keys")?, rows };
        is_sound.then_some(linear).ok_or(FormatError::Damaged("linear.layout"))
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
