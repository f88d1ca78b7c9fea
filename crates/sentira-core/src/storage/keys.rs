//! A hash table that stores fingerprints instead of strings, so that a look-up reads one cache line.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::Array;

const SLOTS: usize = 8;
/// Buckets past the last that a key belongs in, for what overflows from it.
const SPARE_BUCKETS: usize = 2;
const OVERFLOWED: u32 = 1 << 31;

/// The hash of some bytes. Model files store it, so it can never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// Hashes `bytes`. Different `space`s keep kinds of key apart in one table.
    #[inline]
    pub fn new(space: u8, bytes: &[u8]) -> Self {
        Self::of_prefix(space, bytes, bytes.len())
    }

    /// Hashes the first `len` bytes. With 16 bytes to read, short keys take no branch on their
    /// length, which is why this is not a library's hash.
    #[inline(always)]
    pub fn of_prefix(space: u8, mut bytes: &[u8], mut len: usize) -> Self {
        let mut state = ((len as u64) << 8 | u64::from(space)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        while len > 16 {
            state = mix(state, load(bytes));
            (bytes, len) = (&bytes[16..], len - 16);
        }
        Self(mix(state, load(bytes) & LOW_BYTES[len]))
    }

    /// Hashes a number.
    #[inline]
    pub const fn of_number(number: u64) -> Self {
        Self(fold(number ^ 0x2d35_8dcc_aa6c_78a5, 0x8bb8_4b93_962e_acc9))
    }

    /// The key of this followed by `next`.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self(fold(self.0 ^ next.0.rotate_left(23), 0x4b33_a62e_d433_d4a3).wrapping_add(self.0))
    }

    /// A different key for each `step`, at the cost of one addition.
    #[inline]
    pub fn offset(self, step: u64) -> Self {
        Self(self.0.wrapping_add(step.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// The key whose [`bits`](Self::bits) these are.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The hash as a number.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// Spreads keys evenly over `0..buckets`.
    #[inline]
    pub fn bucket(self, buckets: usize) -> usize {
        ((u64::from(self.0 as u32) * buckets as u64) >> 32) as usize
    }

    /// Never zero, which marks an empty slot.
    #[inline]
    fn fingerprint(self) -> u32 {
        (self.0 >> 32) as u32 | 1
    }
}

static LOW_BYTES: [u128; 17] = {
    let mut masks = [0; 17];
    let mut len = 1;
    while len <= 16 {
        masks[len] = u128::MAX >> (128 - 8 * len);
        len += 1;
    }
    masks
};

#[inline(always)]
fn load(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(chunk) => u128::from_le_bytes(*chunk),
        None => load_short(bytes),
    }
}

/// Fewer than 16 bytes, from two reads that overlap.
#[inline]
fn load_short(bytes: &[u8]) -> u128 {
    if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(*low)) | u128::from(u64::from_le_bytes(*high)) << (8 * (bytes.len() - 8))
    } else if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u32::from_le_bytes(*low)) | u128::from(u32::from_le_bytes(*high)) << (8 * (bytes.len() - 4))
    } else {
        bytes.iter().rev().fold(0, |chunk, &byte| chunk << 8 | u128::from(byte))
    }
}

#[inline(always)]
const fn fold(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn mix(state: u64, chunk: u128) -> u64 {
    let mixed = fold(chunk as u64 ^ 0x2d35_8dcc_aa6c_78a5, (chunk >> 64) as u64 ^ state ^ 0x8bb8_4b93_962e_acc9);
    fold(mixed, 0x4b33_a62e_d433_d4a3)
}

/// One cache line of entries.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Bucket {
    fingerprints: [u32; SLOTS],
    /// Each value plus one, so that an empty slot adds nothing to a search.
    values: [u32; SLOTS],
}

impl Bucket {
    /// The key's value plus one, or zero.
    #[inline(always)]
    fn search(&self, key: Key) -> u32 {
        let mut found = 0;
        for slot in 0..SLOTS {
            found |= self.values[slot] & u32::from(self.fingerprints[slot] == key.fingerprint()).wrapping_neg();
        }
        found & !OVERFLOWED
    }

    /// Whether entries that belong here had to go to the next bucket.
    #[inline(always)]
    fn overflowed(&self) -> bool {
        self.values[0] & OVERFLOWED != 0
    }
}

/// Maps keys to values under 2^30.
#[derive(Clone)]
pub struct KeyTable {
    pub(super) buckets: Array<Bucket>,
}

