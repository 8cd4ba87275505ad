//! Lists the values of many splits by looking only for those that are still missing.
//!
//! After the first few thousand splits, most have a value that is flagged already. The missing
//! values form a small bitmap, which byte shuffles consult for a vector of splits at once. Only the
//! few that pass this sieve are flagged one by one.

use std::ops::Range;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::flag_each;
use crate::heaps::kernel::vector::{Backend, Lanes, repeat, vectorised};
use crate::heaps::store::Store;

/// The values that one shuffle covers.
const TABLE: usize = 128;
/// The tables that a byte can choose among.
const PAGE: usize = 8;
/// With more tables than this, the sieve saves nothing.
const MOST_TABLES: usize = 32;
/// The most splits between two updates of the bitmap.
const STRETCH: usize = 4096;
/// The splits that pass the sieve are listed this many at a time.
const BATCH: usize = 4;

/// The cycles that the sieve takes for 64 splits, if it can serve values below `bound`.
pub(super) fn cost(backend: Backend, bound: usize) -> Option<usize> {
    let (width, shuffles) = vectorised!(backend, lanes => lanes.shape());
    let tables = bound.div_ceil(TABLE);
    (shuffles && tables <= MOST_TABLES * width / 64)
        .then(|| (3 * tables + 12) * (width + 64) / 4 / width)
}

/// Each value, in order and in reverse, and as two bytes that both keep the nim sum.
#[derive(Default)]
pub(super) struct Sieve {
    /// The byte of the bitmap within its page; and the bit, with the page in the high half.
    forward: [Vec<u8>; 2],
    /// Filled from the end.
    backward: [Vec<u8>; 2],
    /// The values themselves, in the same two orders, for the splits that pass.
    values: [Vec<u16>; 2],
    lease: Lease,
}

impl Sieve {
    /// Takes in those of `values` that are new.
    pub(super) fn catch_up(&mut self, values: &Store, budget: &Budget) -> Result<()> {
        if values.len() > self.backward[0].len() {
            let capacity = values.len() + values.len() / 4;
            self.lease.resize(budget, 8 * capacity)?;
            self.values = [(); 2].map(|()| vec![0; capacity]);
            self.forward = [(); 2].map(|()| Vec::with_capacity(capacity));
            self.backward = [(); 2].map(|()| vec![0; capacity]);
        }
        for heap in self.forward[0].len()..values.len() {
            let value = values.get(heap) as usize;
            let last = self.backward[0].len() - 1;
            (self.values[0][heap], self.values[1][last - heap]) = (value as u16, value as u16);
            let bytes = [value / 8 % TABLE, (value % 8) | ((value / (PAGE * TABLE)) << 4)];
            for ((forward, backward), byte) in
                self.forward.iter_mut().zip(&mut self.backward).zip(bytes)
            {
                forward.push(byte as u8);
                backward[last - heap] = byte as u8;
            }
        }
        Ok(())
    }

    /// Flags the values of the splits of `rest` with one of `parts`, which number a multiple of 64.
    /// [`cost`] must allow as many values as there are `flags`, which is at least 128.
    ///
    /// A value that is still missing after one k-th of the splits stays so about once in k times.
    /// So the sieve keeps looking only for the least k times `candidates` of them, and flags all
    /// larger values unseen. It returns the first that it so flagged, or `usize::MAX`.
    pub(super) fn flag(
        &self,
        backend: Backend,
        rest: usize,
        parts: Range<usize>,
        candidates: usize,
        flags: &mut [u8],
    ) -> usize {
        vectorised!(backend, lanes => self.flag_with(lanes, rest, parts, candidates, flags))
    }

    #[inline(always)]
    fn flag_with<L: Lanes>(
        &self,
        lanes: L,
        rest: usize,
        parts: Range<usize>,
        candidates: usize,
        flags: &mut [u8],
    ) -> usize {
        let mut missing = [[0; 8]; MOST_TABLES * TABLE / 64];
        let missing = &mut missing[..flags.len() / 64];
        let (mut masks, mut passed) = ([0; STRETCH / 64], [0; STRETCH + BATCH]);
        let (mut start, mut exact) = (parts.start, usize::MAX);
        while start < parts.end {
            // The bitmap changes less and less, so the stretches can grow.
            let len = (start / 256 * 64).clamp(64, STRETCH).min(parts.end - start);
            let sought = candidates.saturating_mul(parts.end) / start;
            exact = exact.min(map_missing(lanes, flags, sought, missing));
            let from = self.backward[0].len() - 1 - (rest - start);
            let small = [&self.forward[0][start..][..len], &self.forward[1][start..][..len]];
            let large = [&self.backward[0][from..][..len], &self.backward[1][from..][..len]];
            let masks = &mut masks[..len / 64];
            sift(lanes, [small, large], missing.as_flattened().as_chunks().0, exact, masks);
            let count = list_offsets(masks, &mut passed);
            let (small, large) = (&self.values[0][start..][..len], &self.values[1][from..][..len]);
            for entry in &mut passed[..count] {
                *entry = small[usize::from(*entry)] ^ large[usize::from(*entry)];
            }
            flag_each(&passed[..count], flags);
            start += len;
        }
        exact
    }
}

