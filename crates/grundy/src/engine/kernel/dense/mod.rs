//! The method for games with no useful mask.
//!
//! Nearly all of a heap's options are shown by [`hints`], for a block of heaps at once. The values
//! that they leave in doubt are searched for in the [`planes`], in ascending order, until one has no
//! split. Each search that succeeds becomes a hint. Threads search the heaps of a short *round*
//! independently, ignoring moves that stay within the round; one of them then adds those moves.

mod hints;
mod planes;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::ThreadPool;
use rayon::prelude::*;

use self::hints::{BLOCK, Bitmaps, Hint, WORDS};
use self::planes::{Planes, STEP, Search, Split, Sums};
use super::Takes;
use super::crew::Crew;
use super::direct::has_option;
use super::vector::{Backend, vectorised};
use crate::budget::Lease;
use crate::engine::store::Store;
use crate::{Budget, Result};

/// Threads join from this heap on.
const SHARED_FROM: usize = if cfg!(test) { 1 << 10 } else { 1 << 13 };

/// Roughly the cycles that the next heap would take, if the method applies.
pub(super) fn cost(takes: &Takes, len: usize, largest: u32) -> Option<usize> {
    let applies = len >= 2 * STEP + 2 * takes.most() + BLOCK && largest < 1 << 16;
    let bits = Planes::bits_for(u32::BITS - largest.leading_zeros());
    applies.then(|| takes.split.len() * (len / 256 * bits + 100) + 3 * largest as usize + 200)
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
    /// By word of the block, then value: the heaps known to have that option.
    covered: Vec<u64>,
    /// The first heap of the block that `covered` is about.
    block: Option<usize>,
    sums: Sums,
    /// New hints, with the values that they are for.
    hints: Vec<(u16, Hint)>,
    /// Heaps of this round, with the least value that their searches did not find.
    candidates: Vec<(usize, u32)>,
}

#[derive(Default)]
pub(super) struct Dense {
    tables: Option<Tables>,
    /// For each value, its hints.
    hints: Vec<Vec<Hint>>,
    /// For each value, the heaps of the block that its hints serve.
    covers: Vec<[u64; WORDS]>,
    /// The heaps that `covers` is about.
    block: Range<usize>,
    workers: Vec<Worker>,
    lease: Lease,
}

impl Dense {
    /// Appends values up to `len`, or until one is too large for this method. None of those in
    /// `values` exceeds `largest`.
    pub(super) fn extend(
        &mut self,
        (backend, takes): (Backend, &Takes),
        values: &mut Store,
        len: usize,
        mut largest: u32,
        crew: &mut Crew,
        budget: &Budget,
    ) -> Result<()> {
        let pool = if values.len() >= SHARED_FROM { crew.pool(budget) } else { None };
        let threads = pool.map_or(1, ThreadPool::current_num_threads);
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
            Some(pool) => pool.install(work),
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
            planes.push(heap, values.get(heap));
        }
        let bitmaps = Bitmaps::new(values, bound, capacity);
        self.hints.resize(bound, Vec::new());
        self.covers.resize(bound, [0; WORDS]);
        self.tables =
            Some(Tables { backend, takes: takes.clone(), bound, capacity, planes, bitmaps });
        Ok(())
    }

    /// Leases the memory for the hints and for tables of this size.
    fn hold(&mut self, bound: usize, capacity: usize, budget: &Budget) -> Result<()> {
        let planes = Planes::bytes(Planes::bits_for(bound.ilog2()), capacity);
        let hints = self.hints.iter().map(Vec::capacity).sum::<usize>() * size_of::<Hint>();
        let covers = (self.workers.len() + 1) * bound * BLOCK / 8;
        self.lease.resize(budget, planes + Bitmaps::bytes(bound, capacity) + hints + covers)
    }

    /// Tries the hints on the block after `values`.
    fn begin_block(&mut self, values: &Store, threads: usize, budget: &Budget) -> Result<()> {
        self.block = 0..0;
        for worker in &mut self.workers {
            worker.block = None;
            for (value, hint) in worker.hints.drain(..) {
                self.hints[usize::from(value)].push(hint);
            }
        }
        let Some(tables) = &mut self.tables else { return Ok(()) };
        tables.bitmaps.advance(values);
        let Tables { backend, ref bitmaps, bound, capacity, .. } = *tables;
        let start = values.len();
        let cover = |(cover, hints): (&mut [u64; WORDS], &mut Vec<Hint>)| {
            *cover = bitmaps.cover(backend, start, hints);
        };
        if threads == 1 {
            self.covers.iter_mut().zip(&mut self.hints).for_each(cover);
        } else {
            self.covers.par_iter_mut().zip(&mut self.hints).with_max_len(32).for_each(cover);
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
        let Self { tables: Some(tables), covers, block, workers, .. } = self else { return Ok(0) };
        let start = values.len();
        let next = AtomicUsize::new(start);
        let search = |worker: &mut Worker| {
            const SHARE: usize = 4;
            worker.candidates.clear();
            let mut meter = budget.meter();
            loop {
                let first = next.fetch_add(SHARE, Relaxed);
                for heap in first..end.min(first + SHARE) {
                    meter.spend(heap / 64)?;
                    worker.join(block.start, covers);
                    let candidate = worker.least_missing(tables, values, heap, 0);
                    worker.candidates.push((heap, candidate));
                }
                if first + SHARE >= end {
                    return Ok(());
                }
            }
        };
        budget.check()?;
        match &mut workers[..threads] {
            [only] => search(only)?,
            workers => workers.par_iter_mut().try_for_each(search)?,
        }
        let mut candidates = [0; BLOCK];
        for &(heap, candidate) in workers[..threads].iter().flat_map(|worker| &worker.candidates) {
            candidates[heap - start] = candidate;
        }
        let mut largest = 0;
        for (heap, mut value) in (start..end).zip(candidates) {
            let near = |rest: usize| 1..(rest + 8).saturating_sub(start);
            while has_option(tables.backend, &tables.takes, values, heap, value, near) {
                workers[0].join(block.start, covers);
                value = workers[0].least_missing(tables, values, heap, value + 1);
            }
            values.push(value, budget)?;
            if value as usize >= tables.bound {
                self.tables = None;
                return Ok(value);
            }
            tables.planes.push(heap, value);
            tables.bitmaps.set(heap, value);
            largest = largest.max(value);
        }
        Ok(largest)
    }
}

