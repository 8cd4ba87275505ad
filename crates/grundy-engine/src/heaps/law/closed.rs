//! Laws that a theorem gives outright.

use std::ops::RangeInclusive;

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};

use super::{Histogram, Law, LawKind, Ray, downwards};
use crate::found::Found;
use crate::heaps::period::Period;

/// A formula, with the period that it implies.
pub struct ClosedForm {
    pub value: fn(&Nat) -> Nat,
    pub period: Period,
}

impl Law for ClosedForm {
    fn kind(&self) -> LawKind {
        LawKind::ClosedForm
    }

    fn is_proved(&self) -> bool {
        true
    }

    fn value(&self, heap: &Nat) -> Nat {
        (self.value)(heap)
    }

    fn period(&self) -> Option<Period> {
        Some(self.period)
    }
}

/// The law of taking any amount in one range a..b: heap h has the value (h mod (a + b)) / a. The
/// period may be far too long to walk through, so nothing here does.
pub struct Blocks {
    /// The length of a block of equal values, a.
    block: Nat,
    modulus: Nat,
}

impl Blocks {
    pub fn new(least: &Nat, most: &Nat) -> Self {
        Self { block: least.clone(), modulus: least + most }
    }

    /// How many of the heaps below `end` have the value `target`.
    fn count_below(&self, target: &Nat, end: &Nat) -> Nat {
        let (low, high) = self.remainders(target);
        end / &self.modulus * (&high - &low) + (end % &self.modulus).min(high).saturating_sub(&low)
    }

    /// The first remainder that has the value `target`, and the first after those.
    fn remainders(&self, target: &Nat) -> (Nat, Nat) {
        let edge = |value: &Nat| (value * &self.block).min(self.modulus.clone());
        (edge(target), edge(&(target + 1)))
    }
}

impl Law for Blocks {
    fn kind(&self) -> LawKind {
        LawKind::ClosedForm
    }

    fn is_proved(&self) -> bool {
        true
    }

    fn value(&self, heap: &Nat) -> Nat {
        heap % &self.modulus / &self.block
    }

    fn period(&self) -> Option<Period> {
        let length = self.modulus.to_u64().filter(|&length| length < 1 << 62)?;
        let most = length - self.block.to_u64()?;
        Some(Period { length, start: 0, saltus: 0, last_read: length + most - 1 })
    }

    fn largest(&self) -> Option<Nat> {
        Some(self.value(&(&self.modulus - 1)))
    }

    fn histogram(&self, heaps: RangeInclusive<&Nat>, _: &Budget) -> Result<Histogram> {
        let signed = |number: &Nat| BigInt::from(BigUint::from(number));
        let (from, end, Self { block, modulus }) = (*heaps.start(), *heaps.end() + 1, self);
        let laps = signed(&(&end / modulus)) - signed(&(from / modulus));
        let mut rays = Vec::new();
        for (below, times) in
            [(modulus.clone(), laps), (&end % modulus, 1.into()), (from % modulus, (-1).into())]
        {
            let last = &below / block;
            let (rest, full) = (signed(&(&below % block)) * &times, signed(block) * &times);
            rays.extend([
                Ray { start: Nat::ZERO, weight: full.clone() },
                Ray { start: last.clone(), weight: &rest - full },
                Ray { start: last + 1, weight: -rest },
            ]);
        }
        Ok(Histogram::Rays { stride: 1, rays, largest: modulus / block })
    }

    fn heaps_of_value(
        &self,
        target: &Nat,
        heaps: RangeInclusive<&Nat>,
        limit: usize,
        _: &Budget,
    ) -> Result<Found<Nat>> {
        let (from, to) = heaps.into_inner();
        let count =
            self.count_below(target, &(to + 1)).saturating_sub(&self.count_below(target, from));
        let (low, high) = self.remainders(target);
        let laps = std::iter::successors(Some(to - to % &self.modulus), |lap| {
            lap.checked_sub(&self.modulus)
        });
        let heaps = laps.flat_map(|lap| downwards(&(&lap + &low)..=to.min(&(&lap + &high - 1))));
        let mut found = Found::new(limit);
        found.add_many(Some(count.clone()), heaps.take(count.at_most(limit)));
        Ok(found)
    }
}