/// Writes the bitmap of the values that have no flag. Once it has `sought` of them, it flags all
/// the rest, and returns the first of those. Otherwise it returns `usize::MAX`.
#[inline(always)]
fn map_missing<L: Lanes>(lanes: L, flags: &mut [u8], sought: usize, map: &mut [[u8; 8]]) -> usize {
    for (word, flags) in map.iter_mut().zip(flags.as_chunks::<64>().0) {
        let mut flagged = 0;
        for at in (0..64).step_by(L::WIDTH) {
            flagged |= lanes.nonzero(lanes.load(flags, at)) << at;
        }
        *word = (!flagged).to_le_bytes();
    }
    let mut count = 0;
    for word in 0..map.len() {
        let missing = u64::from_le_bytes(map[word]).count_ones() as usize;
        if count >= sought && missing > 0 {
            map[word..].fill([0; 8]);
            flags[64 * word..].fill(1);
            return 64 * word;
        }
        count += missing;
    }
    usize::MAX
}

/// The two bytes of the smaller parts of some splits, and those of the larger.
type Splits<'a> = [[&'a [u8]; 2]; 2];

/// Sets `masks` to the splits whose value is missing. No value from `exact` on is.
#[inline(always)]
fn sift<L: Lanes>(lanes: L, splits: Splits, missing: &[[u8; 16]], exact: usize, masks: &mut [u64]) {
    masks.fill(0);
    for (page, tables) in missing.chunks(PAGE).take(exact.div_ceil(PAGE * TABLE)).enumerate() {
        let only = (missing.len() > PAGE).then_some(page as u8);
        // The first table with nothing missing stands for all later ones.
        match tables.len().min(exact.div_ceil(TABLE) + 1 - page * PAGE) {
            1 => sift_page::<L, 1>(lanes, splits, tables, only, masks),
            2 => sift_page::<L, 2>(lanes, splits, tables, only, masks),
            3 | 4 => sift_page::<L, 4>(lanes, splits, tables, only, masks),
            5 | 6 => sift_page::<L, 6>(lanes, splits, tables, only, masks),
            _ => sift_page::<L, PAGE>(lanes, splits, tables, only, masks),
        }
    }
}

/// Sets the bit in `masks` of each split whose value lies in `page` and is missing.
#[inline(always)]
fn sift_page<L: Lanes, const TABLES: usize>(
    lanes: L,
    [small, large]: Splits,
    missing: &[[u8; 16]],
    page: Option<u8>,
    masks: &mut [u64],
) {
    // A lookup passes through every table up to its own, so each holds a difference.
    let (mut tables, mut previous) = ([lanes.zero(); TABLES], lanes.zero());
    for (table, &missing) in tables.iter_mut().zip(&missing[..TABLES]) {
        let missing = lanes.table(missing);
        (*table, previous) = (lanes.xor(missing, previous), missing);
    }
    let [small, large] =
        [small, large].map(|bytes| bytes.map(|bytes| &bytes.as_chunks::<64>().0[..masks.len()]));
    for (step, mask) in masks.iter_mut().enumerate() {
        for at in (0..64).step_by(L::WIDTH) {
            let byte = lanes.xor(lanes.load(&small[0][step], at), lanes.load(&large[0][step], at));
            let bit = lanes.xor(lanes.load(&small[1][step], at), lanes.load(&large[1][step], at));
            let mut missing = lanes.zero();
            for (place, &table) in tables.iter().enumerate() {
                let down = lanes.splat(repeat((16 * place as u8).wrapping_neg()));
                missing = lanes.xor(missing, lanes.lookup(table, lanes.wrapping_add(byte, down)));
            }
            if let Some(page) = page {
                missing = lanes.and(missing, lanes.in_band(bit, page));
            }
            *mask |= lanes.nonzero(lanes.and(missing, lanes.one_hot(bit)[0])) << at;
        }
    }
}

/// Lists the places of the ones in `masks`, and returns their number.
#[inline(always)]
fn list_offsets(masks: &[u64], offsets: &mut [u16; STRETCH + BATCH]) -> usize {
    let mut occupied = 0;
    for (step, &mask) in masks.iter().enumerate() {
        occupied |= u64::from(mask != 0) << step;
    }
    let mut count = 0;
    while occupied != 0 {
        let step = occupied.trailing_zeros() as u16;
        occupied &= occupied - 1;
        let mut mask = masks[usize::from(step)];
        let end = count + mask.count_ones() as usize;
        // Writing a few too many costs less than the wrong guesses of an exact loop.
        while count < end {
            for offset in &mut offsets[count..count + BATCH] {
                *offset = 64 * step + mask.trailing_zeros() as u16;
                mask &= mask.wrapping_sub(1);
            }
            count += BATCH;
        }
        count = end;
    }
    count
}