impl Worker {
    /// Takes a copy of what the hints have shown for the block from `start` on.
    fn join(&mut self, start: usize, covers: &[[u64; WORDS]]) {
        if self.block != Some(start) {
            self.block = Some(start);
            self.covered.resize(WORDS * covers.len(), 0);
            for (word, covered) in self.covered.chunks_exact_mut(covers.len()).enumerate() {
                covered.iter_mut().zip(covers).for_each(|(covered, cover)| *covered = cover[word]);
            }
        }
    }

    /// The least value, from `least` on, that neither a hint nor a search shows to be an option.
    fn least_missing(&mut self, tables: &Tables, values: &Store, heap: usize, least: u32) -> u32 {
        let Tables { backend, ref takes, bound, ref planes, .. } = *tables;
        let lane = heap - self.block.unwrap_or(heap);
        let search = Search { backend, takes, planes, values, heap };
        self.sums.steps = 0;
        for first in (least as usize / 64 * 64..bound).step_by(64) {
            let covered = &self.covered[lane / 64 * bound + first..][..64];
            let mut holes = !vectorised!(backend, _ => column(covered, lane % 64));
            holes &= !0 << (least as usize).saturating_sub(first);
            while holes != 0 {
                let value = first as u32 + holes.trailing_zeros();
                holes &= holes - 1;
                let Some(split) = search.find(&mut self.sums, value) else { return value };
                // A hint for 0 would at some heap leave two equal parts.
                if value != 0 || !takes.unequal {
                    self.learn(tables, values, heap, value, split);
                }
            }
        }
        bound as u32
    }

    /// Makes a hint of each part of `split`, and tries it on the rest of the block.
    fn learn(&mut self, tables: &Tables, values: &Store, heap: usize, value: u32, split: Split) {
        let start = self.block.unwrap_or(heap);
        for (fixed, moving) in [(split.part, split.other), (split.other, split.part)] {
            if let Some(hint) = Hint::new(fixed + split.amount, values.get(moving))
                && let Some((words, shift)) = tables.bitmaps.served(start, hint)
            {
                self.hints.push((value as u16, hint));
                for word in (heap - start) / 64..WORDS {
                    let pair = u128::from(words[word + 1]) << 64 | u128::from(words[word]);
                    self.covered[word * tables.bound + value as usize] |=
                        (pair >> (shift % 64)) as u64;
                }
            }
        }
    }
}

/// Bit `bit` of each of 64 words.
#[inline(always)]
fn column(words: &[u64], bit: usize) -> u64 {
    let mut column = 0;
    for (place, word) in words[..64].iter().enumerate() {
        column |= u64::from(word & 1 << bit != 0) << place;
    }
    column
}
