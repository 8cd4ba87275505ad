//! Numbers for sequences, in the order that they are first seen.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

#[derive(Clone)]
pub(crate) struct Interner<T> {
    items: Vec<T>,
    /// Where each sequence starts, and then where the last one ends.
    starts: Vec<usize>,
    /// Each number with a part of its hash, which spares most looks at `items`.
    numbers: HashTable<(u32, u32)>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    pub(crate) fn new() -> Self {
        Self { items: Vec::new(), starts: vec![0], numbers: HashTable::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn get(&self, number: usize) -> &[T] {
        &self.items[self.starts[number]..self.starts[number + 1]]
    }

    #[inline]
    pub(crate) fn number(&mut self, sequence: &[T]) -> u32 {
        let Self { items, starts, numbers } = self;
        let hash = FixedState::default().hash_one(sequence) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_it = |&(number, other): &(u32, u32)| {
            let known = || &items[starts[number as usize]..starts[number as usize + 1]];
            other == hash && known().iter().eq(sequence)
        };
        match numbers.entry(spread(hash), is_it, |entry| spread(entry.1)) {
            Entry::Occupied(entry) => entry.get().0,
            Entry::Vacant(entry) => {
                let number = starts.len() as u32 - 1;
                entry.insert((number, hash));
                items.extend_from_slice(sequence);
                starts.push(items.len());
                number
            }
        }
    }

    /// With room for each part to double.
    pub(crate) fn bytes(&self) -> usize {
        2 * (size_of::<T>() * self.items.capacity()
            + 8 * self.starts.capacity()
            + 10 * self.numbers.capacity())
    }
}
