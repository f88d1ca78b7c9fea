/// Counts how often each term occurs in one text. Counts stop at 255.
#[derive(Default)]
pub(crate) struct Bag {
    counts: Vec<u8>,
    ids: Vec<u32>,
}

impl Bag {
    /// Replaces its contents with those of `ids` that are under `limit`.
    #[inline]
    pub fn fill(&mut self, ids: &[u32], limit: usize) {
        self.ids.iter().for_each(|&id| self.counts[id as usize] = 0);
        if self.counts.len() < limit {
            self.counts.resize(limit, 0);
        }
        // With no branch on ids or counts, the cache misses overlap.
        self.ids.resize(ids.len(), 0);
        let (own, counts) = (&mut self.ids[..], &mut self.counts[..]);
        let mut known = 0;
        for &id in ids {
            own[known] = id;
            known += usize::from((id as usize) < limit);
        }
        let mut distinct = 0;
        for index in 0..known {
            let count = &mut counts[own[index] as usize];
            own[distinct] = own[index];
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
