//! The network that tags and parses, with its weights in bytes.

mod linear;
pub(super) mod shape;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch};
pub(super) use linear::Linear;

use self::{
    linear::{PANEL, Panel, Rows},
    shape::*,
};
use super::{
    spelling::CLUES,
    tree::{Decoder, best},
};
use crate::storage::{Array, FormatError, Key, KeyTable, Sections};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Embedding {
    values: [i8; EMBEDDING],
    scale: f32,
}

impl Embedding {
    pub fn of(values: &[f32; EMBEDDING]) -> Self {
        let scale = values.iter().fold(1e-9, |largest, value| value.abs().max(largest)) / 127.0;
        Self { values: values.map(|value| (value / scale).round() as i8), scale }
    }
}

/// The inputs and outputs of every map, in order: for each layer and direction its inputs' and its
/// own last state's; then the outputs', the queries' and the labels'.
pub(super) fn map_sizes(layers: usize) -> impl Iterator<Item = (usize, usize)> {
    let lstms = (0..2 * layers).flat_map(|lstm| [(if lstm < 2 { EMBEDDING } else { STATE }, GATES), (HIDDEN, GATES)]);
    lstms.chain([(STATE, OUTPUTS), (ARC, QUERY), (RELATIONS, RELATIONS)])
}

#[derive(Clone)]
pub(super) struct Network {
    pub clues: KeyTable,
    pub embeddings: Array<Embedding>,
    pub maps: Vec<Linear>,
}

/// What the network found in a sentence, and the memory that it needed.
#[derive(Default)]
pub(super) struct Workspace {
    pub outputs: Vec<[f32; OUTPUTS]>,
    pub decoder: Decoder,
    /// Each word's; the root's means nothing.
    pub relations: Vec<usize>,
    numbers: Vec<u32>,
    rows: Rows,
    last: Rows,
    gates: Vec<[f32; GATES]>,
    states: Vec<[f32; STATE]>,
    queries: Vec<[f32; QUERY]>,
    scores: Vec<f32>,
    labels: Vec<[f32; RELATIONS]>,
}

impl Network {
    /// Reads a sentence of one word or more, choosing among the first `relations` labels.
    pub fn read(&self, words: &[[Key; CLUES]], relations: usize, space: &mut Workspace) {
        let level = Level::new();
        dispatch!(level, _ => {
            self.encode(level, words, space);
            self.attach(level, relations, space);
        });
    }

    #[inline(always)]
    fn encode(&self, level: Level, words: &[[Key; CLUES]], space: &mut Workspace) {
        let Workspace { numbers, rows, last, gates, states, .. } = space;
        self.clues.get_all(words.as_flattened().iter().copied(), numbers);
        rows.clear();
        for numbers in numbers.as_chunks::<CLUES>().0 {
            let mut sum = [0.0; EMBEDDING];
            for embedding in numbers.iter().filter_map(|&number| self.embeddings.get(number as usize)) {
                for (sum, &value) in sum.iter_mut().zip(&embedding.values) {
                    *sum += f32::from(value) * embedding.scale;
                }
            }
            rows.push(&sum);
        }
        states.clear();
        states.resize(words.len(), [0.0; STATE]);
        for layer in self.maps.as_chunks::<4>().0 {
            for (direction, [input, recurrent]) in layer.as_chunks().0.iter().enumerate() {
                input.apply(level, rows, gates);
                let (mut memory, mut hidden) = ([0.0; HIDDEN], [0.0; HIDDEN]);
                for time in 0..words.len() {
                    let word = if direction == 0 { time } else { words.len() - 1 - time };
                    if time > 0 {
                        last.clear();
                        last.push(&hidden);
                        recurrent.add_to(level, last, &mut gates[word..=word]);
                    }
                    step(&mut gates[word], &mut memory, &mut hidden);
                    // Each layer adds to the one below.
                    for (state, hidden) in states[word][direction * HIDDEN..].iter_mut().zip(&hidden) {
                        *state += hidden;
                    }
                }
            }
            rows.clear();
            for state in states.iter() {
                rows.push(state);
            }
        }
    }

    #[inline(always)]
    fn attach(&self, level: Level, count: usize, space: &mut Workspace) {
        let Workspace { outputs, decoder, relations, rows, queries, scores, labels, .. } = space;
        let [to_outputs, to_queries, to_labels] = self.maps.last_chunk().expect("the maps were counted");
        to_outputs.apply(level, rows, outputs);
        rows.clear();
        for own in outputs.iter_mut() {
            rectify(&mut own[Outputs::ARCS]);
            rows.push::<ARC>(own[Outputs::DEPENDENT].as_array().expect("it has that size"));
        }
        to_queries.apply(level, rows, queries);
        score_arcs(outputs, queries, scores);
        decoder.decode(scores, outputs.len());

        rows.clear();
        for (word, head) in decoder.heads.iter().enumerate() {
            let [own, heads] =
                Outputs::for_label(word, head.saturating_sub(1)).map(|part| &outputs.as_flattened()[part]);
            let mut sum: [f32; RELATIONS] = std::array::from_fn(|lane| own[lane] + heads[lane]);
            rectify(&mut sum);
            rows.push(&sum);
        }
        to_labels.apply(level, rows, labels);
        relations.clear();
        relations.extend(labels.iter().map(|scores| best(scores[..count].iter().copied())));
    }

    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        let (panels, weights) = (sections.array::<Panel>("net.panels")?, sections.array("net.weights")?);
        let panel_count = |layers| map_sizes(layers).map(|(_, outputs)| outputs / PANEL).sum::<usize>();
        let layers = (1..=8).find(|&layers| panel_count(layers) == panels.len());
        let (mut panel, mut group) = (0, 0);
        let map = |(inputs, outputs): (usize, usize)| {
            let (count, first) = (outputs / PANEL, (panel, group));
            (panel, group) = (panel + count, group + count * inputs / 4);
            Some(Linear { panels: panels.part(first.0..panel)?, weights: weights.part(first.1..group)? })
        };
        let maps = layers.and_then(|layers| map_sizes(layers).map(map).collect()).ok_or(FormatError::Damaged("net"))?;
        Ok(Self { clues: sections.keys("net.clues")?, embeddings: sections.array("net.embeddings")?, maps })
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_keys("net.clues", &self.clues);
        sections.set_array("net.embeddings", &self.embeddings);
        sections.set_array(
            "net.panels",
            &Vec::from_iter(self.maps.iter().flat_map(|map| map.panels.iter().copied())).into(),
        );
        sections.set_array(
            "net.weights",
            &Vec::from_iter(self.maps.iter().flat_map(|map| map.weights.iter().copied())).into(),
        );
    }
}
