//! Periods of value sequences: proved by a theorem, or only observed.

mod arithmetic;
mod near;
mod repeat;

pub use arithmetic::{prove_with_saltus, saltus_test};
use grundy_core::number::Nat;
pub use near::nearest;

use super::code::Code;
use super::store::{Store, with_cells};

/// The law g(n + length) = g(n) + saltus for all n from `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub length: u64,
    pub start: u64,
    pub saltus: u64,
    /// The last heap that the proof or the observation reads.
    pub last_read: u64,
}

impl Period {
    /// Writes a heap from `start` on as a heap of the first period plus a number of periods.
    #[inline]
    pub fn reduce(&self, heap: &Nat) -> (u64, Nat) {
        let offset = heap - self.start;
        let laps = &offset / self.length;
        let rest = (offset - &laps * self.length).to_u64().unwrap_or_default();
        (self.start + rest, laps)
    }

    /// The heap below the end of the first period that stands for `heap`.
    pub fn base(&self, heap: &Nat) -> u64 {
        heap.to_u64().filter(|&small| small < self.start).unwrap_or_else(|| self.reduce(heap).0)
    }

    /// The law with this length that holds at the end of `values`, from as early as it does.
    fn at_end(values: &Store, length: usize) -> Option<Self> {
        let last = values.len() - 1;
        let saltus = values.get(last).checked_sub(values.get(last - length))?;
        let fails = |&n: &usize| values.get(n + length).checked_sub(values.get(n)) != Some(saltus);
        let start = (0..=last - length).rfind(fails).map_or(0, |n| n + 1);
        Some(Self {
            length: length as u64,
            start: start as u64,
            saltus: saltus.into(),
            last_read: last as u64,
        })
    }
}

/// The bounds on a game's moves that the periodicity theorem of Guy and Smith asks for.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The most counters that a move takes, t.
    pub take: usize,
    /// The most heaps that a move leaves, k. At least 1.
    pub parts: usize,
    /// The least heap from which the test may start: 1, unless an empty heap is like any other.
    pub first: usize,
}

impl Code {
    pub fn bounds(&self) -> Option<Bounds> {
        self.is_finite().then(|| Bounds {
            take: self.longest_take(),
            parts: self.parts(),
            first: 1,
        })
    }
}

/// If g(n + p) = g(n) for e <= n < ke + (k - 1)p + t, then it holds for all n from e.
///
/// Past that range the largest part of any option of n + p is at least e + p, so shifting that
/// part by p pairs the options of n + p with those of n. With L values the test passes exactly
/// when the values from (L - t) / k on also occur p places earlier.
pub fn prove(values: &Store, bounds: Bounds) -> Option<Period> {
    let take = bounds.take.max(1);
    let tail = values.len().checked_sub(take)? / bounds.parts;
    let farthest = tail.checked_sub(bounds.first)?;
    let length = with_cells!(values.cells(), cells => repeat::least_shift(cells, tail, farthest))?;
    let period = Period::at_end(values, length)?;
    let start = (period.start as usize).max(bounds.first);
    Some(Period { last_read: (bounds.parts * (start + length) + take - 1) as u64, ..period })
}

/// The least law, with or without a saltus, that the last quarter of the values obey, provided
/// that it has held for two whole periods. This proves nothing.
pub fn observe(values: &Store) -> Option<Period> {
    /// A saltus is sought only this far, since it takes a copy of the differences.
    const SALTUS_LIMIT: usize = 1 << 24;
    let len = values.len();
    let tail = len.checked_sub((len / 4).max(8))?;
    let length = with_cells!(values.cells(), cells => repeat::least_shift(cells, tail, tail))
        .or_else(|| {
            let tail = tail.checked_sub(1).filter(|_| len <= SALTUS_LIMIT)?;
            let steps: Vec<u32> =
                (1..len).map(|n| values.get(n).wrapping_sub(values.get(n - 1))).collect();
            repeat::least_shift(&steps, tail, tail)
        })?;
    Period::at_end(values, length).filter(|period| period.start + 2 * period.length <= len as u64)
}
