use std::{marker::PhantomData, ops::Deref};

use bytemuck::Pod;
use bytes::Bytes;

/// An immutable slice that shares its bytes with the file that it came from.
#[derive(Clone)]
pub struct Array<T> {
    bytes: Bytes,
    item: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    /// `None` if the bytes are misaligned or not a whole number of items.
    pub(super) fn from_bytes(bytes: Bytes) -> Option<Self> {
        bytemuck::try_cast_slice::<u8, T>(&bytes).ok()?;
        Some(Self { bytes, item: PhantomData })
    }

    /// Some of its items; `None` if it has too few.
    pub fn part(&self, items: std::ops::Range<usize>) -> Option<Self> {
        self.get(items.clone())?;
        Self::from_bytes(self.bytes.slice(items.start * size_of::<T>()..items.end * size_of::<T>()))
    }

    pub(super) fn bytes(&self) -> Bytes {
        self.bytes.clone()
    }
}

impl<T: Pod + Send> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        struct Owner<T>(Vec<T>);
        impl<T: Pod> AsRef<[u8]> for Owner<T> {
            fn as_ref(&self) -> &[u8] {
                bytemuck::cast_slice(&self.0)
            }
        }
        Self { bytes: Bytes::from_owner(Owner(items)), item: PhantomData }
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}
