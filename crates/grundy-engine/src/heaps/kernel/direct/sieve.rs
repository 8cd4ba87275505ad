//! Lists the values of many splits by looking only for those that are still missing.
//!
//! After the first few thousand splits, most have a value that is flagged already. The missing
//! values form a small bitmap, which byte shuffles consult for a vector of splits at once. Only the
//! few that pass this sieve are flagged one by one.

use std::ops::Range;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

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

/// The cycles that the sieve takes for 64 splits, if it can serve values below `bound`.
pub(super) fn cost(backend: Backend, bound: usize) -> Option<usize> {
    let (width, shuffles) = vectorised!(backend, lanes => lanes.shape());
    let tables = bound.div_ceil(TABLE);
    (shuffles && tables <= MOST_TABLES * width / 64)
        .then(|| (3 * tables + 12) * (width + 64) / 4 / width)
}

/// Each value as two bytes, in order and in reverse. Both keep the nim sum.
#[derive(Default)]
pub(super) struct Sieve {
    /// The byte of the bitmap within its page; and the bit, with the page in the high half.
    forward: [Vec<u8>; 2],
    /// Filled from the end.
    backward: [Vec<u8>; 2],
    lease: Lease,
}

impl Sieve {
    /// Takes in those of `values` that are new.
    pub(super) fn catch_up(&mut self, values: &Store, budget: &Budget) -> Result<()> {
        if values.len() > self.backward[0].len() {
            let capacity = values.len() + values.len() / 4;
            self.lease.resize(budget, 4 * capacity)?;
            self.forward = [(); 2].map(|()| Vec::with_capacity(capacity));
            self.backward = [(); 2].map(|()| vec![0; capacity]);
        }
        for heap in self.forward[0].len()..values.len() {
            let value = values.get(heap) as usize;
            let bytes = [value / 8 % TABLE, (value % 8) | ((value / (PAGE * TABLE)) << 4)];
            for ((forward, backward), byte) in
                self.forward.iter_mut().zip(&mut self.backward).zip(bytes)
            {
                forward.push(byte as u8);
                let last = backward.len() - 1;
                backward[last - heap] = byte as u8;
            }
        }
        Ok(())
    }

    /// Flags the values of the splits of `rest` with one of `parts`, which number a multiple of 64.
    /// [`cost`] must allow as many values as there are `flags`, which is at least 128.
    pub(super) fn flag(
        &self,
        backend: Backend,
        rest: usize,
        parts: Range<usize>,
        flags: &mut [u8],
    ) {
        let mut passed = [0; STRETCH + 4];
        let mut start = parts.start;
        while start < parts.end {
            // The bitmap changes less and less, so the stretches can grow.
            let stretch = start..parts.end.min(start + (start / 256 * 64).clamp(64, STRETCH));
            let (parts, passed) = (stretch.clone(), &mut passed);
            vectorised!(backend, lanes => self.sift(lanes, rest, parts, flags, passed));
            start = stretch.end;
        }
    }

    /// Flags one stretch. `passed` is room for the offsets of the splits that pass the sieve.
    #[inline(always)]
    fn sift<L: Lanes>(
        &self,
        lanes: L,
        rest: usize,
        parts: Range<usize>,
        flags: &mut [u8],
        passed: &mut [u16; STRETCH + 4],
    ) {
        let from = self.backward[0].len() - 1 - (rest - parts.start);
        let small = self.forward.each_ref().map(|bytes| &bytes[parts.clone()]);
        let large = self.backward.each_ref().map(|bytes| &bytes[from..from + parts.len()]);
        let mut masks = [0; STRETCH / 64];
        let masks = &mut masks[..parts.len() / 64];
        match flags.len() / TABLE {
            1 => sift_page::<L, 1>(lanes, [small, large], flags, None, masks),
            2 => sift_page::<L, 2>(lanes, [small, large], flags, None, masks),
            4 => sift_page::<L, 4>(lanes, [small, large], flags, None, masks),
            PAGE => sift_page::<L, PAGE>(lanes, [small, large], flags, None, masks),
            _ => {
                for (page, flags) in (0..).zip(flags.chunks_exact(PAGE * TABLE)) {
                    sift_page::<L, PAGE>(lanes, [small, large], flags, Some(page), masks);
                }
            }
        }
        let mut count = 0;
        // While many masks have a bit, a test for none would only be mispredicted.
        let few = 8 * masks.iter().filter(|&&mask| mask != 0).count() < masks.len();
        for (first, &(mut mask)) in (0..).step_by(64).zip(&*masks) {
            let end = count + mask.count_ones() as usize;
            while !few || mask != 0 {
                for offset in &mut passed[count..count + 4] {
                    *offset = first + mask.trailing_zeros() as u16;
                    mask &= mask.wrapping_sub(1);
                }
                count += 4;
                if mask == 0 {
                    break;
                }
            }
            count = end;
        }
        // These bytes are still in the first-level cache, unlike the store.
        let len = parts.len();
        let (small, large) =
            ([&small[0][..len], &small[1][..len]], [&large[0][..len], &large[1][..len]]);
        for offset in passed[..count].iter().map(|&offset| usize::from(offset)) {
            let byte = usize::from(small[0][offset] ^ large[0][offset]);
            let bit = usize::from(small[1][offset] ^ large[1][offset]);
            flags[((bit >> 4) * PAGE * TABLE) | (8 * byte) | (bit % 8)] = 1;
        }
    }
}

/// Sets the bit in `masks` of each split whose value lies in `page` and has no flag.
#[inline(always)]
fn sift_page<L: Lanes, const TABLES: usize>(
    lanes: L,
    [small, large]: [[&[u8]; 2]; 2],
    flags: &[u8],
    page: Option<u8>,
    masks: &mut [u64],
) {
    // A lookup passes through every table up to its own, so each holds a difference.
    let (mut tables, mut previous) = ([lanes.zero(); TABLES], 0);
    for (table, flags) in tables.iter_mut().zip(flags.chunks_exact(TABLE)) {
        let mut flagged = 0;
        for at in (0..TABLE).step_by(L::WIDTH) {
            flagged |= u128::from(lanes.nonzero(lanes.load(flags, at))) << at;
        }
        *table = lanes.table(!flagged ^ previous);
        previous = !flagged;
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
