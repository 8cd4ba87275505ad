//! The sparse space of Berlekamp, Conway and Guy: a mask that leaves few heaps rare.
//!
//! A heap is *common* if its value has an odd number of ones under the mask, and else *rare*. Two
//! common parts make a rare sum, so every common option has a rare part.
//!
//! Where all splitting moves take amounts of one parity, the mask may also cover the *parity bit*:
//! the parity of the heap less such an amount. The argument stays the same.

use grundy_core::{Budget, Result};
use serde::{Deserialize, Serialize};

use super::Takes;
use crate::heaps::store::{Store, widen, with_cells};

/// Masks cover this many low bits of a value at most.
const MASK_BITS: u32 = 16;

/// A division of the heaps into common and rare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    pub bits: u32,
    /// The parity of the splitting amounts, if the parity bit counts.
    pub parity: Option<usize>,
}

impl Mask {
    #[inline(always)]
    pub(super) fn is_common(self, heap: usize, value: u32) -> bool {
        let extra = self.parity.map_or(0, |amount| (heap ^ amount) & 1);
        ((value & self.bits).count_ones() as usize + extra) & 1 == 1
    }

    /// What this mask makes of the first `len` values.
    pub(crate) fn divide(self, values: &Store, len: usize) -> SparseSpace {
        let (mut rare, mut last_rare) = (0, None);
        with_cells!(values.cells(), cells => {
            for heap in (1..len).filter(|&heap| !self.is_common(heap, widen(cells[heap]))) {
                (rare, last_rare) = (rare + 1, Some(heap as u64));
            }
        });
        SparseSpace {
            mask: self.bits,
            parity: self.parity.is_some(),
            rare,
            last_rare,
            division: self,
        }
    }
}

/// How often each value occurs, among even heaps and among odd heaps.
#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    counts: Vec<[u64; 2]>,
    /// The heaps counted so far.
    len: usize,
}

impl Census {
    /// Counts those of `values` that are new.
    pub(super) fn catch_up(&mut self, values: &Store, budget: &Budget) -> Result<()> {
        while self.len < values.len() {
            budget.check()?;
            self.count_to(values, values.len().min(self.len + (1 << 20)));
        }
        Ok(())
    }

    fn count_to(&mut self, values: &Store, len: usize) {
        with_cells!(values.cells(), cells => {
            for (heap, &cell) in cells[..len].iter().enumerate().skip(self.len.max(1)) {
                self.add(heap, widen(cell), 1);
            }
        });
        self.len = len;
    }

    #[inline]
    fn add(&mut self, heap: usize, value: u32, times: u64) {
        let value = (value & ((1 << MASK_BITS) - 1)) as usize;
        if value >= self.counts.len() {
            self.counts.resize((value + 1).next_power_of_two(), [0; 2]);
        }
        self.counts[value][heap & 1] += times;
    }

    /// The mask that leaves the fewest heaps rare, and their number.
    pub(super) fn best_mask(&self, takes: &Takes) -> (Mask, u64) {
        let total: u64 = self.counts.iter().flatten().sum();
        // Without the parity bit 0 is rare, so moves that empty any heap give no common option.
        let amount = takes.split.first().map(|k| k & 1).filter(|_| takes.cycle.is_empty());
        let shared = amount.filter(|&amount| takes.split.iter().all(|k| k & 1 == amount));
        let mut best = (Mask::default(), total);
        for parity in std::iter::once(None).chain(shared.map(Some)) {
            let sign = |heap: usize| if parity.is_some_and(|k| k != heap) { -1 } else { 1 };
            let signed = |&[even, odd]: &[u64; 2]| sign(0) * even as i64 + sign(1) * odd as i64;
            let mut excess: Vec<i64> = self.counts.iter().map(signed).collect();
            walsh_hadamard(&mut excess);
            for (bits, excess) in (0..).zip(excess) {
                let rare = total.wrapping_add_signed(excess) / 2;
                if rare < best.1 {
                    best = (Mask { bits, parity }, rare);
                }
            }
        }
        best
    }
}

/// Replaces entry m by the sum of all entries, each negated if its index is odd under m.
fn walsh_hadamard(table: &mut [i64]) {
    let mut half = 1;
    while half < table.len() {
        for pair in table.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
        half *= 2;
    }
}

/// The best mask for a sequence, and the heaps that it leaves rare. Heap 0 is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SparseSpace {
    pub mask: u32,
    /// Whether the parity of the heap counts as one more bit under the mask.
    pub parity: bool,
    /// How many heaps are rare.
    pub rare: u64,
    pub last_rare: Option<u64>,
    pub(crate) division: Mask,
}

impl SparseSpace {
    #[inline]
    pub fn is_rare(&self, heap: u64, value: u64) -> bool {
        heap > 0 && !self.division.is_common(heap as usize, value as u32)
    }
}

/// Finds the mask that leaves the fewest of these heaps rare.
pub fn sparse_space(values: &Store, takes: &Takes) -> SparseSpace {
    sparse_space_with_laps(values, takes, 0, 0)
}

/// As [`sparse_space`], where the last `lap` values, an even number, come `laps` more times.
pub fn sparse_space_with_laps(values: &Store, takes: &Takes, lap: usize, laps: u64) -> SparseSpace {
    let (mut census, len) = (Census::default(), values.len());
    census.count_to(values, len);
    (len - lap..len).for_each(|heap| census.add(heap, values.get(heap), laps));
    let (mask, rare) = census.best_mask(takes);
    let space = mask.divide(values, len);
    let later = |heap: usize| if heap < len - lap { 0 } else { laps * lap as u64 };
    let last_rare = space.last_rare.map(|heap| heap + later(heap as usize));
    SparseSpace { rare, last_rare, ..space }
}
