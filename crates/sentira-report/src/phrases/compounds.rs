//! Chinese has no spaces, and the model's vocabulary lacks many of a trade's own words, such as 送餐员.
//! They are learnt from the rows: a character joins a neighbour that it is seldom without.

use std::collections::{HashMap, HashSet};

const LEAST_COUNT: usize = 5;
/// The share of a character's uses that must be beside that neighbour.
const LOYALTY: f64 = 0.33;
const CHARACTER_BYTES: usize = 3;

/// Pairs of the model's words that are one word here, run together.
pub(super) type Compounds = HashSet<Vec<u8>>;

#[derive(Default)]
pub(super) struct Neighbours {
    uses: HashMap<Vec<u8>, usize>,
    pairs: HashMap<[Vec<u8>; 2], usize>,
}

impl Neighbours {
    /// Counts a word, and the one before it if the two could be joined.
    pub fn add(&mut self, before: Option<&[u8]>, word: &[u8]) {
        *self.uses.entry(word.to_owned()).or_default() += 1;
        if let Some(before) = before {
            *self.pairs.entry([before, word].map(<[u8]>::to_owned)).or_default() += 1;
        }
    }

    pub fn compounds(self) -> Compounds {
        let is_loyal = |word: &Vec<u8>, count: usize| {
            word.len() == CHARACTER_BYTES && count as f64 >= LOYALTY * self.uses[word] as f64
        };
        let joined = self
            .pairs
            .iter()
            .filter(|&(pair, &count)| count >= LEAST_COUNT && pair.iter().any(|word| is_loyal(word, count)));
        joined.map(|(pair, _)| pair.concat()).collect()
    }
}
