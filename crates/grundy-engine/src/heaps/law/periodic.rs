//! The law of a period, and how any period finds the heaps of a value.

use std::borrow::Borrow;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

use super::{Law, LawKind, downwards, scan};
use crate::found::Found;
use crate::heaps::period::Period;
use crate::heaps::store::Store;

/// A period with the values, owned or borrowed, that it repeats.
pub struct Periodic<S> {
    period: Period,
    values: S,
    is_proved: bool,
}

impl<S> Periodic<S> {
    pub fn proved(period: Period, values: S) -> Self {
        Self { period, values, is_proved: true }
    }

    pub fn observed(period: Period, values: S) -> Self {
        Self { period, values, is_proved: false }
    }
}

impl<S: Borrow<Store> + Send + Sync> Law for Periodic<S> {
    fn kind(&self) -> LawKind {
        LawKind::Period
    }

    fn is_proved(&self) -> bool {
        self.is_proved
    }

    fn value(&self, heap: &Nat) -> Nat {
        let values = self.values.borrow();
        if let Some(small) = heap.to_usize().filter(|&small| small < values.len()) {
            return values.get(small).into();
        }
        let (base, laps) = self.period.reduce(heap);
        laps * self.period.saltus + u64::from(values.get(base as usize))
    }

    fn period(&self) -> Option<Period> {
        Some(self.period)
    }

    fn largest(&self) -> Option<Nat> {
        self.values.borrow().largest().filter(|_| self.period.saltus == 0).map(Nat::from)
    }
}

/// Looks at the last period of the range, each heap of which stands for those whole periods below
/// it, and then at the heaps before the period starts.
pub(super) fn heaps_of_value(
    value: &dyn Fn(&Nat) -> Nat,
    period: Option<Period>,
    target: &Nat,
    heaps: RangeInclusive<&Nat>,
    limit: usize,
    budget: &Budget,
) -> Result<Found<Nat>> {
    let (from, to) = heaps.clone().into_inner();
    let Some(period) =
        period.filter(|period| from.max(&period.start.into()) + period.length <= *to)
    else {
        return scan(value, target, heaps, limit, budget);
    };
    let first = from.max(&period.start.into()).clone();
    let (mut count, mut highest, mut meter) = (Nat::ZERO, BinaryHeap::new(), budget.meter());
    for heap in downwards(&(to - (period.length - 1))..=to) {
        meter.spend(8 + heap.heap_bytes())?;
        let Some(excess) = value(&heap).checked_sub(target) else { continue };
        let laps = || (&heap - &first) / period.length;
        if period.saltus == 0 && excess.is_zero() {
            count += laps() + 1;
            highest.extend((highest.len() < limit).then_some(heap));
        } else if period.saltus > 0 && (&excess % period.saltus).is_zero() {
            let back = excess / period.saltus;
            if back <= laps() {
                count += 1;
                highest.push(&heap - back * period.length);
            }
        }
    }
    let descending = std::iter::from_fn(|| {
        let heap = highest.pop()?;
        let below = heap.checked_sub(&period.length.into());
        highest.extend(below.filter(|below| period.saltus == 0 && *below >= first));
        Some(heap)
    });
    let mut found = Found::new(limit);
    found.add_many(Some(count), descending);
    if let Some(last) = first.checked_sub(&Nat::ONE) {
        found.absorb(scan(value, target, from..=&last, found.room(), budget)?, |heap| heap);
    }
    Ok(found)
}
