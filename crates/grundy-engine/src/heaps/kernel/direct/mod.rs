//! Values and options straight from the definition.
//!
//! The splits of each remainder are listed once, for all the splitting moves that leave it, and
//! long lists go through the [`sieve`]. Threads list the next remainders as far as they are known.

mod sieve;

use std::ops::Range;

use grundy_core::budget::{Lease, Meter};
use grundy_core::{Budget, Result};

use self::sieve::Sieve;
use super::Takes;
use super::threads::{LazyPool, try_each};
use super::tuning::Tuning;
use super::vector::{Backend, vectorised};
use crate::heaps::store::{Cell, Store, widen, with_cells};

/// The remainders that threads list at a time.
const ROUND: usize = 256;

/// Roughly the cycles that the next heap would take.
pub(super) fn cost(backend: Backend, tuning: Tuning, len: usize, largest: u32) -> usize {
    let bound = bound_for(largest);
    let plain = len / 8 * 5;
    let sieved = |cost| len / 128 * cost + tuning.unsieved + 6 * bound;
    sieve::cost(backend, bound).map_or(plain, sieved).min(plain)
}

/// A power of two above `largest`.
fn bound_for(largest: u32) -> usize {
    (largest as usize + 1).next_power_of_two().max(128)
}

/// What it takes to list splits.
#[derive(Clone, Copy)]
struct Lister<'a> {
    backend: Backend,
    takes: &'a Takes,
    values: &'a Store,
    sieve: Option<&'a Sieve>,
    bound: usize,
    unsieved: usize,
}

/// The values of some splits of one remainder.
#[derive(Clone, Default)]
struct Row {
    rest: Option<usize>,
    /// The smaller parts that are not yet listed lie below this.
    unlisted: usize,
    /// For each value, 1 if a listed split has it. There is a power of two of them.
    flags: Vec<u8>,
}

impl Row {
    /// Lists the splits of `rest` whose parts are both among `values`.
    fn list(&mut self, lister: Lister, rest: usize) {
        let Lister { backend, takes, values, sieve, bound, unsieved } = lister;
        if self.rest.replace(rest) != Some(rest) {
            self.flags.clear();
            self.unlisted = takes.smaller_parts(rest).end;
        }
        self.flags.resize(bound, 0);
        let parts = (rest + 1).saturating_sub(values.len()).max(1)..self.unlisted;
        self.unlisted = self.unlisted.min(parts.start);
        let sieve = sieve.filter(|_| parts.len() >= unsieved + 64);
        let sieved = sieve.map_or(0, |_| (parts.len() - unsieved) / 64 * 64);
        let middle = parts.end - sieved;
        with_cells!(values.cells(), cells => {
            flag_sums(halves(cells, rest, parts.start..middle), &mut self.flags);
        });
        if let Some(sieve) = sieve {
            sieve.flag(backend, rest, middle..parts.end, &mut self.flags);
        }
    }
}

#[derive(Default)]
pub(super) struct Direct {
    tuning: Tuning,
    /// A power of two above every value.
    bound: usize,
    /// Remainder r has row r modulo their number, a power of two.
    rows: Vec<Row>,
    options: Vec<u8>,
    sieve: Option<Sieve>,
    lease: Lease,
}

impl Direct {
    pub(super) fn new(tuning: Tuning) -> Self {
        Self { tuning, ..Self::default() }
    }

    /// Appends values up to `len`. None of those in `values` exceeds `largest`.
    pub(super) fn extend(
        &mut self,
        (backend, takes): (Backend, &Takes),
        values: &mut Store,
        len: usize,
        mut largest: u32,
        pool: &mut LazyPool,
        budget: &Budget,
    ) -> Result<()> {
        let Tuning { direct_threads_from, unsieved, .. } = self.tuning;
        let shared = values.len() >= direct_threads_from && !takes.split.is_empty();
        let pool = if shared && len - values.len() > 8 { pool.get(budget) } else { None };
        let mut work = || {
            let (mut meter, mut listed) = (budget.meter(), values.len());
            for heap in values.len()..len {
                self.make_room(takes, largest, if pool.is_some() { ROUND } else { 1 }, budget)?;
                // A few heaps do not repay a copy of all the values.
                let long = heap >= 4 * unsieved && (self.sieve.is_some() || len - heap > 8);
                if long && !takes.split.is_empty() && sieve::cost(backend, self.bound).is_some() {
                    self.sieve.get_or_insert_default().catch_up(values, budget)?;
                } else {
                    self.sieve = None;
                }
                let Self { bound, rows, options, sieve, .. } = self;
                let lister = Lister {
                    backend,
                    takes,
                    values,
                    sieve: sieve.as_ref(),
                    bound: *bound,
                    unsieved,
                };
                if pool.is_some() && heap == listed {
                    listed = len.min(heap + ROUND);
                    lister.list_ahead(rows, listed, budget)?;
                }
                let value = lister.next(rows, options, &mut meter)?;
                largest = largest.max(value);
                values.push(value, budget)?;
            }
            Ok(())
        };
        match pool {
            Some(pool) => pool.install(&mut work),
            None => work(),
        }
    }

