/// The most labels that a model may have.
pub const MAX_LABELS: usize = 256;

/// Some of a model's labels, by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LabelSet([u64; MAX_LABELS / 64]);

impl LabelSet {
    /// Just this label.
    #[inline]
    pub fn of(label: usize) -> Self {
        std::iter::once(label).collect()
    }

    /// Whether it has this label.
    #[inline]
    pub fn contains(&self, label: usize) -> bool {
        self.0[label / 64] >> (label % 64) & 1 == 1
    }

    /// Its lowest label, which is its only one unless the task is multi-label.
    #[inline]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Its labels, in order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let label = self.first()?;
            self.0[label / 64] ^= 1 << (label % 64);
            Some(label)
        })
    }
}

impl FromIterator<usize> for LabelSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(labels: I) -> Self {
        let mut set = Self::default();
        labels.into_iter().for_each(|label| set.0[label / 64] |= 1 << (label % 64));
        set
    }
}
