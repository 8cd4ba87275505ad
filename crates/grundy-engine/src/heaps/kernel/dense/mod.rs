//! The method for games with no useful mask.
//!
//! Nearly all of a heap's options are shown by [`hints`], for a block of heaps at once. The values
//! that they leave in doubt are searched for in the [`planes`], in ascending order, until one has no
//! split. Each search that succeeds becomes a hint. Threads search the heaps of a short *round*
//! independently, ignoring moves that stay within the round; one of them then adds those moves.

mod hints;
mod planes;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use self::hints::{BLOCK, Bitmaps, Cover, Hint, Shard};
use self::planes::{PlaneSearch, Planes, STEP, Split, Sums};
use super::Takes;
use super::direct::has_option;
use super::threads::{LazyPool, Pool, try_each};
use super::tuning::Tuning;
use super::vector::{Backend, vectorised};
use crate::heaps::store::Store;

/// Roughly the cycles that the next heap would take, if the method applies.
pub(super) fn cost(takes: &Takes, len: usize, largest: u32) -> Option<usize> {
    let applies = len >= 2 * STEP + 2 * takes.most() + 512 && largest < 1 << 16;
    let bits = Planes::bits_for(u32::BITS - largest.leading_zeros());
    let hints = largest as usize * (largest as usize / 24 + 8);
    applies.then(|| takes.split.len() * (len / 200 * bits + 100) + hints + 300)
}

/// What the threads read.
struct Tables {
    backend: Backend,
    takes: Takes,
    /// A power of two above every value.
    bound: usize,
    /// The heaps that the tables have room for.
    capacity: usize,
    planes: Planes,
    bitmaps: Bitmaps,
}

/// What one thread keeps to itself.
#[derive(Default)]
struct Worker {
    /// By value, the heaps of the block that are known to have that option.
    covers: Vec<Cover>,
    /// One word of each cover, and which.
    column: Vec<u64>,
    word: Option<usize>,
    /// The first heap of the block that `covers` is about.
    block: Option<usize>,
    sums: Sums,
    /// The hints that it has found in this block.
    hints: Vec<Hint>,
    /// Heaps of this round, with the least value that their searches did not find.
    candidates: Vec<(usize, u32)>,
}

#[derive(Default)]
pub(super) struct Dense {
    tuning: Tuning,
    tables: Option<Tables>,
    /// One for each thread.
    shards: Vec<Shard>,
    /// The heaps that the shards have covered.
    block: Range<usize>,
    workers: Vec<Worker>,
    lease: Lease,
}

impl Dense {
    pub(super) fn new(tuning: Tuning) -> Self {
        Self { tuning, ..Self::default() }
    }

    /// Appends values up to `len`, or until one is too large for this method. None of those in
    /// `values` exceeds `largest`.
    pub(super) fn extend(
        &mut self,
        (backend, takes): (Backend, &Takes),
        values: &mut Store,
        len: usize,
        mut largest: u32,
        pool: &mut LazyPool,
        budget: &Budget,
    ) -> Result<()> {
        let pool = if len >= self.tuning.dense_threads_from { pool.get(budget) } else { None };
        let threads = pool.map_or(1, Pool::threads);
        self.workers.resize_with(self.workers.len().max(threads), Worker::default);
        let mut work = || {
            while values.len() < len && largest < 1 << 16 {
                let fits = |tables: &Tables| {
                    (largest as usize) < tables.bound && values.len() + BLOCK <= tables.capacity
                };
                if !self.block.contains(&values.len()) || self.tables.is_none() {
                    if !self.tables.as_ref().is_some_and(fits) {
                        self.build(backend, takes, values, largest, budget)?;
                    }
                    self.begin_block(values, threads, budget)?;
                }
                let round = if threads == 1 { 32 } else { 64 * threads };
                let end = len.min(self.block.end).min(values.len() + round);
                largest = largest.max(self.round(values, end, threads, budget)?);
            }
            Ok(())
        };
        match pool {
            Some(pool) => pool.install(&mut work),
            None => work(),
        }
    }

    fn build(
        &mut self,
        backend: Backend,
        takes: &Takes,
        values: &Store,
        largest: u32,
        budget: &Budget,
    ) -> Result<()> {
        self.tables = None;
        let bound = (largest as usize + 1).next_power_of_two().max(64);
        let capacity = (values.len() + values.len() / 2 + BLOCK).next_multiple_of(STEP);
        let bits = Planes::bits_for(bound.ilog2());
        self.hold(bound, capacity, budget)?;
        let (mut planes, mut meter) = (Planes::new(bits, capacity), budget.meter());
        for heap in 0..values.len() {
            meter.spend(8)?;
            planes.push(values.get(heap));
        }
        let bitmaps = Bitmaps::new(values, bound, capacity, self.tuning.bitmap_bytes);
        self.tables =
            Some(Tables { backend, takes: takes.clone(), bound, capacity, planes, bitmaps });
        Ok(())
    }

    /// Leases the memory for the hints and for tables of this size.
    fn hold(&mut self, bound: usize, capacity: usize, budget: &Budget) -> Result<()> {
        let planes = Planes::bytes(Planes::bits_for(bound.ilog2()), capacity);
        let hints = self.shards.iter().map(Shard::bytes).sum::<usize>();
        let covers = self.workers.len() * bound * BLOCK / 8;
        let bitmaps = Bitmaps::bytes(bound, capacity, self.tuning.bitmap_bytes);
        self.lease.resize(budget, planes + bitmaps + hints + covers)
    }

