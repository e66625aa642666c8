//! A list that takes little more room than the file that it was read from.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Each item is known by the byte at which it starts.
pub(crate) struct Packed<T>(Vec<u8>, PhantomData<T>);

impl<T> Default for Packed<T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub(crate) fn push(&mut self, item: &T) {
        self.0 = postcard::to_extend(item, std::mem::take(&mut self.0)).expect("it is plain data");
    }

    /// Where the next item will start.
    pub(crate) fn end(&self) -> usize {
        self.0.len()
    }

    /// An item, and where the one after it starts.
    pub(crate) fn at(&self, start: usize) -> (T, usize) {
        let (item, rest) = postcard::take_from_bytes(&self.0[start..]).expect("one starts there");
        (item, self.end() - rest.len())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = T> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let item;
            (item, next) = (next < self.end()).then(|| self.at(next))?;
            Some(item)
        })
    }
}
