//! Options that many heaps are shown to have at once, by moves that served earlier heaps.
//!
//! A *hint* for the value w is a move that keeps one part fixed. It gives the option w wherever the
//! other part has one particular value, and that value's bitmap says where, for a whole block.

use std::hint::select_unpredictable;

use crate::heaps::kernel::vector::{Backend, Lanes, vectorised};
use crate::heaps::store::Store;

/// The heaps that hints are tried on together.
pub(super) const BLOCK: usize = 2048;
const WORDS: usize = BLOCK / 64;

/// A hint is dropped after it has shown nothing new for this many blocks.
const LIFE: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Hint {
    /// How far back the other part lies.
    distance: u32,
    /// The value that it must have.
    source: u16,
    /// The option that it then gives.
    pub(super) option: u16,
}

impl Hint {
    pub(super) fn new(distance: usize, source: u32, option: u32) -> Option<Self> {
        let distance = distance.try_into().ok()?;
        Some(Self { distance, source: source as u16, option: option as u16 })
    }
}

/// A hint in the list of its source.
#[derive(Clone, Copy)]
struct Entry {
    distance: u32,
    /// Its place in [`Shard::covers`].
    slot: u16,
    /// Bit b says whether it showed something new b blocks ago.
    history: u16,
}

/// The heaps of a block that are known to have some option.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Cover(pub(super) [u64; WORDS]);

/// The hints for one in every few options, and what they show of the present block.
#[derive(Clone, Default)]
pub(super) struct Shard {
    /// By source. The bitmaps are far larger than the caches, and this way each is read only once.
    lists: Vec<Vec<Entry>>,
    /// By option, divided by the number of shards.
    pub(super) covers: Vec<Cover>,
}

impl Shard {
    pub(super) fn bytes(&self) -> usize {
        let entries: usize = self.lists.iter().map(Vec::capacity).sum();
        entries * size_of::<Entry>() + size_of_val(&self.covers[..])
    }

    /// Adds those of `hints` that belong to shard `number` of `count`. Values lie below `bound`.
    pub(super) fn adopt(&mut self, hints: &[Hint], number: usize, count: usize, bound: usize) {
        self.lists.resize(bound, Vec::new());
        self.covers.resize(bound.div_ceil(count), Cover([0; WORDS]));
        for hint in hints.iter().filter(|hint| usize::from(hint.option) % count == number) {
            let (distance, slot) = (hint.distance, hint.option / count as u16);
            self.lists[usize::from(hint.source)].push(Entry { distance, slot, history: 1 });
        }
    }

    /// Tries every hint on the block from `start` on. Idle hints age and are dropped.
    pub(super) fn cover(&mut self, backend: Backend, bitmaps: &Bitmaps, start: usize) {
        self.covers.fill(Cover([0; WORDS]));
        for (source, list) in self.lists.iter_mut().enumerate().filter(|(_, list)| !list.is_empty())
        {
            let (row, covers) = (bitmaps.of(source), &mut self.covers[..]);
            let kept = vectorised!(backend, lanes => cover(lanes, row, start, list, covers));
            list.truncate(kept);
        }
    }
}

/// Moves the entries that stay to the front, and returns their number.
#[inline(always)]
fn cover<L: Lanes>(
    lanes: L,
    row: Row,
    start: usize,
    entries: &mut [Entry],
    covers: &mut [Cover],
) -> usize {
    const AHEAD: usize = 8;
    let mut kept = 0;
    for place in 0..entries.len() {
        let entry = entries[place];
        if let Some(ahead) = entries.get(place + AHEAD) {
            prefetch(lanes, row.served(start, ahead.distance).0);
        }
        let (words, shift) = row.served(start, entry.distance);
        let new = include(lanes, &mut covers[usize::from(entry.slot)], words, shift, 0);
        let history = entry.history << 1 | u16::from(new);
        entries[kept] = Entry { history, ..entry };
        // Not waiting for the vectors here lets the loop run ahead of the cache misses.
        kept += usize::from(entry.history.trailing_zeros() < LIFE - 1);
    }
    kept
}