    /// Tries the hints on the block after `values`.
    fn begin_block(&mut self, values: &Store, threads: usize, budget: &Budget) -> Result<()> {
        self.block = 0..0;
        let Some(tables) = &mut self.tables else { return Ok(()) };
        tables.bitmaps.advance(values);
        let Tables { backend, ref bitmaps, bound, capacity, .. } = *tables;
        if self.shards.len() != threads {
            self.shards = vec![Shard::default(); threads];
        }
        let start = values.len();
        let cover = |(number, shard): (usize, &mut Shard)| {
            for worker in &self.workers {
                shard.adopt(&worker.hints, number, threads, bound);
            }
            shard.cover(backend, bitmaps, start);
            Ok(())
        };
        try_each(&mut self.shards, cover)?;
        for worker in &mut self.workers {
            worker.block = None;
            worker.hints.clear();
        }
        self.hold(bound, capacity, budget)?;
        self.block = start..start + BLOCK;
        Ok(())
    }

    /// Appends values up to `end`, or to the first that outgrows the tables. Returns the largest.
    fn round(
        &mut self,
        values: &mut Store,
        end: usize,
        threads: usize,
        budget: &Budget,
    ) -> Result<u32> {
        let Self { tables: Some(tables), shards, block, workers, .. } = self else { return Ok(0) };
        let start = values.len();
        let next = AtomicUsize::new(start);
        let search = |(_, worker): (usize, &mut Worker)| {
            const SHARE: usize = 4;
            worker.candidates.clear();
            let mut meter = budget.meter();
            loop {
                let first = next.fetch_add(SHARE, Relaxed);
                for heap in first..end.min(first + SHARE) {
                    meter.spend(heap / 64)?;
                    worker.load_covers(block.start, shards, tables.bound);
                    let candidate = worker.least_missing(tables, values, heap, 0);
                    worker.candidates.push((heap, candidate));
                }
                if first + SHARE >= end {
                    return Ok(());
                }
            }
        };
        budget.check()?;
        try_each(&mut workers[..threads], search)?;
        let mut candidates = vec![0; end - start];
        for &(heap, candidate) in workers[..threads].iter().flat_map(|worker| &worker.candidates) {
            candidates[heap - start] = candidate;
        }
        let mut largest = 0;
        for (heap, mut value) in (start..end).zip(candidates) {
            let near = |rest: usize| 1..(rest + 8).saturating_sub(start);
            while has_option(tables.backend, &tables.takes, values, heap, value, near) {
                workers[0].load_covers(block.start, shards, tables.bound);
                value = workers[0].least_missing(tables, values, heap, value + 1);
            }
            values.push(value, budget)?;
            if value as usize >= tables.bound {
                self.tables = None;
                return Ok(value);
            }
            tables.planes.push(value);
            tables.bitmaps.set(heap, value);
            largest = largest.max(value);
        }
        Ok(largest)
    }
}

impl Worker {
    /// Takes a copy of what the hints have shown for the block from `start` on.
    fn load_covers(&mut self, start: usize, shards: &[Shard], bound: usize) {
        if self.block != Some(start) {
            (self.block, self.word) = (Some(start), None);
            let cover = |value: usize| shards[value % shards.len()].covers[value / shards.len()];
            self.covers.clear();
            self.covers.extend((0..bound).map(cover));
        }
    }

    /// The least value, from `least` on, that neither a hint nor a search shows to be an option.
    fn least_missing(&mut self, tables: &Tables, values: &Store, heap: usize, least: u32) -> u32 {
        let Tables { backend, ref takes, bound, ref planes, .. } = *tables;
        let lane = heap - self.block.unwrap_or(heap);
        let search = PlaneSearch { backend, takes, planes, heap };
        if self.word.replace(lane / 64) != Some(lane / 64) {
            self.column.clear();
            self.column.extend(self.covers.iter().map(|cover| cover.0[lane / 64]));
        }
        let known = self.hints.len();
        self.sums.steps = 0;
        let mut missing = bound as u32;
        'values: for first in (least as usize / 64 * 64..bound).step_by(64) {
            let covered = &self.column[first..][..64];
            let mut holes = !vectorised!(backend, _ => gather(covered, lane % 64));
            holes &= !0 << (least as usize).saturating_sub(first);
            while holes != 0 {
                let value = first as u32 + holes.trailing_zeros();
                holes &= holes - 1;
                let Some(split) = search.find(&mut self.sums, value) else {
                    missing = value;
                    break 'values;
                };
                // A hint for 0 would at some heap leave two equal parts.
                if value != 0 || !takes.unequal {
                    self.learn(values, value, split);
                }
            }
        }
        self.apply(tables, heap, known);
        missing
    }

    /// Makes a hint of each part of `split`.
    fn learn(&mut self, values: &Store, value: u32, split: Split) {
        for (fixed, moving) in [(split.part, split.other), (split.other, split.part)] {
            self.hints.extend(Hint::new(fixed + split.amount, values.get(moving), value));
        }
    }

    /// Tries the hints after the first `known` on the rest of the block.
    fn apply(&mut self, tables: &Tables, heap: usize, known: usize) {
        let start = self.block.unwrap_or(heap);
        let (word, hints) = ((heap - start) / 64, &self.hints[known..]);
        tables.bitmaps.apply(tables.backend, start, word, hints, &mut self.covers);
        for option in hints.iter().map(|hint| usize::from(hint.option)) {
            self.column[option] = self.covers[option].0[word];
        }
    }
}

/// Bit `bit` of each of 64 words.
#[inline(always)]
fn gather(words: &[u64], bit: usize) -> u64 {
    let mut bits = 0;
    for (place, word) in words[..64].iter().enumerate() {
        bits |= u64::from(word & 1 << bit != 0) << place;
    }
    bits
}
