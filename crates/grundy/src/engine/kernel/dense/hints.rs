//! Options that many heaps are shown to have at once, by moves that served earlier heaps.
//!
//! A *hint* for the value w is a move that keeps one part fixed. It gives the option w wherever the
//! other part has one particular value, and that value's bitmap says where, for a whole block.

use crate::engine::kernel::vector::{Backend, Lanes, vectorised};
use crate::engine::store::Store;

/// The heaps that hints are tried on together.
pub(super) const BLOCK: usize = 512;
pub(super) const WORDS: usize = BLOCK / 64;

/// The most bytes of bitmaps, unless the values are so many that each would be too short to use.
const MOST_BYTES: usize = if cfg!(test) { 1 << 14 } else { 64 << 20 };

/// A hint is dropped after it has shown nothing new for this many blocks.
const LIFE: u16 = 12;

#[derive(Clone, Copy)]
pub(super) struct Hint {
    /// How far back the other part lies.
    distance: u32,
    /// The value that it must have.
    value: u16,
    life: u16,
}

impl Hint {
    pub(super) fn new(distance: usize, value: u32) -> Option<Self> {
        Some(Self { distance: distance.try_into().ok()?, value: value as u16, life: LIFE })
    }
}

/// For each value, the heaps that have it. When they are too many, those in the middle are left out.
pub(super) struct Bitmaps {
    words: Vec<u64>,
    /// The words for one value. The first block of bits stands for heaps before 0.
    row: usize,
    /// Heaps from here on are moved down by `skipped`, a multiple of 64.
    middle: usize,
    skipped: usize,
}

impl Bitmaps {
    fn row(bound: usize, capacity: usize) -> usize {
        let heaps = capacity.min((8 * MOST_BYTES / bound).max(8 * BLOCK));
        // An odd number of cache lines keeps the rows out of each other's cache sets.
        (((heaps + 3 * BLOCK) / 512) | 1) * 8
    }

    pub(super) fn bytes(bound: usize, capacity: usize) -> usize {
        8 * bound * Self::row(bound, capacity)
    }

    /// For values below `bound`, on up to `capacity` heaps.
    pub(super) fn new(values: &Store, bound: usize, capacity: usize) -> Self {
        let row = Self::row(bound, capacity);
        let mut bitmaps = Self { words: vec![0; bound * row], row, middle: 0, skipped: 0 };
        bitmaps.fill(values);
        bitmaps
    }

    /// The heaps that a row holds, with a block to spare at either end.
    fn room(&self) -> usize {
        64 * self.row - 2 * BLOCK - 64
    }

    fn fill(&mut self, values: &Store) {
        if values.len() > self.room() {
            self.middle = self.room() / 3;
            self.skipped = (values.len() - 2 * self.middle).next_multiple_of(64);
        }
        for heap in (1..self.middle).chain((self.middle + self.skipped).max(1)..values.len()) {
            self.set(heap, values.get(heap));
        }
    }

    /// Makes room for the block after `values`.
    pub(super) fn advance(&mut self, values: &Store) {
        if values.len() - self.skipped > self.room() {
            self.words.fill(0);
            self.fill(values);
        }
    }

    pub(super) fn set(&mut self, heap: usize, value: u32) {
        let bit = BLOCK + heap - if heap < self.middle { 0 } else { self.skipped };
        self.words[value as usize * self.row + bit / 64] |= 1 << (bit % 64);
    }

    /// The words, and the shift within them, that say which heaps of a block `hint` serves.
    #[inline(always)]
    pub(super) fn served(&self, start: usize, hint: Hint) -> Option<(&[u64; WORDS + 1], u32)> {
        let mut bit = BLOCK + start - hint.distance as usize;
        if self.skipped > 0 && bit > self.middle {
            bit = bit.checked_sub(self.skipped).filter(|&bit| bit >= BLOCK + self.middle)?;
        }
        let words = self.words[usize::from(hint.value) * self.row + bit / 64..].first_chunk()?;
        Some((words, (bit % 64) as u32))
    }

    /// The heaps of the block from `start` on that `hints` serve. Idle hints age and are dropped.
    pub(super) fn cover(
        &self,
        backend: Backend,
        start: usize,
        hints: &mut Vec<Hint>,
    ) -> [u64; WORDS] {
        vectorised!(backend, lanes => self.cover_with(lanes, start, hints))
    }

    #[inline(always)]
    fn cover_with<L: Lanes>(&self, lanes: L, start: usize, hints: &mut Vec<Hint>) -> [u64; WORDS] {
        let width = L::WIDTH / 8;
        let mut covered = [lanes.zero(); WORDS / 2];
        let covered = &mut covered[..WORDS / width];
        for hint in hints.iter_mut() {
            let mut new = lanes.zero();
            if let Some((words, shift)) = self.served(start, *hint) {
                for (vector, covered) in covered.iter_mut().enumerate() {
                    let at = vector * width;
                    let served =
                        lanes.funnel(lanes.load(words, at), lanes.load(words, at + 1), shift);
                    new = lanes.or(new, lanes.without(served, *covered));
                    *covered = lanes.or(*covered, served);
                }
            }
            hint.life = std::hint::select_unpredictable(lanes.is_zero(new), hint.life - 1, LIFE);
        }
        let mut kept = 0;
        for place in 0..hints.len() {
            let hint = hints[place];
            hints[kept] = hint;
            kept += usize::from(hint.life > 0);
        }
        hints.truncate(kept);
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(covered))
    }
}
