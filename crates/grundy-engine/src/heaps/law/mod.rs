//! Laws: what gives the value of a heap of any size, where a table would never reach.
//!
//! A period, a closed form and an automaton are all a [`Law`]. Whatever asks about far heaps asks
//! the law, and so works with each kind.

mod closed;
mod histogram;
mod periodic;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use closed::{Blocks, ClosedForm};
use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
pub use histogram::{Histogram, Ray};
pub use periodic::Periodic;

use super::period::Period;
use crate::found::Found;

/// How a law is stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LawKind {
    /// The first values, and a period that repeats them.
    Period,
    /// A formula that a theorem gives.
    ClosedForm,
    /// An automaton that reads the digits of the heap.
    Automaton,
}

/// What a certificate must hold for a law to be rechecked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub period: Period,
    /// The CRC-32 of the values that the proof reads, each as four little-endian bytes.
    pub checksum: u32,
}

/// The value of every heap. A law with a period needs only the first four methods.
pub trait Law: Send + Sync {
    fn kind(&self) -> LawKind;

    /// Whether a theorem shows that it holds for ever. If not, it was only observed.
    fn is_proved(&self) -> bool;

    fn value(&self, heap: &Nat) -> Nat;

    /// The least period, if there is one below 2^62.
    fn period(&self) -> Option<Period>;

    /// The largest value of all, unless they rise for ever.
    fn largest(&self) -> Option<Nat> {
        let period = self.period().filter(|period| period.saltus == 0)?;
        (0..period.start + period.length).map(|heap| self.value(&heap.into())).max()
    }

    /// How often each value occurs among `heaps`.
    fn histogram(&self, heaps: RangeInclusive<&Nat>, budget: &Budget) -> Result<Histogram> {
        Histogram::of(&|heap| self.value(heap), self.period(), heaps, budget)
    }

    /// Those of `heaps` that have the value `target`, from the largest down. When `heaps` are what
    /// a move may leave, these are the moves to that value.
    fn heaps_of_value(
        &self,
        target: &Nat,
        heaps: RangeInclusive<&Nat>,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Nat>> {
        periodic::heaps_of_value(
            &|heap| self.value(heap),
            self.period(),
            target,
            heaps,
            limit,
            budget,
        )
    }

    /// The contents of its certificate.
    fn evidence(&self, budget: &Budget) -> Result<Evidence> {
        /// The checker tries every move, so a long range of amounts would take it for ever.
        const MAX_FORMULA_HEAPS: u64 = 100_000;
        let period = self.period().filter(|_| self.is_proved()).ok_or_else(|| {
            Error::out_of_reach("no period is proved, so there is no certificate")
        })?;
        if self.kind() == LawKind::ClosedForm && period.last_read > MAX_FORMULA_HEAPS {
            return Err(Error::out_of_reach(format!(
                "this period comes from a formula, and a certificate of one may cover at most {MAX_FORMULA_HEAPS} heaps"
            )));
        }
        let values = (0..=period.last_read).map_while(|heap| self.value(&heap.into()).to_u64());
        Ok(Evidence { period, checksum: checksum(values, budget)? })
    }
}

/// See [`Evidence::checksum`].
pub fn checksum(values: impl Iterator<Item = u64>, budget: &Budget) -> Result<u32> {
    let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), Vec::new());
    for value in values {
        bytes.extend((value as u32).to_le_bytes());
        if bytes.len() == 1 << 16 {
            budget.check()?;
            hasher.update(&bytes);
            bytes.clear();
        }
    }
    hasher.update(&bytes);
    Ok(hasher.finalize())
}

/// As [`Law::heaps_of_value`], trying each heap.
pub(super) fn scan(
    value: &dyn Fn(&Nat) -> Nat,
    target: &Nat,
    heaps: RangeInclusive<&Nat>,
    limit: usize,
    budget: &Budget,
) -> Result<Found<Nat>> {
    let (mut found, mut meter) = (Found::new(limit), budget.meter());
    for heap in downwards(heaps) {
        meter.spend(4 + heap.heap_bytes())?;
        if value(&heap) == *target {
            found.add(|| heap);
        }
    }
    Ok(found)
}

fn downwards(heaps: RangeInclusive<&Nat>) -> impl Iterator<Item = Nat> + use<> {
    let (from, to) = ((*heaps.start()).clone(), (*heaps.end()).clone());
    std::iter::successors(Some(to), |heap| heap.checked_sub(&Nat::ONE))
        .take_while(move |heap| *heap >= from)
}
