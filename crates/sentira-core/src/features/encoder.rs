//! Numbers for a whole text, from a transformer that another crate runs.

use std::{collections::HashMap, ops::Range};

use crate::text::Doc;

/// What makes a few numbers of a text: its mean state, or a classifier's logits.
pub trait Encoder: Send + Sync {
    /// What opens it again.
    fn name(&self) -> &str;
    /// A hash of everything that its numbers depend on.
    fn hash(&self) -> &str;
    /// How many numbers it gives for a text.
    fn width(&self) -> usize;
    /// Those of each text in turn, on rayon's threads. No text's depend on the others.
    fn encode(&self, texts: &[&str]) -> Vec<f32>;
}

/// Texts that have been encoded.
#[derive(Default)]
pub(crate) struct Encoded {
    starts: HashMap<String, usize>,
    numbers: Vec<f32>,
    width: usize,
}

impl Encoded {
    /// Encodes each different text once, unless `known` has it.
    pub fn new(encoder: &dyn Encoder, mut texts: Vec<String>, known: &Self) -> Self {
        texts.sort_unstable_by(|a, b| (known.get(a).is_some(), a).cmp(&(known.get(b).is_some(), b)));
        texts.dedup();
        let (new, old) = texts.split_at(texts.partition_point(|text| known.get(text).is_none()));
        let (mut numbers, width) = (encoder.encode(&Vec::from_iter(new.iter().map(String::as_str))), encoder.width());
        numbers.extend(old.iter().filter_map(|text| known.get(text)).flatten());
        Self { starts: texts.into_iter().zip((0..).step_by(width)).collect(), numbers, width }
    }

    pub fn get(&self, text: &str) -> Option<&[f32]> {
        self.starts.get(text).map(|&start| &self.numbers[start..][..self.width])
    }
}

/// What an encoder reads of some runs of tokens, less those in `without`. If they are all of the text, it is
/// that as it was `typed`, with the links and handles at its ends.
pub(crate) fn passage(typed: &str, doc: &Doc, runs: &[Range<usize>], without: Range<usize>) -> String {
    let mut spans = Vec::from_iter(runs.iter().filter(|own| !own.is_empty()).map(|own| doc.span(typed, own.clone())));
    if runs.iter().map(Range::len).sum::<usize>() == doc.tokens().len() {
        spans = Vec::from_iter(Some(0..typed.len()));
    }
    let gap = if without.is_empty() { 0..0 } else { doc.span(typed, without) };
    let kept = |span: Range<usize>| {
        let [start, end] = [gap.start, gap.end].map(|end| end.clamp(span.start, span.end));
        [&typed[span.start..start], &typed[end..span.end]].concat()
    };
    Vec::from_iter(spans.into_iter().map(kept)).join("\n")
}