impl KeyTable {
    /// Whether the two are one and the same in memory.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.buckets, &*other.buckets)
    }

    /// The value stored under `key`. A bucket is searched with no branch, so the processor can
    /// start on the next look-up while this one's memory is on its way.
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u32> {
        let buckets = &*self.buckets;
        for bucket in &buckets[key.bucket(buckets.len() - SPARE_BUCKETS)..] {
            let found = bucket.search(key);
            if (found != 0) | !bucket.overflowed() {
                return found.checked_sub(1);
            }
        }
        None
    }

    /// Replaces `values` with that of each key, or `u32::MAX`. Every key's own bucket is searched
    /// before any branch is taken on what it held, so that no wrong guess holds up the cache misses.
    #[inline(always)]
    pub fn get_all(&self, keys: impl ExactSizeIterator<Item = Key> + Clone, values: &mut Vec<u32>) {
        let homes = &self.buckets[..self.buckets.len() - SPARE_BUCKETS];
        values.resize(keys.len(), 0);
        for (value, key) in values.iter_mut().zip(keys.clone()) {
            let bucket = &homes[key.bucket(homes.len())];
            *value = bucket.search(key) | bucket.values[0] & OVERFLOWED;
        }
        for (value, key) in values.iter_mut().zip(keys) {
            *value = if *value == OVERFLOWED {
                self.get(key).unwrap_or(u32::MAX)
            } else {
                (*value & !OVERFLOWED).wrapping_sub(1)
            };
        }
    }

    /// Lays out entries whose keys all differ, about five to a bucket.
    ///
    /// # Panics
    /// If a value is 2^30 or more.
    pub fn of(entries: &[(Key, u32)]) -> Self {
        assert!(entries.iter().all(|&(_, value)| value < 1 << 30), "a value does not fit a key table");
        let buckets = (entries.len() / 5 + 1..).find_map(|homes| Self::lay_out(entries, homes));
        Self { buckets: buckets.expect("some size fits").into() }
    }

    /// `None` if entries overflow past the end, or two would be mistaken for each other.
    fn lay_out(entries: &[(Key, u32)], homes: usize) -> Option<Vec<Bucket>> {
        let mut buckets = vec![Bucket::zeroed(); homes + SPARE_BUCKETS];
        for &(key, value) in entries {
            for index in key.bucket(homes).. {
                let bucket =
                    buckets.get_mut(index).filter(|bucket| !bucket.fingerprints.contains(&key.fingerprint()))?;
                if let Some(slot) = bucket.values.iter().position(|&value| value == 0) {
                    (bucket.fingerprints[slot], bucket.values[slot]) = (key.fingerprint(), value + 1);
                    break;
                }
                bucket.values[0] |= OVERFLOWED;
            }
        }
        Some(buckets)
    }

    pub(super) fn new(buckets: Array<Bucket>) -> Option<Self> {
        (buckets.len() > SPARE_BUCKETS).then_some(Self { buckets })
    }
}

/// Collects entries. Earlier ones are found sooner, so add the most used first.
#[derive(Default)]
pub struct KeyTableBuilder {
    entries: Vec<(Key, u32)>,
    positions: HashMap<Key, usize>,
}

impl KeyTableBuilder {
    /// The value under `key`, which becomes `value` if the key is new.
    pub fn insert(&mut self, key: Key, value: u32) -> &mut u32 {
        let position = *self.positions.entry(key).or_insert_with(|| {
            self.entries.push((key, value));
            self.entries.len() - 1
        });
        &mut self.entries[position].1
    }

    /// Lays the entries out.
    pub fn build(&self) -> KeyTable {
        KeyTable::of(&self.entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ignores_what_follows_it() {
        let bytes: Vec<u8> = (1..=80).collect();
        for len in 0..=bytes.len() {
            assert_eq!(Key::of_prefix(3, &bytes, len), Key::new(3, &bytes[..len]));
        }
    }

    #[test]
    fn finds_what_was_stored_and_nothing_else() {
        let key = |space, number: u32| Key::new(space, number.to_string().as_bytes());
        let mut builder = KeyTableBuilder::default();
        (0..5000).for_each(|number| _ = builder.insert(key(0, number), number));
        builder.insert(key(0, 7), 99);
        let table = builder.build();
        for number in 0..5000 {
            assert_eq!(table.get(key(0, number)), Some(number));
            assert_eq!(table.get(key(1, number)), None);
        }
        let (keys, mut values) = ((0..10_000).map(|number| key(0, number)), Vec::new());
        table.get_all(keys.clone(), &mut values);
        assert!(keys.map(|key| table.get(key).unwrap_or(u32::MAX)).eq(values));
    }
}
