//! A treebank as numbers, and the order and disguises in which it is read.

use std::{cmp::Reverse, collections::HashMap};

use super::pass::{Example, NO_CLUE};
use crate::{
    storage::Key,
    syntax::{
        inventory::Inventory,
        sentence::{Sentence, Word},
        spelling::{CLUES, clues, folded, shape},
    },
    text::{Doc, TextTables},
};

const MOST_CLUES: usize = 28_000;
const STEP_WORDS: usize = 800;
/// The shares of sentences that lose their capitals, and of clues that are hidden.
const SMALL_SENTENCES: f32 = 0.05;
const HIDDEN_CLUES: f32 = 0.1;
/// A form, or another clue, that is used this often is hidden half of the time.
const RARITIES: [f32; 2] = [4.0, 1.5];
/// A longer sentence is learnt in parts.
const LONGEST_SENTENCE: usize = 200;

pub(in crate::syntax) struct Course {
    pub keys: Vec<Key>,
    /// How often each clue is used.
    counts: Vec<usize>,
    pub(super) sentences: Vec<Vec<Example>>,
    /// For each word of each sentence, the clue of its shape in small letters.
    small_shapes: Vec<Vec<u32>>,
}

impl Course {
    /// The sentences after the first `own` follow other conventions.
    pub fn new(tables: &TextTables, inventory: &Inventory, treebank: &[Sentence], own: usize) -> Self {
        let (mut doc, mut counts) = (Doc::default(), HashMap::<Key, usize>::new());
        let mut of_sentence = |sentence: &Sentence| {
            Vec::from_iter(sentence.words.iter().map(|word| clues(&folded(tables, &word.form, &mut doc), &word.form)))
        };
        let all: Vec<Vec<[Key; CLUES]>> = treebank.iter().map(&mut of_sentence).collect();
        all.iter().flatten().flatten().for_each(|&key| *counts.entry(key).or_default() += 1);
        let mut counted = Vec::from_iter(counts.into_iter().filter(|&(_, count)| count > 1));
        counted.sort_by_key(|&(key, count)| (Reverse(count), key));
        counted.truncate(MOST_CLUES);
        let mark = counted.len() as u32;
        counted.extend((own < treebank.len()).then_some((Key::of_number(u64::MAX), 0)));
        let numbers: HashMap<Key, u32> = counted.iter().map(|&(key, _)| key).zip(0..).collect();
        let number = |key: Key| numbers.get(&key).copied().unwrap_or(NO_CLUE);

        let (mut sentences, mut small_shapes) = (Vec::new(), Vec::new());
        for (rank, (sentence, clues)) in treebank.iter().zip(&all).enumerate() {
            // Some parts of a treebank have no features at all.
            let has_features = sentence.words.iter().any(|word| !word.features.is_empty());
            for (part, words) in sentence.words.chunks(LONGEST_SENTENCE).enumerate() {
                let first = part * LONGEST_SENTENCE;
                let example = |(index, word): (usize, &Word)| Example {
                    clues: clues[first + index].map(number),
                    mark: (rank >= own).then_some(mark),
                    answers: inventory.answers(word, has_features),
                    head: word
                        .head
                        .and_then(|head| if head == 0 { Some(index) } else { head.checked_sub(first + 1) })
                        .filter(|&head| head < words.len()),
                    relation: inventory.relation(word).filter(|_| word.head != Some(0)),
                };
                sentences.push(words.iter().enumerate().map(example).collect());
                small_shapes.push(words.iter().map(|word| number(shape(&word.form.to_lowercase()))).collect());
            }
        }
        let (keys, counts) = counted.into_iter().unzip();
        Self { keys, counts, sentences, small_shapes }
    }

    /// Each step's sentences. They are of about one length, so that they are read together to the end.
    pub fn steps(&self, rng: &mut fastrand::Rng) -> Vec<Vec<usize>> {
        let mut order = Vec::from_iter(
            self.sentences
                .iter()
                .enumerate()
                .map(|(index, own)| (own.len() as f32 * (1.0 + rng.f32()) + 4.0 * rng.f32(), index)),
        );
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A tiny treebank would otherwise be over in a step or two.
        let step_words = (self.sentences.iter().map(Vec::len).sum::<usize>() / 10).clamp(50, STEP_WORDS);
        let (mut steps, mut words) = (Vec::<Vec<usize>>::new(), usize::MAX);
        for (_, index) in order {
            if words >= step_words {
                steps.push(Vec::new());
                words = 0;
            }
            words += self.sentences[index].len();
            steps.last_mut().into_iter().for_each(|step| step.push(index));
        }
        rng.shuffle(&mut steps);
        steps
    }

    /// A sentence as it might be met: with rare words unknown, and now and then with no capitals.
    pub(super) fn disguised(&self, index: usize, rng: &mut fastrand::Rng) -> Vec<Example> {
        let (mut words, is_small) = (self.sentences[index].clone(), rng.f32() < SMALL_SENTENCES);
        for (word, &small_shape) in words.iter_mut().zip(&self.small_shapes[index]) {
            if is_small {
                word.clues[1] = small_shape;
            }
            for (kind, clue) in word.clues.iter_mut().enumerate() {
                let (count, rarity) =
                    (self.counts.get(*clue as usize).copied().unwrap_or(0) as f32, RARITIES[kind.min(1)]);
                if rng.f32() < HIDDEN_CLUES + rarity / (rarity + count) {
                    *clue = NO_CLUE;
                }
            }
        }
        words
    }
}
