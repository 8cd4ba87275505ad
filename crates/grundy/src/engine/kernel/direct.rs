//! Values and options straight from the definition.
//!
//! This is the method for small heaps, for very large values and for games with many splitting
//! moves: those moves share the work, since the splits of one remainder are listed only once.

use std::ops::Range;

use super::Takes;
use super::vector::{Backend, vectorised};
use crate::budget::Lease;
use crate::engine::store::{Cell, Store, widen, with_cells};
use crate::{Budget, Result};

/// The values of the splits of recent remainders.
#[derive(Default)]
pub(super) struct Direct {
    /// A power of two above every value.
    bound: usize,
    /// The remainder that each row of `flags` describes. Remainder r has row r modulo the length.
    rests: Vec<usize>,
    /// Rows of `bound` flags.
    flags: Vec<bool>,
    options: Vec<bool>,
    lease: Lease,
}

impl Direct {
    /// Appends values up to `len`. None of those in `values` exceeds `largest`.
    pub(super) fn extend(
        &mut self,
        takes: &Takes,
        values: &mut Store,
        len: usize,
        mut largest: u32,
        budget: &Budget,
    ) -> Result<()> {
        let mut meter = budget.meter();
        for heap in values.len()..len {
            if largest as usize >= self.bound {
                self.widen(takes, largest, budget)?;
            }
            let Self { bound, rests, flags, options, .. } = self;
            options.fill(false);
            options[0] = takes.whole.contains(&heap);
            for amount in takes.shrink.iter().take_while(|&&amount| amount < heap) {
                options[values.get(heap - amount) as usize] = true;
            }
            meter.spend(1 + takes.shrink.len())?;
            for rest in takes.rests(heap) {
                let row = rest & (rests.len() - 1);
                let flags = &mut flags[row * *bound..][..*bound];
                if rests[row] != rest {
                    meter.spend(rest / 8)?;
                    let parts = takes.smaller_parts(rest);
                    with_cells!(values.cells(), cells => list_splits(cells, rest, parts, flags));
                    rests[row] = rest;
                }
                options.iter_mut().zip(flags).for_each(|(option, flag)| *option |= *flag);
            }
            let value = options.iter().position(|&option| !option).unwrap_or(*bound) as u32;
            largest = largest.max(value);
            values.push(value, budget)?;
        }
        Ok(())
    }

    fn widen(&mut self, takes: &Takes, largest: u32, budget: &Budget) -> Result<()> {
        let bound = (largest as usize + 1).next_power_of_two().max(32);
        let span = takes.split.last().map_or(0, |last| last - takes.split[0]);
        // Beyond this many rows, remainders share rows and some are listed again.
        let rows = (span.min(1023) + 1).next_power_of_two();
        self.lease.resize(budget, bound.saturating_mul(rows + 1))?;
        self.bound = bound;
        self.rests = vec![usize::MAX; rows];
        self.flags = vec![false; rows * bound];
        self.options = vec![false; bound];
        Ok(())
    }
}

/// Flags the values of the splits of `rest`, and no others. `flags` has a power of two of them.
fn list_splits<C: Cell>(cells: &[C], rest: usize, parts: Range<usize>, flags: &mut [bool]) {
    flags.fill(false);
    let Some(last) = flags.len().checked_sub(1) else { return };
    let (small, large) = halves(cells, rest, parts);
    for (&a, &b) in small.iter().zip(large.iter().rev()) {
        flags[(widen(a) ^ widen(b)) as usize & last] = true;
    }
}

/// The values of `parts`, and those of what they leave of `rest`, which run the other way.
#[inline(always)]
fn halves<C>(cells: &[C], rest: usize, parts: Range<usize>) -> (&[C], &[C]) {
    if parts.is_empty() {
        return (&[], &[]);
    }
    (&cells[parts.clone()], &cells[rest + 1 - parts.end..=rest - parts.start])
}

/// Whether some move from `heap` has the value `option`. Of the splits of each remainder, it tries
/// only those whose smaller part lies in `parts(remainder)`.
pub(super) fn has_option(
    backend: Backend,
    takes: &Takes,
    values: &Store,
    heap: usize,
    option: u32,
    parts: impl Fn(usize) -> Range<usize>,
) -> bool {
    let mut shrinks = takes.shrink.iter().take_while(|&&amount| amount < heap);
    (option == 0 && takes.whole.contains(&heap))
        || shrinks.any(|amount| values.get(heap - amount) == option)
        || takes.rests(heap).any(|rest| {
            let (wanted, legal) = (parts(rest), takes.smaller_parts(rest));
            let parts = wanted.start.max(legal.start)..wanted.end.min(legal.end);
            has_split(backend, values, rest, parts, option)
        })
}

fn has_split(backend: Backend, values: &Store, rest: usize, parts: Range<usize>, sum: u32) -> bool {
    with_cells!(values.cells(), cells => {
        let (small, large) = halves(cells, rest, parts);
        vectorised!(backend, _ => any_sum(small, large, sum))
    })
}

#[inline(always)]
fn any_sum<C: Cell + std::ops::BitXor<Output = C>>(small: &[C], large: &[C], sum: u32) -> bool {
    const STRIDE: usize = 1024;
    let wanted = C::truncate(sum);
    if widen(wanted) != sum {
        return false;
    }
    for (small, large) in small.chunks(STRIDE).zip(large.rchunks(STRIDE)) {
        let mut least = C::truncate(1);
        for (&a, &b) in small.iter().zip(large.iter().rev()) {
            least = least.min(a ^ b ^ wanted);
        }
        if widen(least) == 0 {
            return true;
        }
    }
    false
}