/// The bitmap of one value.
#[derive(Clone, Copy)]
struct Row<'a> {
    words: &'a [u64],
    middle: usize,
    skipped: usize,
}

impl<'a> Row<'a> {
    /// The words, and the shift within them, for the block `distance` before `start`. If some of it
    /// is left out, they are those of the empty block before heap 0.
    #[inline(always)]
    fn served(self, start: usize, distance: u32) -> (&'a [u64], u32) {
        let mut bit = BLOCK + start - distance as usize;
        if self.skipped > 0 {
            let late = bit >= self.skipped + BLOCK + self.middle;
            let early = select_unpredictable(bit <= self.middle, bit, 0);
            bit = select_unpredictable(late, bit.wrapping_sub(self.skipped), early);
        }
        (&self.words[bit / 64..bit / 64 + WORDS + 1], (bit % 64) as u32)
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
    fn row(bound: usize, capacity: usize, most_bytes: usize) -> usize {
        let heaps = capacity.min((8 * most_bytes / bound).max(3 * BLOCK));
        // An odd number of cache lines keeps the rows out of each other's cache sets.
        (((heaps + 3 * BLOCK) / 512) | 1) * 8
    }

    pub(super) fn bytes(bound: usize, capacity: usize, most_bytes: usize) -> usize {
        8 * bound * Self::row(bound, capacity, most_bytes)
    }

    /// For values below `bound`, on up to `capacity` heaps.
    pub(super) fn new(values: &Store, bound: usize, capacity: usize, most_bytes: usize) -> Self {
        let row = Self::row(bound, capacity, most_bytes);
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

    #[inline(always)]
    fn of(&self, value: usize) -> Row<'_> {
        let words = &self.words[value * self.row..][..self.row];
        Row { words, middle: self.middle, skipped: self.skipped }
    }

    /// Tries `hints` on the block from `start` on, skipping what it can before word `from`.
    pub(super) fn apply(
        &self,
        backend: Backend,
        start: usize,
        from: usize,
        hints: &[Hint],
        covers: &mut [Cover],
    ) {
        vectorised!(backend, lanes => self.apply_with(lanes, start, from / 8 * 8, hints, covers));
    }

    #[inline(always)]
    fn apply_with<L: Lanes>(
        &self,
        lanes: L,
        start: usize,
        from: usize,
        hints: &[Hint],
        covers: &mut [Cover],
    ) {
        for hint in hints {
            let words = self.of(hint.source.into()).served(start, hint.distance).0;
            prefetch(lanes, &words[from..]);
        }
        for hint in hints {
            let (words, shift) = self.of(hint.source.into()).served(start, hint.distance);
            include(lanes, &mut covers[usize::from(hint.option)], words, shift, from);
        }
    }
}

#[inline(always)]
fn prefetch<L: Lanes>(lanes: L, words: &[u64]) {
    for line in 0..words.len().div_ceil(8) {
        lanes.prefetch(&words[8 * line]);
    }
}

/// Adds `words`, shifted down, to `cover` from word `from` on. Says whether any bit was new.
#[inline(always)]
fn include<L: Lanes>(lanes: L, cover: &mut Cover, words: &[u64], shift: u32, from: usize) -> bool {
    let (mut new, width) = (lanes.zero(), L::WIDTH / 8);
    for at in (from / width..WORDS / width).map(|vector| vector * width) {
        let served = lanes.funnel(lanes.load(words, at), lanes.load(words, at + 1), shift);
        let covered = lanes.load(&cover.0, at);
        new = lanes.or(new, lanes.without(served, covered));
        lanes.store(&mut cover.0, at, lanes.or(covered, served));
    }
    !lanes.is_zero(new)
}