    /// Provides rows for the remainders of `heaps` consecutive heaps.
    fn make_room(
        &mut self,
        takes: &Takes,
        largest: u32,
        heaps: usize,
        budget: &Budget,
    ) -> Result<()> {
        if largest as usize >= self.bound || heaps > self.rows.len() {
            let bound = bound_for(largest);
            let span = takes.split.last().map_or(0, |last| last - takes.split[0]);
            // With a wider span, remainders share rows and some are listed again.
            let rows = (span.min(1024) + heaps).next_power_of_two().max(self.rows.len());
            self.lease.resize(budget, bound.saturating_mul(rows + 1))?;
            self.bound = bound;
            self.rows.resize(rows, Row::default());
            self.options.resize(bound, 0);
        }
        Ok(())
    }
}

impl Lister<'_> {
    /// Lists on all threads what is known of the newest remainder of each heap up to `end`.
    fn list_ahead(self, rows: &mut [Row], end: usize, budget: &Budget) -> Result<()> {
        let Self { takes, values, .. } = self;
        let rests = values.len().saturating_sub(takes.split[0])..end.saturating_sub(takes.split[0]);
        let count = rows.len();
        try_each(rows, |(place, row)| {
            let rest = rests.start + (place.wrapping_sub(rests.start) & (count - 1));
            if rest < rests.end {
                budget.check()?;
                row.list(self, rest);
            }
            Ok(())
        })
    }

    /// The value of the heap after `values`.
    fn next(self, rows: &mut [Row], options: &mut [u8], meter: &mut Meter) -> Result<u32> {
        let Self { takes, values, bound, .. } = self;
        let heap = values.len();
        options.fill(0);
        options[0] = takes.empties(heap).into();
        for amount in takes.shrink.iter().take_while(|&&amount| amount < heap) {
            options[values.get(heap - amount) as usize] = 1;
        }
        meter.spend(1 + takes.shrink.len())?;
        let last = rows.len() - 1;
        for rest in takes.rests(heap) {
            let row = &mut rows[rest & last];
            if row.rest != Some(rest) || row.unlisted > 1 {
                meter.spend(rest / 8)?;
                row.list(self, rest);
            }
            options.iter_mut().zip(&row.flags).for_each(|(option, flag)| *option |= flag);
        }
        Ok(memchr::memchr(0, options).unwrap_or(bound) as u32)
    }
}

/// Flags the nim sum of each pair from the two [`halves`].
fn flag_sums<C: Cell>((small, large): (&[C], &[C]), flags: &mut [u8]) {
    let Some(last) = flags.len().checked_sub(1) else { return };
    let mut buffer = [C::truncate(0); 256];
    for (small, large) in small.chunks(buffer.len()).zip(large.rchunks(buffer.len())) {
        let sums = &mut buffer[..small.len()];
        for ((sum, &a), &b) in sums.iter_mut().zip(small).zip(large.iter().rev()) {
            *sum = a ^ b;
        }
        // Loads that do not alternate with the scattered stores need not wait for their addresses.
        let (batches, rest) = sums.as_chunks::<8>();
        for &batch in batches {
            batch.into_iter().for_each(|sum| flags[widen(sum) as usize & last] = 1);
        }
        rest.iter().for_each(|&sum| flags[widen(sum) as usize & last] = 1);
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
    (option == 0 && takes.empties(heap))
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
fn any_sum<C: Cell>(small: &[C], large: &[C], sum: u32) -> bool {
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
