//! A Bloom filter: a set of keys that may wrongly claim one, at a known rate, but never misses one.

use super::{Array, FormatError, Key, Sections};

const PROBES: usize = 8;

/// Remembers keys in a few bits each.
#[derive(Clone)]
pub struct KeyFilter {
    words: Array<u64>,
}

impl KeyFilter {
    /// A filter of about `bytes` bytes.
    pub fn new(keys: impl IntoIterator<Item = Key>, bytes: usize) -> Self {
        let mut words = vec![0; bytes / 8 + 1];
        for key in keys {
            probes(key, words.len()).for_each(|(word, bit)| words[word] |= bit);
        }
        Self { words: words.into() }
    }

    /// Whether the key was put in, or seems to have been.
    pub fn contains(&self, key: Key) -> bool {
        probes(key, self.words.len()).all(|(word, bit)| self.words[word] & bit != 0)
    }

    /// The chance that it claims a key that was not put in.
    pub fn false_rate(&self) -> f64 {
        let set: u64 = self.words.iter().map(|word| u64::from(word.count_ones())).sum();
        (set as f64 / (64 * self.words.len()) as f64).powi(PROBES as i32)
    }

    /// `None` if the file has no such section.
    pub(crate) fn load(sections: &Sections, name: &'static str) -> Result<Option<Self>, FormatError> {
        sections.has(name).then(|| Ok(Self { words: sections.array(name)? })).transpose()
    }

    pub(crate) fn store(&self, sections: &mut Sections, name: &'static str) {
        sections.set_array(name, &self.words);
    }
}

fn probes(key: Key, words: usize) -> impl Iterator<Item = (usize, u64)> {
    (0..PROBES as u64).map(move |probe| {
        let key = key.then(Key::of_number(probe));
        (key.bucket(words), 1 << (key.bits() >> 58))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_misses_nothing_and_errs_at_its_stated_rate() {
        let filter = KeyFilter::new((0..8000).map(Key::of_number), 8000);
        assert!((0..8000).all(|number| filter.contains(Key::of_number(number))));
        let claimed = (8000..108_000).filter(|&number| filter.contains(Key::of_number(number))).count();
        assert!((claimed as f64 / 1e5 / filter.false_rate() - 1.0).abs() < 0.1, "{claimed}");
    }
}
