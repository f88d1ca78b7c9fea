//! Texts whose words come with their normal spellings, and measuring against them.

use std::ops::Range;

use serde::Serialize;

use super::{Change, NormalizerError, Normalizing, Reason, apply};

/// A text as it was typed, and what some of its words should become.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// The text.
    pub text: String,
    /// In order: each word's bytes, and its normal spelling, which may be the same.
    pub pairs: Vec<(Range<usize>, String)>,
}

/// Reads MultiLexNorm's format: on each line a token, a tab and its normal form, and a blank line between
/// texts. A token with no tab after it is context, of which nothing is known.
pub fn read_pairs(text: &str) -> Result<Vec<Example>, NormalizerError> {
    let mut examples = vec![Example::default()];
    for line in text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')) {
        let Example { text, pairs } = examples.last_mut().expect("there is one from the start");
        let mut cells = line.split('\t').map(str::trim);
        match cells.next().unwrap_or_default() {
            "" => examples.push(Example::default()),
            typed => {
                text.extend((!text.is_empty()).then_some(' '));
                pairs.extend(cells.next().map(|normal| (text.len()..text.len() + typed.len(), normal.to_owned())));
                text.push_str(typed);
            }
        }
    }
    examples.retain(|own| !own.pairs.is_empty());
    if examples.is_empty() {
        let problem = "it has no pairs; write on each line a word as typed, a tab and its normal spelling";
        return Err(NormalizerError(problem.to_owned()));
    }
    Ok(examples)
}

/// How well a normaliser does. Shares are from 0 to 1, and capitals count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NormalizerScores {
    /// How many words have a known normal spelling.
    pub words: usize,
    /// The share of them that get it.
    pub accuracy: f64,
    /// The share of the errors of leaving all as they are that it removes, less those that it adds.
    pub error_reduction: f64,
    /// The share of its changes that are right.
    pub precision: f64,
    /// The share of the needed changes that it makes.
    pub recall: f64,
}

impl Normalizing<'_> {
    /// What each paired word of an example becomes. Links are left as they are.
    pub fn answers(&mut self, Example { text, pairs }: &Example) -> Vec<String> {
        let changes = self.changes(text);
        let answer = |(bytes, _): &(Range<usize>, String)| {
            let within = changes[changes.partition_point(|own| own.bytes.start < bytes.start)..]
                .iter()
                .take_while(|own| own.bytes.end <= bytes.end)
                .filter(|own| own.reason != Reason::Link)
                .map(|own| Change { bytes: own.bytes.start - bytes.start..own.bytes.end - bytes.start, ..own.clone() });
            let mut out = String::new();
            apply(&text[bytes.clone()], &Vec::from_iter(within), &mut out);
            out
        };
        pairs.iter().map(answer).collect()
    }

    /// Measures it against examples.
    pub fn measure(&mut self, examples: &[Example]) -> NormalizerScores {
        let [mut words, mut right, mut needed, mut made, mut mended] = [0; 5];
        for example in examples {
            for ((bytes, normal), answer) in example.pairs.iter().zip(self.answers(example)) {
                let (typed, is_right) = (&example.text[bytes.clone()], answer == *normal);
                words += 1;
                right += usize::from(is_right);
                needed += usize::from(typed != normal);
                made += usize::from(typed != answer);
                mended += usize::from(is_right && typed != normal);
            }
        }
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        NormalizerScores {
            words,
            accuracy: share(right, words),
            error_reduction: share(needed, needed) - share(words - right, needed),
            precision: share(mended, made),
            recall: share(mended, needed),
        }
    }
}
