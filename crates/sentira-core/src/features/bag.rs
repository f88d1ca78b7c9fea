/// Counts how often each term occurs in one text. Counts stop at 255.
#[derive(Default)]
pub(crate) struct Bag {
    counts: Vec<u8>,
    ids: Vec<u32>,
}

impl Bag {
    /// Replaces its contents with these ids, which are all under `limit`.
    #[inline]
    pub fn fill(&mut self, ids: &[u32], limit: usize) {
        self.ids.iter().for_each(|&id| self.counts[id as usize] = 0);
        if self.counts.len() < limit {
            self.counts.resize(limit, 0);
        }
        self.ids.resize(ids.len(), 0);
        let mut distinct = 0;
        // With no branch on the counts, their cache misses overlap.
        for &id in ids {
            let count = &mut self.counts[id as usize];
            self.ids[distinct] = id;
            distinct += usize::from(*count == 0);
            *count = count.saturating_add(1);
        }
        self.ids.truncate(distinct);
    }

    /// Each id once, with its count.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u32, u8)> + Clone {
        self.ids.iter().map(|&id| (id, self.count(id)))
    }

    #[inline]
    pub fn count(&self, id: u32) -> u8 {
        self.counts[id as usize]
    }
}
